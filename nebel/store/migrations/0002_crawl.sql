-- Each source's health and schedule. Times are seconds since 1970.
CREATE TABLE crawl_sources (
    name TEXT PRIMARY KEY,
    options TEXT NOT NULL DEFAULT '',  -- a digest, to notice a change of settings
    state TEXT NOT NULL DEFAULT 'new',
    problem TEXT NOT NULL DEFAULT '',
    due REAL NOT NULL DEFAULT 0,
    last_success REAL,
    failures INTEGER NOT NULL DEFAULT 0,  -- steps in a row
    duds INTEGER NOT NULL DEFAULT 0,  -- documents set aside in a row
    last_dud TEXT NOT NULL DEFAULT '',  -- the latest one's name and reason
    rests_until REAL NOT NULL DEFAULT 0,  -- set after too many of those
    learnt INTEGER NOT NULL DEFAULT 0,
    set_aside INTEGER NOT NULL DEFAULT 0,
    sentence_pairs INTEGER NOT NULL DEFAULT 0,
    beliefs INTEGER NOT NULL DEFAULT 0,
    recent_pairs REAL NOT NULL DEFAULT 0,  -- these two fade with each cycle that the source feeds
    recent_beliefs REAL NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- What each source remembers: its cursors, what it has seen, and its queue.
CREATE TABLE crawl_items (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    due REAL,  -- NULL unless queued
    every REAL,
    attempts INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, key)
);
CREATE INDEX crawl_queue ON crawl_items (source, due) WHERE due IS NOT NULL;

-- Documents fetched and not yet learnt.
CREATE TABLE crawl_spool (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- a row may be withdrawn while a cycle holds its id
    origin TEXT NOT NULL,
    urgent INTEGER NOT NULL,
    size INTEGER NOT NULL,  -- in sentence pairs, roughly
    attempts INTEGER NOT NULL DEFAULT 0,
    due REAL NOT NULL DEFAULT 0,
    details TEXT NOT NULL,
    content BLOB NOT NULL
);

-- The daemon asks of each file in a folder whether an earlier version was learnt.
CREATE INDEX IF NOT EXISTS documents_by_name ON documents (name);
