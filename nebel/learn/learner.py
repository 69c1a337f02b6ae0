"""The cycle: read, align, count, promote; and the upkeep that makes old text as good as new."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from nebel.align.glossary import Glossary
from nebel.documents import Document, LanguagePair, pack_content, unpack_content
from nebel.identity import digest
from nebel.learn.absorption import absorb
from nebel.learn.intake import Batch, is_one_work
from nebel.learn.ledger import Revision
from nebel.learn.priors import KnownPairs
from nebel.learn.promotion import Promotion
from nebel.learn.reading import read_one
from nebel.learn.hints import build_glossary
from nebel.reports import CycleReport, Outcome
from nebel.seed import load_seed
from nebel.settings import Settings
from nebel.store.database import Database
from nebel.store.documents import Documents, StoredDocument
from nebel.store.scores import Scores

_REREAD_WHEN_IDLE, _REREAD_AFTER_LEARNING = 20_000, 1000  # sentence pairs
_TERMS_AT_ONCE = 60_000
_SWEEP_PER_CYCLE, _SWEEP_WHEN_IDLE = 300, 20_000  # source terms
_GROWTH = 1.25  # by which the store grows before hints are rebuilt and every entry is scored afresh

Progress = Callable[[str], None]


class Learner:
    """Get one from `Workspace.learner()`, which sees to it that there is no other."""

    def __init__(self, database: Database, settings: Settings, languages: LanguagePair) -> None:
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
        self._promote(report)
        return report

    def count(self, documents: Iterable[Document], progress: Progress = lambda stage: None) -> CycleReport:
        """Store the documents with their evidence, and leave the scoring to a later cycle."""
        report, batch, glossary = CycleReport(), Batch(self._documents), self._glossary()
        for document in documents:
            report.outcomes.append(self._take(document, batch, glossary))
            if batch.is_full:
                progress("Aligning words")
                self._absorb(batch)
                batch = Batch(self._documents)
        progress("Aligning words")
        self._absorb(batch)
        self._documents.clear_set_aside([o.name for o in report.outcomes if o.status != "set aside"])
        return report

    def idle(self) -> CycleReport | None:
        """Do a bounded piece of upkeep, or return None if none is due."""
        report, due = CycleReport(), self._due(_REREAD_WHEN_IDLE)
        report.reread = self._reread(due)
        return report if self._promote(report, sweep=not due) or due else None

    def catch_up(self, report: CycleReport) -> None:
        """The upkeep of a workspace that has no daemon to be idle in. It is added to a cycle's report."""
        if any(outcome.status == "learnt" for outcome in report.outcomes):
            report.reread = self._reread(self._due(_REREAD_AFTER_LEARNING))
        renewed = self._grounds() != self._database.fact("swept_on")
        while self._promote(report, sweep=renewed):
            pass

    def _due(self, most_pairs: int) -> list[StoredDocument]:
        due = self._documents.due(self._size, limit=500)
        return due[: 1 + np.searchsorted(np.cumsum([stored.sentence_pairs for stored in due]), most_pairs)]

    def forget(self, names: list[str]) -> None:
        """Take back the documents with these exact names."""
        leaving = {stored.id: stored for stored in self._documents.named(names)}
        works = self._documents.of_works({stored.work for stored in leaving.values()})
        revision = Revision(self._database, [(d, self._documents.evidence(d.id)) for d in works], leaving)
        revision.retrace(leaving)
        # Other bitext may hold the same pairs. It passed over them then, and has to bring them now.
        freed = np.array(
            [pair for document in leaving for pair in self._documents.own_pairs(document)], np.int64
        )
        heirs = [
            stored
            for stored in self._documents
            if stored.id not in leaving and np.isin(self._documents.repeated_pairs(stored.id), freed).any()
        ]
        with self._database.transaction():
            for document in leaving:
                self._documents.remove(document)
            for heir in heirs:
                self._documents.schedule_reread(heir.id, 0)
            self._documents.drop_unused_marks()
            self._documents.clear_set_aside(names)
            revision.apply()
        self._hints = None
        self._reread(heirs)
        self._promote(CycleReport())

    def _take(self, document: Document, batch: Batch, glossary: Glossary) -> Outcome:
        name, origin, content = document.name, document.origin, pack_content(document.content)
        if self._documents.has_file(file_digest := digest(content)):
            return Outcome(name, origin, "known")
        read = read_one(document.content, self._languages, glossary)
        if isinstance(read, str):
            self._documents.set_aside(name, origin, read)
            return Outcome(name, origin, "set aside", reason=read)
        if pairs := batch.add_new(document, content, file_digest, *read):
            return Outcome(name, origin, "learnt", pairs, notes=tuple(read.reading.notes))
        return Outcome(name, origin, "known")

    def _reread(self, due: list[StoredDocument]) -> int:
        batch, done = Batch(self._documents), 0
        for stored in due:
            packed = self._documents.content(stored.id)
            content = unpack_content(packed)
            read = read_one(content, self._languages, self._glossary())
            if isinstance(read, str):  # what was learnt from it stands
                self._documents.schedule_reread(stored.id, 2 * self._size + 1)
                continue
            batch.add_again(stored, packed, is_one_work(content), *read)
            done += 1
            if batch.is_full:
                self._absorb(batch)
                batch = Batch(self._documents)
        self._absorb(batch)
        return done

    def _absorb(self, batch: Batch) -> None:
        if batch.arrivals:
            absorb(batch, self._database, self._languages, self._settings.models, self._known)

    def _glossary(self) -> Glossary:
        verdicts = self._database.fact("verdicts_given", 0)
        if not self._hints or self._size > _GROWTH * self._hints[1] or verdicts != self._hints[2]:
            self._hints = build_glossary(self._seed, self._scores), self._size, verdicts
        return self._hints[0]

    def _promote(self, report: CycleReport, *, sweep: bool = False) -> bool:
        """Score what has changed and a little of the rest; with `sweep`, more of it. Says if anything was due."""
        fact, grounds = self._database.fact, self._grounds()
        stale = self._scores.stale_sources(_TERMS_AT_ONCE)
        renewed = grounds != fact("scored_on")
        cursor = -1 if renewed or self._size > _GROWTH * fact("swept_at", 0) else fact("sweep_cursor")
        if not len(stale) and not (sweep and cursor is not None):
            return False
        # When every term is new, scoring the stale ones is the sweep.
        limit = _SWEEP_WHEN_IDLE if sweep else _SWEEP_PER_CYCLE
        swept = (
            stale[:0] if cursor is None or not fact("promoter") else self._scores.sources_after(cursor, limit)
        )
        sources, retrain, promoted = np.union1d(stale, swept), renewed or len(stale) > 0, Counter[int]()
        while len(sources):
            changes = self._promotion.rescore(sources, retrain=retrain)
            promoted.update(changes.promoted.tolist())
            report.demoted += changes.demoted
            sources, retrain = self._scores.stale_sources(_TERMS_AT_ONCE), False
        with self._database.transaction():
            self._database.set_fact("scored_on", grounds)
            if cursor == -1:
                self._database.set_fact("swept_at", self._size)
            self._database.set_fact("sweep_cursor", int(swept[-1]) if len(swept) == limit else None)
            if len(swept) < limit:
                self._database.set_fact("swept_on", grounds)
        report.promoted += promoted.total()
        for document, origin in self._documents.origins(list(promoted)):
            report.promoted_by_origin[origin] = report.promoted_by_origin.get(origin, 0) + promoted[document]
        return True

    def _grounds(self) -> int:
        """A digest of all, besides the counts, that scores depend on."""
        settings = self._settings.model_dump_json(include={"threshold", "thesauri", "neural"})
        verdicts = self._database.fact("verdicts_given", 0)
        return digest(
            f"{settings} {verdicts}".encode()
            + self._known.source_id.tobytes()
            + self._known.target_id.tobytes()
        )
