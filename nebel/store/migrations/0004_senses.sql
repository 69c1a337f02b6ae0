-- Word senses. All of it is derived from the documents and the lexicon, and none of it copies a sentence.

-- The documents whose words are listed below. When one is forgotten or read again, the learner pays for
-- one NULL: its rows are out of use from then on, and the trainer clears them.
CREATE TABLE sense_documents (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER UNIQUE REFERENCES documents ON DELETE SET NULL,
    file_digest INTEGER NOT NULL  -- still among the documents' if it was only read again
);

CREATE VIEW sense_forgotten AS
SELECT serial FROM sense_documents AS listed
WHERE document IS NULL AND NOT EXISTS (SELECT 1 FROM documents WHERE file_digest = listed.file_digest);

CREATE TABLE sense_words (
    id INTEGER PRIMARY KEY,  -- the term's
    side INTEGER NOT NULL,
    lemma TEXT NOT NULL,
    occurrences INTEGER NOT NULL,
    changes INTEGER NOT NULL,  -- grows with each occurrence read, and by them all when a belief changes
    trained_at INTEGER NOT NULL DEFAULT 0  -- `changes` when it was last trained
);

CREATE TABLE sense_occurrences (
    word INTEGER NOT NULL,
    serial INTEGER NOT NULL REFERENCES sense_documents ON DELETE CASCADE,
    sentences BLOB NOT NULL,  -- uint32: for each occurrence, its sentence pair's position in the document
    PRIMARY KEY (word, serial)
) WITHOUT ROWID;
CREATE INDEX sense_occurrences_by_document ON sense_occurrences (serial);

CREATE TABLE sense_trees (
    serial INTEGER NOT NULL REFERENCES sense_documents ON DELETE CASCADE,
    sentence INTEGER NOT NULL,
    side INTEGER NOT NULL,
    tree TEXT NOT NULL,  -- JSON: heads and relations
    PRIMARY KEY (serial, sentence, side)
) WITHOUT ROWID;

CREATE TABLE sense_models (
    word INTEGER NOT NULL REFERENCES sense_words ON DELETE CASCADE,
    bilingual INTEGER NOT NULL,  -- 1 for the model that also reads a partial translation
    model BLOB NOT NULL,  -- JSON and arrays, laid out in nebel/senses/model.py
    PRIMARY KEY (word, bilingual)
);
