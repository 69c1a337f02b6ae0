-- Each name under which a text arrived that was stored already. It keeps the text if the first is forgotten.
CREATE TABLE copies (
    name TEXT PRIMARY KEY,
    origin TEXT NOT NULL,
    copyrighted INTEGER NOT NULL,
    text_digest INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX copies_by_text ON copies (text_digest);

-- Works now keep digests of their pairs too, in `own_pairs`. Those stored without get them by re-reading.
UPDATE documents SET reread_from = min(reread_from, 1) WHERE id IN (
    SELECT document FROM document_evidence WHERE length(own_pairs) + length(repeated_pairs) = 0
);
