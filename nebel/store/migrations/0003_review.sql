-- What look-up, the queue and the dashboard need in order never to scan the lexicon.
-- Triggers keep it up to date, whoever writes.

-- Entries whose verdict was asked for at random, in the order judged. The verdict itself is in `entries`.
CREATE TABLE audits (id INTEGER PRIMARY KEY, entry INTEGER NOT NULL UNIQUE);

CREATE TABLE skips (entry INTEGER PRIMARY KEY, at INTEGER NOT NULL);

CREATE INDEX doubts ON entries (kind, score) WHERE verdict IS NULL AND score BETWEEN 0.2 AND 0.95;
CREATE INDEX judged_by_target ON entries (target_id) WHERE verdict IS NOT NULL;
CREATE INDEX own_entries ON entries (id) WHERE verdict = 1 AND sightings = 0;
CREATE INDEX verdict_history ON history (id) WHERE event != 'promoted' AND event != 'demoted';
CREATE INDEX set_aside_by_time ON set_aside (at);

-- Running counts: of beliefs by kind, and of verdicts, documents and documents set aside.
CREATE TABLE tallies (name TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO tallies VALUES
    ('word', 0), ('phrase', 0), ('name', 0),
    ('verdicts', (SELECT count(*) FROM entries WHERE verdict IS NOT NULL)),
    ('documents', (SELECT count(*) FROM documents)),
    ('set_aside', (SELECT count(*) FROM set_aside));

-- The number of believed words and phrases at the end of each second in which it changed.
CREATE TABLE growth (at INTEGER PRIMARY KEY, beliefs INTEGER NOT NULL);

-- The words of each believed phrase, the commonest phrases last.
CREATE TABLE phrase_words (
    side INTEGER NOT NULL,
    word TEXT NOT NULL,
    sightings INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (side, word, sightings, entry)
) WITHOUT ROWID;

-- SQLite has no procedures: inserting into one of these two views calls its triggers.
CREATE VIEW belief_changes (change, kind) AS SELECT 0, '' WHERE 0;
CREATE TRIGGER count_belief INSTEAD OF INSERT ON belief_changes BEGIN
    UPDATE tallies SET count = count + new.change WHERE name = new.kind;
    INSERT INTO growth VALUES (
        strftime('%s'),
        (SELECT count FROM tallies WHERE name = 'word') + (SELECT count FROM tallies WHERE name = 'phrase')
    ) ON CONFLICT DO UPDATE SET beliefs = excluded.beliefs;
END;

CREATE VIEW phrase_changes (change, side, term, sightings, entry) AS SELECT 0, 0, '', 0, 0 WHERE 0;
CREATE TRIGGER index_phrase INSTEAD OF INSERT ON phrase_changes WHEN new.change > 0 BEGIN
    INSERT INTO phrase_words SELECT new.side, value, new.sightings, new.entry
    FROM json_each('[' || replace(json_quote(lower(new.term)), ' ', '","') || ']')
    WHERE instr(new.term, ' ') ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER unindex_phrase INSTEAD OF INSERT ON phrase_changes WHEN new.change < 0 BEGIN
    DELETE FROM phrase_words WHERE side = new.side AND sightings = new.sightings AND entry = new.entry
    AND word IN (SELECT value FROM json_each('[' || replace(json_quote(lower(new.term)), ' ', '","') || ']'));
END;

INSERT INTO belief_changes SELECT count(*), kind FROM entries WHERE believed GROUP BY kind;
INSERT INTO phrase_changes
SELECT 1, side, iif(side, target, source), sightings, id FROM entries, (SELECT 0 AS side UNION SELECT 1)
WHERE believed AND kind = 'phrase';

CREATE TRIGGER belief_added AFTER INSERT ON entries WHEN new.believed BEGIN
    INSERT INTO belief_changes VALUES (1, new.kind);
END;
CREATE TRIGGER belief_removed AFTER DELETE ON entries WHEN old.believed BEGIN
    INSERT INTO belief_changes VALUES (-1, old.kind);
END;
CREATE TRIGGER belief_changed AFTER UPDATE ON entries
WHEN old.believed != new.believed OR old.kind != new.kind BEGIN
    INSERT INTO belief_changes VALUES (-old.believed, old.kind), (new.believed, new.kind);
END;

CREATE TRIGGER phrase_added AFTER INSERT ON entries WHEN new.believed AND new.kind = 'phrase' BEGIN
    INSERT INTO phrase_changes VALUES (1, 0, new.source, new.sightings, new.id);
    INSERT INTO phrase_changes VALUES (1, 1, new.target, new.sightings, new.id);
END;
CREATE TRIGGER phrase_removed AFTER DELETE ON entries WHEN old.believed AND old.kind = 'phrase' BEGIN
    INSERT INTO phrase_changes VALUES (-1, 0, old.source, old.sightings, old.id);
    INSERT INTO phrase_changes VALUES (-1, 1, old.target, old.sightings, old.id);
END;
CREATE TRIGGER phrase_changed AFTER UPDATE ON entries
WHEN 'phrase' IN (old.kind, new.kind) AND (old.believed OR new.believed)
AND (old.believed, old.kind, old.sightings, old.source, old.target)
    != (new.believed, new.kind, new.sightings, new.source, new.target) BEGIN
    INSERT INTO phrase_changes VALUES (-1, 0, old.source, old.sightings, old.id);
    INSERT INTO phrase_changes VALUES (-1, 1, old.target, old.sightings, old.id);
    INSERT INTO phrase_changes VALUES (new.believed AND new.kind = 'phrase', 0, new.source, new.sightings, new.id);
    INSERT INTO phrase_changes VALUES (new.believed AND new.kind = 'phrase', 1, new.target, new.sightings, new.id);
END;

CREATE TRIGGER verdict_added AFTER INSERT ON entries WHEN new.verdict IS NOT NULL BEGIN
    UPDATE tallies SET count = count + 1 WHERE name = 'verdicts';
END;
CREATE TRIGGER verdict_changed AFTER UPDATE OF verdict ON entries BEGIN
    UPDATE tallies SET count = count + (old.verdict IS NULL) - (new.verdict IS NULL) WHERE name = 'verdicts';
END;

CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN
    UPDATE tallies SET count = count + 1 WHERE name = 'documents';
END;
CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
    UPDATE tallies SET count = count - 1 WHERE name = 'documents';
END;

-- A row that is replaced fires no DELETE trigger, so only new names count.
CREATE TRIGGER set_aside_added BEFORE INSERT ON set_aside
WHEN NOT EXISTS (SELECT 1 FROM set_aside WHERE name = new.name) BEGIN
    UPDATE tallies SET count = count + 1 WHERE name = 'set_aside';
END;
CREATE TRIGGER set_aside_removed AFTER DELETE ON set_aside BEGIN
    UPDATE tallies SET count = count - 1 WHERE name = 'set_aside';
END;
