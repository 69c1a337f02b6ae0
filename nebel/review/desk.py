"""The reviewer's desk: what to ask next, and the evidence to answer it by."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import chain, cycle, islice
from typing import TYPE_CHECKING

from nebel.documents import LanguagePair
from nebel.errors import UsageError
from nebel.identity import SOURCE, TARGET, entry_id, term_id, tidy_term
from nebel.lexicon import Entry, Example, Kind
from nebel.store import lookup, queue
from nebel.store.database import Database
from nebel.store.entries import explanation_of
from nebel.store.journal import ACCEPTED, Answer, Decision, Journal
from nebel.store.sentences import examples_of

if TYPE_CHECKING:
    from nebel.review.dashboard import Dashboard
    from nebel.settings import Settings

_TURNS = ("word", "word", "audit", "word", "phrase")
_PIVOT = 0.7  # the promoter is unsure of such a score, and a small shift promotes it
_BAND = 0.02  # among scores that lie this close, the commonest entry is asked first
_POOL = 40  # doubts fetched on each side of the pivot, at least
_EXAMPLES, _RIVALS, _EVENTS = 4, 5, 10
_PATIENCE = 0.02  # seconds that an answer waits for the store before the journal has to do
_DECISIONS: dict[bool | None, Decision] = {True: "accept", False: "reject", None: "undo"}


@dataclass(frozen=True)
class Question:
    entry: Entry
    audit: bool  # drawn at random from the beliefs, so that its verdict counts towards the precision


@dataclass(frozen=True)
class Case:
    """All that there is to judge an entry by."""

    entry: Entry
    examples: list[Example]
    source_rivals: list[Entry]  # other translations of its source
    target_rivals: list[Entry]  # and of its target
    measures: dict[str, float]  # what each added to the log-odds, weightiest first
    history: list[lookup.Event]  # latest first


class Review:
    def __init__(self, database: Database, languages: LanguagePair, settings: "Settings") -> None:
        self._database, self._languages, self._settings = database, languages, settings
        self._journal, self._clerk = Journal(database), ThreadPoolExecutor(1)

    def queue(self, limit: int) -> list[Question]:
        """The next entries to judge: those the promoter is least sure of, and one in five for the audit."""
        answered = {answer.entry for answer in self._journal.waiting()}
        reach = limit + len(answered)
        lines = {
            "audit": iter(queue.audit_sample(self._database, reach)),
            "word": iter(self._doubts("word", reach)),
            "phrase": iter(self._doubts("phrase", reach)),
        }
        # The turn follows the count of verdicts, so the mix holds for one who asks for an entry at a time.
        first = (self._database.fact("verdicts_given", 0) + len(answered)) % len(_TURNS)
        questions: dict[int, Question] = {}
        for turn in islice(cycle(_TURNS), first, first + limit):
            waiting = (
                Question(entry, line == "audit")
                for line in chain([turn], ("word", "phrase", "audit"))
                for entry in lines[line]
                if entry.id not in questions and entry.id not in answered
            )
            if not (question := next(waiting, None)):
                break
            questions[question.entry.id] = question
        return list(questions.values())

    def _doubts(self, kind: Kind, limit: int) -> list[Entry]:
        pool = queue.doubts_near(self._database, kind, _PIVOT, max(_POOL, limit))
        return sorted(
            pool, key=lambda entry: (abs(entry.confidence - _PIVOT) // _BAND, -entry.works, entry.id)
        )

    def entry(self, source: str, target: str) -> Entry | None:
        return next(iter(lookup.entries_by_id(self._database, [_id_of(source, target)])), None)

    def case(self, entry: Entry) -> Case:
        measures = explanation_of(self._database, entry.id)
        return Case(
            entry,
            examples_of(self._database, entry.id, _EXAMPLES),
            self._rivals(entry, SOURCE, entry.source),
            self._rivals(entry, TARGET, entry.target),
            dict(sorted(measures.items(), key=lambda measure: -abs(measure[1]))),
            lookup.history_of(self._database, entry.id, _EVENTS),
        )

    def _rivals(self, entry: Entry, side: int, term: str) -> list[Entry]:
        entries = lookup.entries_of(self._database, side, term_id(term, side))
        rivals = (rival for rival in entries if rival.id != entry.id and rival.verdict is not False)
        return sorted(rivals, key=lambda rival: -rival.sightings)[:_RIVALS]

    def mark_audited(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Record that the verdicts on these pairs answer audit questions. Call it after saving them."""
        queue.mark_audited(self._database, (_id_of(*pair) for pair in pairs))

    def answer(self, given: Iterable[Answer]) -> list[tuple[str, str, Decision]]:
        """Save verdicts and skips, all or none, without waiting for the learner.

        Returns the decisions that would put the verdicts back as they were.
        """
        answers = [one._replace(source=tidy_term(one.source), target=tidy_term(one.target)) for one in given]
        if not all(one.source and one.target for one in answers):
            raise UsageError("A verdict needs both a source and a target.")
        waiting = {
            one.entry: ACCEPTED[one.action] for one in self._journal.waiting() if one.action in ACCEPTED
        }
        stored = lookup.entries_by_id(self._database, (one.entry for one in answers))
        before = {entry.id: entry.verdict for entry in stored} | waiting
        self._journal.add(answers)
        wait([self._clerk.submit(self._journal.settle)], _PATIENCE)
        return [
            (one.source, one.target, _DECISIONS[before.get(one.entry)])
            for one in answers
            if one.action in ACCEPTED
        ]

    def dashboard(self) -> "Dashboard":
        from nebel.review.dashboard import read_dashboard  # brings in every source

        return read_dashboard(self._database, self._languages, self._settings)


def _id_of(source: str, target: str) -> int:
    return entry_id(tidy_term(source), tidy_term(target))
