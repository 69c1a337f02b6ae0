"""Where each word occurs, and the trees of the sentences that have been parsed."""

import json
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nebel.documents import SentencePair
from nebel.evidence import Records
from nebel.identity import term_id
from nebel.store.bulk import listed
from nebel.store.database import Database
from nebel.store.documents import Documents
from nebel.store.sentences import POSITION_BITS

_UNLISTED = "documents WHERE NOT EXISTS (SELECT 1 FROM sense_documents WHERE document = documents.id)"


class Place(NamedTuple):
    """A sentence pair."""

    serial: int
    sentence: int


class Excerpt(NamedTuple):
    """Some sentence pairs of a document, by position, with all the document's links."""

    pairs: dict[int, SentencePair]
    links: Records
    work: int


class SenseExamples:
    def __init__(self, database: Database) -> None:
        self._database = database

    def unlisted(self) -> list[int]:
        return [document for (document,) in self._database.rows(f"SELECT id FROM {_UNLISTED}")]

    def sentence_pairs(self, document: int) -> list[tuple[str, str]]:
        sql = "SELECT source, target FROM sentence_pairs WHERE id >= ? AND id < ? ORDER BY id"
        return self._database.rows(sql, (document << POSITION_BITS, document + 1 << POSITION_BITS))

    def add(
        self, document: int, pairs: list[tuple[str, str]], words: Mapping[tuple[int, str], Sequence[int]]
    ) -> None:
        """List the sentences of each (side, lemma), unless the document no longer has these `pairs`."""
        rows = sorted((term_id(lemma, side), side, lemma, where) for (side, lemma), where in words.items())
        with self._database.transaction() as connection:
            digest = self._database.value(f"SELECT file_digest FROM {_UNLISTED} AND id = ?", [document])
            if digest is None or self.sentence_pairs(document) != pairs:
                return
            serial = connection.execute(
                "INSERT INTO sense_documents VALUES (NULL, ?, ?)", (document, digest)
            ).lastrowid
            connection.executemany(
                "INSERT INTO sense_words VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE"
                " SET occurrences = occurrences + excluded.occurrences, changes = changes + excluded.changes",
                [(word, side, lemma, len(where), len(where)) for word, side, lemma, where in rows],
            )
            connection.executemany(
                "INSERT INTO sense_occurrences VALUES (?, ?, ?)",
                [(word, serial, array("I", where).tobytes()) for word, _, _, where in rows],
            )

    def departed(self) -> list[int]:
        """The serials of documents that were forgotten, or that were read again and are listed anew."""
        sql = (
            "SELECT serial FROM sense_documents WHERE document IS NULL"
            f" AND file_digest NOT IN (SELECT file_digest FROM {_UNLISTED})"
        )
        return [serial for (serial,) in self._database.rows(sql)]

    def clear(self, serial: int) -> None:
        """Drop a departed document's rows. If it was forgotten, the models that it may have taught go too."""
        its_words = "(SELECT word FROM sense_occurrences WHERE serial = :serial)"
        forgotten = "serial = :serial AND serial IN sense_forgotten"
        with self._database.transaction() as connection:
            for statement in (
                "DELETE FROM sense_models WHERE word IN"
                f" (SELECT word FROM sense_occurrences WHERE {forgotten})",
                "UPDATE sense_words SET changes = changes + occurrences WHERE id IN"
                f" (SELECT word FROM sense_occurrences WHERE {forgotten})",
                "UPDATE sense_words SET occurrences = occurrences - length(sentences) / 4"
                " FROM sense_occurrences WHERE word = id AND serial = :serial",
                f"DELETE FROM sense_words WHERE occurrences = 0 AND id IN {its_words}",
                "DELETE FROM sense_documents WHERE serial = :serial",
            ):
                connection.execute(statement, {"serial": serial})

    def sample(self, word: int, limit: int) -> list[Place]:
        """The sentence pairs of about `limit` occurrences, from documents in a fixed but scattered order."""
        rows = self._database.rows(
            "SELECT serial, sentences FROM sense_occurrences JOIN sense_documents USING (serial)"
            " WHERE word = ? AND document IS NOT NULL ORDER BY file_digest LIMIT ?",
            (word, limit),
        )
        # Taking from each document in turn keeps one long document from being the whole sample.
        ranked = [
            (turn, order, serial, sentence)
            for order, (serial, sentences) in enumerate(rows)
            for turn, sentence in enumerate(array("I", sentences[: 4 * limit]))
        ]
        return list(dict.fromkeys(Place(*chosen[2:]) for chosen in sorted(ranked)[:limit]))

    def excerpt(self, serial: int, sentences: Sequence[int]) -> Excerpt | None:
        """None if the document has departed."""
        sql = "SELECT id, work FROM sense_documents JOIN documents ON id = document WHERE serial = ?"
        connection = self._database.connection
        with connection:
            connection.execute("BEGIN")  # the learner may replace the document between these reads
            for document, work in self._database.rows(sql, [serial]):
                rows = self._database.rows(
                    "SELECT value, source, target, confidence"
                    " FROM json_each(?) CROSS JOIN sentence_pairs AS pairs ON pairs.id = ? + value",
                    (listed(sentences), document << POSITION_BITS),
                )
                pairs = {sentence: SentencePair(*pair) for sentence, *pair in rows}
                return Excerpt(pairs, Documents(self._database).links(document), work)
        return None

    def trees(self, side: int, places: Sequence[Place]) -> dict[Place, tuple[list[int], list[str]]]:
        rows = self._database.rows(
            "SELECT serial, sentence, tree FROM json_each(?) CROSS JOIN sense_trees"
            " ON serial = json_extract(value, '$[0]') AND sentence = json_extract(value, '$[1]')"
            " AND side = ?",
            (listed(places), side),
        )
        return {Place(serial, sentence): json.loads(tree) for serial, sentence, tree in rows}

    def add_trees(self, side: int, trees: Iterable[tuple[Place, tuple[list[int], list[str]]]]) -> None:
        rows = [
            (sentence, side, json.dumps(tree, separators=(",", ":")), serial)
            for (serial, sentence), tree in trees
        ]
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO sense_trees"
                " SELECT serial, ?, ?, ? FROM sense_documents WHERE serial = ?",
                rows,
            )
