-- Ids of terms, candidates and entries are hashes of their text (nebel/identity.py).
-- The layouts of the binary columns are in nebel/evidence.py. Times are seconds since 1970.

CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    origin TEXT NOT NULL,
    variety TEXT,
    copyrighted INTEGER NOT NULL,
    work INTEGER NOT NULL,  -- shared by the releases of one film
    file_digest INTEGER NOT NULL,
    text_digest INTEGER NOT NULL UNIQUE,
    sentence_pairs INTEGER NOT NULL,
    learnt_at INTEGER NOT NULL,
    reread_from INTEGER NOT NULL  -- the number of stored pairs from which it is due to be read again
);
CREATE INDEX documents_by_work ON documents (work);
CREATE INDEX documents_by_file ON documents (file_digest);
CREATE INDEX documents_to_reread ON documents (reread_from);

CREATE TABLE document_evidence (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    evidence BLOB NOT NULL,
    links BLOB NOT NULL,
    own_pairs BLOB NOT NULL,  -- for bitext: digests of the pairs that it brought
    repeated_pairs BLOB NOT NULL,  -- and of those that another document had brought
    content BLOB NOT NULL  -- as fetched, for reading again
);

CREATE TABLE sentence_pairs (
    id INTEGER PRIMARY KEY,  -- document << 24 | position
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    confidence REAL NOT NULL
);

CREATE TABLE known_pairs (digest INTEGER PRIMARY KEY);

-- A catalogue id and a sample of sentence digests, by which another release of the work is recognised.
CREATE TABLE work_marks (mark INTEGER NOT NULL, work INTEGER NOT NULL, PRIMARY KEY (mark, work)) WITHOUT ROWID;

CREATE TABLE set_aside (name TEXT PRIMARY KEY, origin TEXT NOT NULL, reason TEXT NOT NULL, at INTEGER NOT NULL);

CREATE TABLE varieties (bit INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE terms (id INTEGER PRIMARY KEY, sentence_pairs INTEGER NOT NULL);

-- Each written form of a word. `folded` has no accents.
CREATE TABLE forms (
    folded TEXT NOT NULL,
    side INTEGER NOT NULL,
    form TEXT NOT NULL,
    lemma TEXT NOT NULL,
    term_id INTEGER NOT NULL,
    PRIMARY KEY (folded, side, form, lemma)
) WITHOUT ROWID;
CREATE INDEX forms_by_term ON forms (term_id);

CREATE TABLE candidates (id INTEGER PRIMARY KEY, record BLOB NOT NULL);

-- The candidates worth scoring: every pair of words, and the phrases seen twice.
CREATE TABLE contenders (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    target_id INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    shape INTEGER NOT NULL,
    source_tag INTEGER NOT NULL,
    target_tag INTEGER NOT NULL,
    first_part INTEGER NOT NULL,  -- the strongest pairs of words within a phrase, or 0
    second_part INTEGER NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL
);
CREATE INDEX contenders_by_source ON contenders (source_id, weight);
CREATE INDEX contenders_by_target ON contenders (target_id, weight);
CREATE INDEX contenders_by_first_part ON contenders (first_part, weight) WHERE first_part != 0;
CREATE INDEX contenders_by_second_part ON contenders (second_part, weight) WHERE second_part != 0;

-- Source terms whose counts or verdicts have changed since they were scored.
CREATE TABLE stale (source_id INTEGER PRIMARY KEY);

CREATE TABLE measure_lists (id INTEGER PRIMARY KEY, names TEXT NOT NULL UNIQUE);

-- The lexicon: scored contenders, and whatever has a verdict.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL,
    target_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    kind TEXT NOT NULL,  -- word, phrase or name
    source_tag INTEGER,
    score REAL NOT NULL DEFAULT 0,  -- the machine's own confidence
    promoted INTEGER NOT NULL DEFAULT 0,
    promoted_at INTEGER,
    sightings INTEGER NOT NULL DEFAULT 0,
    works INTEGER NOT NULL DEFAULT 0,
    first_seen INTEGER,
    varieties INTEGER NOT NULL DEFAULT 0,  -- bit 0 stands for documents of no known variety
    measure_list INTEGER,
    explanation BLOB,  -- per measure, a signed byte: its weighted log-odds, in sixteenths
    verdict INTEGER,  -- 1 accepted, 0 rejected
    believed INTEGER GENERATED ALWAYS AS (coalesce(verdict, promoted)),
    confidence REAL GENERATED ALWAYS AS (coalesce(verdict * 1.0, score))
);
CREATE INDEX entries_by_source ON entries (source_id);
CREATE INDEX entries_by_target ON entries (target_id);
CREATE INDEX beliefs ON entries (kind, sightings) WHERE believed;
CREATE INDEX judged_entries ON entries (id) WHERE verdict IS NOT NULL;

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL,
    at INTEGER NOT NULL,
    event TEXT NOT NULL,  -- promoted, demoted, accepted, rejected or undone
    score REAL NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX history_by_entry ON history (entry);

CREATE TABLE term_vectors (
    model TEXT NOT NULL,
    term TEXT NOT NULL,
    vector BLOB NOT NULL,  -- float16
    UNIQUE (model, term)
);
