"""The cycle: read, align, count, promote; and the upkeep that makes old text as good as new."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module

import numpy as np

from nebel.align.glossary import Glossary
from nebel.documents import Document, Edition, LanguagePair, pack_content, unpack_content
from nebel.identity import digest
from nebel.learn.absorption import Absorber
from nebel.learn.digests import is_one_work
from nebel.learn.editions import note_copies, replace_earlier_versions
from nebel.learn.forgetting import take_back
from nebel.learn.hints import build_glossary
from nebel.learn.intake import Batch
from nebel.learn.priors import KnownPairs
from nebel.learn.promotion import Promotion
from nebel.learn.scoring import GROWTH, SWEEP_WHEN_IDLE, score_all_due, score_due
from nebel.learn.stages import Read, read_content
from nebel.learn.workers import Workers
from nebel.reports import CycleReport, Outcome
from nebel.seed import load_seed
from nebel.settings import Settings
from nebel.store.copies import Copies, Copy
from nebel.store.database import Database
from nebel.store.documents import Documents, StoredDocument
from nebel.store.scores import Scores
from nebel.text.analysis import analyse
from nebel.text.folding import printable

log = logging.getLogger(__name__)

# In sentence pairs. New documents wait for an idle cycle to end, so it is kept short.
_REREAD_WHEN_IDLE, _REREAD_AFTER_LEARNING = 4000, 1000
_LARGE_CYCLE = 20_000  # after which what is due is mostly its own first documents

Task = Callable[[], Read | str]
Progress = Callable[[str], None]


class Learner:
    """Get one from `Workspace.learner()`, which sees to it that there is no other."""

    def __init__(
        self, database: Database, settings: Settings, languages: LanguagePair, workers: Workers
    ) -> None:
        self._workers = workers
        self._database, self._settings, self._languages = database, settings, languages
        self._documents, self._scores = Documents(database), Scores(database)
        self._seed = load_seed(settings.seed, languages)
        self._known = KnownPairs.of_seed(self._seed)
        self._promotion = Promotion(database, settings, languages, self._seed, self._known)
        self._hints: tuple[Glossary, int, int] | None = None

    @property
    def _size(self) -> int:
        return self._database.fact("sentence_pairs", 0)

    def learn(self, documents: Iterable[Document], progress: Progress = lambda stage: None) -> CycleReport:
        """Learn what is new in the documents. One that cannot be used is set aside, and the rest go on."""
        report = self.count(documents, progress)
        progress("Scoring")
        score_due(self._database, self._promotion, report, finish=False)
        return report

    def warm_up(self) -> None:
        """Load, in the background, what this process will need once the workers have done their reading."""

        def load() -> None:
            with suppress(Exception):  # whatever fails here fails again, with its message, where it is needed
                analyse(["a"], self._languages.target, models=self._settings.models)
                import_module("sklearn.linear_model")

        threading.Thread(target=load).start()

    def count(self, documents: Iterable[Document], progress: Progress = lambda stage: None) -> CycleReport:
        """Store the documents with their evidence, and leave the scoring to a later cycle."""
        report, absorber, glossary = CycleReport(), self._absorber(), self._glossary()
        editions: dict[str, Edition] = {}
        latest: dict[str, Copy | None] = {}

        def tasks() -> Iterator[tuple[tuple[Document, bytes, int, int | None], Task | None]]:
            for document in documents:
                if isinstance(document.content, Edition):
                    editions[document.name] = document.content
                    continue
                content = pack_content(document.content)
                text = self._documents.text_of_file(file_digest := digest(content))
                task = partial(read_content, document.content, self._languages, glossary)
                yield (document, content, file_digest, text), task if text is None else None

        for (document, content, file_digest, text), read in self._workers.stream(tasks()):
            report.outcomes.append(
                outcome := self._take(absorber.batch, read, document, content, file_digest)
            )
            if (text := read.digests.text if isinstance(read, Read) else text) is not None:
                copy = Copy(document.name, document.origin, document.copyrighted, text)
                latest[document.name] = copy if outcome.status == "known" else None
            if absorber.batch.is_full:
                progress("Aligning words")
                absorber.advance()
        progress("Aligning words")
        absorber.finish()
        self._documents.clear_set_aside([o.name for o in report.outcomes if o.status != "set aside"])
        note_copies(self._database, latest)
        for file, edition in editions.items():
            if replace_earlier_versions(self._database, file, edition):
                report.replaced.append(file)
        if report.replaced:
            self._hints = None
            self._reread(self._documents.due(0, limit=-1))
        return report

    def idle(self) -> CycleReport | None:
        """Do a bounded piece of upkeep, or return None if none is due."""
        report, due = CycleReport(), self._due(_REREAD_WHEN_IDLE)
        report.reread = self._reread(due)
        scored = score_due(self._database, self._promotion, report, sweep=0 if due else SWEEP_WHEN_IDLE)
        return report if scored or due else None

    def catch_up(self, report: CycleReport) -> None:
        """The upkeep of a workspace that has no daemon to be idle in. It is added to a cycle's report."""
        if 0 < sum(outcome.sentence_pairs for outcome in report.outcomes) < _LARGE_CYCLE:
            report.reread = self._reread(self._due(_REREAD_AFTER_LEARNING))
        report.reread += self._reread(self._documents.due(0, limit=-1))  # left by an interrupted `forget`
        score_all_due(self._database, self._promotion, report)

    def _due(self, most_pairs: int) -> list[StoredDocument]:
        due = self._documents.due(self._size, limit=500)
        return due[: 1 + np.searchsorted(np.cumsum([stored.sentence_pairs for stored in due]), most_pairs)]

    def forget(self, names: list[str]) -> None:
        """Take back the documents with these exact names."""
        with self._database.transaction():
            self._documents.clear_set_aside(names)
            Copies(self._database).drop(names)
        if kept := take_back(self._database, self._documents.named(names)):
            message = "Documents that stay, until their copies are forgotten too: %d, such as %s"
            log.warning(message, len(kept), printable(kept[0].name))
        self._hints = None
        self.finish_forgetting()

    def finish_forgetting(self) -> None:
        """What follows the subtraction. The store says what is left to do, also after an interruption."""
        self._reread(self._documents.due(0, limit=-1))
        score_due(self._database, self._promotion, CycleReport())

    def _take(
        self, batch: Batch, read: Read | str | None, document: Document, content: bytes, file_digest: int
    ) -> Outcome:
        name, origin = document.name, document.origin
        if isinstance(read, str):
            self._documents.set_aside(name, origin, read)
            return Outcome(name, origin, "set aside", reason=read)
        if read and (pairs := batch.add_new(document, content, file_digest, *read)):
            return Outcome(name, origin, "learnt", pairs, notes=tuple(read.reading.notes))
        return Outcome(name, origin, "known")

    def _reread(self, due: list[StoredDocument]) -> int:
        def tasks() -> Iterator[tuple[tuple[StoredDocument, bytes, bool], Task]]:
            for stored in due:
                content = unpack_content(packed := self._documents.content(stored.id))
                yield (
                    (stored, packed, is_one_work(content)),
                    partial(read_content, content, self._languages, self._glossary()),
                )

        absorber, done = self._absorber(), 0
        for (stored, packed, one_work), read in self._workers.stream(tasks()):
            if not isinstance(read, Read):  # what was learnt from it stands
                self._documents.schedule_reread(stored.id, 2 * self._size + 1)
                continue
            absorber.batch.add_again(stored, packed, one_work, *read)
            done += 1
            if absorber.batch.is_full:
                absorber.advance()
        absorber.finish()
        return done

    def _absorber(self) -> Absorber:
        return Absorber(self._database, self._workers, self._languages, self._settings.models, self._known)

    def _glossary(self) -> Glossary:
        verdicts = self._database.fact("verdicts_given", 0)
        if not self._hints or self._size > GROWTH * self._hints[1] or verdicts != self._hints[2]:
            self._hints = build_glossary(self._seed, self._scores), self._size, verdicts
        return self._hints[0]
