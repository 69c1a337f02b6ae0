"""The review queue: what to ask a person next."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, cycle, islice
from typing import TYPE_CHECKING

from nebel.documents import LanguagePair
from nebel.identity import entry_id, tidy_term
from nebel.lexicon import Entry, Kind
from nebel.store import queue
from nebel.store.database import Database

if TYPE_CHECKING:
    from nebel.settings import Settings

_TURNS = ("word", "word", "audit", "word", "phrase")
_POOL = 60  # doubts on each side of the pivot, of which the commonest are asked first
_PIVOT = 0.7


@dataclass(frozen=True)
class Question:
    entry: Entry
    audit: bool  # drawn at random from the beliefs, so that its verdict counts towards the precision


class Review:
    def __init__(self, database: Database, languages: LanguagePair, settings: "Settings") -> None:
        self._database, self._languages, self._settings = database, languages, settings

    def queue(self, limit: int) -> list[Question]:
        """The next entries to judge: those the promoter is least sure of, and one in five for the audit."""
        sample = queue.audit_sample(self._database, limit)
        lines = {"audit": iter(sample), "word": iter(self._doubts("word", limit))}
        lines["phrase"] = iter(self._doubts("phrase", limit))
        # The turn follows the count of verdicts, so the mix holds for one who asks for an entry at a time.
        first = self._database.fact("verdicts_given", 0) % len(_TURNS)
        questions: dict[int, Question] = {}
        for turn in islice(cycle(_TURNS), first, first + limit):
            waiting = (
                Question(entry, line == "audit")
                for line in chain([turn], ("word", "phrase", "audit"))
                for entry in lines[line]
                if entry.id not in questions
            )
            if not (question := next(waiting, None)):
                break
            questions[question.entry.id] = question
        return list(questions.values())

    def _doubts(self, kind: Kind, limit: int) -> list[Entry]:
        pool = queue.doubts_near(self._database, kind, _PIVOT, max(_POOL, limit))
        return sorted(pool, key=lambda entry: (-entry.works, entry.id))

    def mark_audited(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Record that the verdicts on these pairs answer audit questions. Call it after saving them."""
        queue.mark_audited(self._database, (entry_id(*map(tidy_term, pair)) for pair in pairs))

    def skip(self, source: str, target: str, *, skipped: bool = True) -> None:
        """Keep a pair out of the queue for a week, or let it back in."""
        queue.set_skipped(self._database, entry_id(tidy_term(source), tidy_term(target)), skipped)
