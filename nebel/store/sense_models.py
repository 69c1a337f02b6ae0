"""The sense models, which of them are due, and what the lexicon holds of a word's translations."""

import json
import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from nebel.identity import SOURCE, TARGET, term_id
from nebel.store.database import Database

LEAST_OCCURRENCES = 8  # below which a word gets no model
_DUE_SHARE = 0.1  # of a word's occurrences that must be new before it is trained again

_TERMS = ("source", "target")
_DUE = f"occurrences >= {LEAST_OCCURRENCES} AND changes - trained_at > occurrences * :share"
_AMONG = "IN (SELECT value FROM json_each(?))"


class Word(NamedTuple):
    id: int
    side: int
    lemma: str
    occurrences: int
    changes: int


class Rendering(NamedTuple):
    """An entry, seen from one of its terms."""

    translation: str
    standing: bool | None  # believed, rejected or neither
    sightings: int


class SenseModels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _words(self, condition: str, **parameters: object) -> list[Word]:
        sql = f"SELECT id, side, lemma, occurrences, changes FROM sense_words WHERE {condition}"
        return [Word(*row) for row in self._database.rows(f"{sql} ORDER BY occurrences DESC, id", parameters)]

    def word(self, lemma: str, side: int) -> Word | None:
        return next(iter(self._words("id = :id", id=term_id(lemma, side))), None)

    def frequent_words(self, side: int, least: int) -> list[Word]:
        return self._words("side = :side AND occurrences >= :least", side=side, least=least)

    def due_words(self, *, any_change: bool) -> list[Word]:
        return self._words(_DUE, share=0 if any_change else _DUE_SHARE)

    def lemmas_of(self, form: str, folded: str, side: int) -> list[str]:
        """The lemmas of a form as typed, the exactly spelt and the frequent first."""
        rows = self._database.rows(
            "SELECT lemma FROM forms JOIN terms ON id = term_id WHERE folded = ? AND side = ?"
            " ORDER BY form != ?, sentence_pairs DESC",
            (folded, side, form),
        )
        return [lemma for (lemma,) in rows]

    def familiarity(self, folded: Sequence[str], side: int) -> float:
        """Grows with how many of these forms the side's text has shown, and how often."""
        rows = self._database.rows(
            "SELECT max(sentence_pairs) FROM forms JOIN terms ON id = term_id"
            f" WHERE folded {_AMONG} AND side = ? GROUP BY folded",
            (json.dumps(folded), side),
        )
        return sum(math.log1p(count) for (count,) in rows)

    def renderings(self, terms: Iterable[str], side: int) -> dict[str, list[Rendering]]:
        """The entries of each term that has any, most often seen first."""
        ids = {term_id(term, side): term for term in terms}
        rows = self._database.rows(
            f"SELECT {_TERMS[side]}_id, {_TERMS[1 - side]}, believed, verdict, sightings"
            f" FROM entries WHERE {_TERMS[side]}_id {_AMONG} ORDER BY sightings DESC, confidence DESC, id",
            [json.dumps(list(ids))],
        )
        found: dict[str, list[Rendering]] = {}
        for term, translation, believed, verdict, sightings in rows:
            standing = True if believed else None if verdict is None else False
            found.setdefault(ids[term], []).append(Rendering(translation, standing, sightings))
        return found

    def has_news(self, grounds: int) -> bool:
        """Whether documents, beliefs or settings have changed since training last took stock."""
        return bool(
            self._database.value(
                "SELECT (SELECT count(*) FROM documents) != (SELECT count(document) FROM sense_documents)"
                " OR EXISTS (SELECT 1 FROM sense_documents WHERE document IS NULL)"
                " OR EXISTS (SELECT 1 FROM sense_words)"
                " AND (:changed OR :seen < (SELECT max(id) FROM history))"
                f" OR EXISTS (SELECT 1 FROM sense_words WHERE {_DUE})",
                {
                    "changed": not self.rest_on(grounds),
                    "seen": self._database.fact("senses_history", 0),
                    "share": _DUE_SHARE,
                },
            )
        )

    def rest_on(self, grounds: int) -> bool:
        """`grounds` is a digest of the settings that models depend on."""
        return self._database.fact("senses_grounds") == grounds

    def last_trained_on(self) -> int | None:
        """The grounds of the last training that went through all the words."""
        return self._database.fact("senses_trained")

    def finish_training(self, grounds: int) -> None:
        self._database.set_fact("senses_trained", grounds)

    def adopt(self, grounds: int, parsers: int) -> None:
        """Drop the models and trees that were made under other settings."""
        with self._database.transaction() as connection:
            if self._database.fact("senses_parsers") != parsers:
                connection.execute("DELETE FROM sense_trees")
                self._database.set_fact("senses_parsers", parsers)
            if not self.rest_on(grounds):
                connection.execute("DELETE FROM sense_models")
                connection.execute("UPDATE sense_words SET changes = changes + occurrences")
                self._database.set_fact("senses_grounds", grounds)

    def note_changed_beliefs(self) -> None:
        """Make due the words, and the verbs of the phrases, that were promoted, demoted or judged."""
        last = self._database.value("SELECT coalesce(max(id), 0) FROM history")
        rows = self._database.rows(
            "SELECT source, target FROM entries WHERE id IN (SELECT entry FROM history WHERE id > ?)",
            [self._database.fact("senses_history", 0)],
        )
        words = {term_id(row[side].partition(" ")[0], side) for row in rows for side in (SOURCE, TARGET)}
        with self._database.transaction() as connection:
            connection.execute(
                f"UPDATE sense_words SET changes = changes + occurrences WHERE id {_AMONG}",
                [json.dumps(list(words))],
            )
            self._database.set_fact("senses_history", last)

    def save(self, trained: Sequence[tuple[Word, Sequence[bytes]]], serials: Collection[int]) -> bool:
        """Replace words' models, unless one of the documents that taught them has been cleared meanwhile."""
        with self._database.transaction() as connection:
            sql = f"SELECT count(*) FROM sense_documents WHERE serial {_AMONG}"
            if self._database.value(sql, [json.dumps(list(serials))]) < len(serials):
                return False
            for word, models in trained:
                connection.execute("DELETE FROM sense_models WHERE word = ?", [word.id])
                connection.executemany(
                    "INSERT INTO sense_models VALUES (?, ?, ?)",
                    [(word.id, bilingual, model) for bilingual, model in enumerate(models)],
                )
                connection.execute(
                    "UPDATE sense_words SET trained_at = ? WHERE id = ?", (word.changes, word.id)
                )
        return True

    def model(self, lemma: str, side: int, *, bilingual: bool = False) -> bytes | None:
        """None also if a forgotten document may have taught it."""
        return self._database.value(
            "SELECT model FROM sense_models WHERE word = :word AND bilingual = :bilingual AND NOT EXISTS"
            " (SELECT 1 FROM sense_forgotten CROSS JOIN sense_occurrences USING (serial) WHERE word = :word)",
            {"word": term_id(lemma, side), "bilingual": bilingual},
        )

    def count(self) -> int:
        return self._database.value("SELECT count(*) FROM sense_models WHERE NOT bilingual")
