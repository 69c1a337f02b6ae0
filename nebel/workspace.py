"""The typed API over one workspace, which the commands, the daemon and the review page all call.

Stages are imported where they are first needed: a look-up must not wait for numpy or numba.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from nebel.documents import Document, LanguagePair, Reading
from nebel.errors import NebelError, UsageError, WorkspaceBusyError
from nebel.identity import MAX_TERM_LENGTH, tidy_term
from nebel.lexicon import DocumentInfo, Entry, Status
from nebel.reports import CycleReport
from nebel.store.database import BACKUPS, Database, StoreError
from nebel.store.entries import best_entries, list_documents, list_names, read_status
from nebel.store.journal import Journal
from nebel.store.verdicts import save_verdicts
from nebel.text.languages import parse_pair

if TYPE_CHECKING:
    from nebel.align.glossary import Glossary
    from nebel.checking import Checkup
    from nebel.disambiguation.senses import Senses
    from nebel.export.exporter import Exporter
    from nebel.learn.learner import Learner
    from nebel.review.desk import Review
    from nebel.review.dictionary import Dictionary
    from nebel.settings import Settings

DEFAULT_LANGUAGES = LanguagePair("en", "pt")

StrPath = str | os.PathLike[str]
# Takes the stage under way, and the share of the files that has been read.
Progress = Callable[[str, float], None]


def workspace_folder(folder: StrPath | None = None) -> Path:
    return Path(folder or os.environ.get("NEBEL_STATE") or "state").expanduser().absolute()


class Workspace:
    """A folder with `nebel.toml` and the store. It is created if need be.

    The language pair is fixed by `languages`, by `nebel.toml`, or by the first documents learnt.
    """

    def __init__(self, folder: StrPath | None = None, languages: str | None = None) -> None:
        self.folder = workspace_folder(folder)
        self._asked = asked = parse_pair(languages) if languages else None
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not (self.folder / "nebel.toml").exists():
                from nebel.settings import write_default_settings

                write_default_settings(self.folder, asked)
        except OSError as error:
            raise NebelError(
                f"{self.folder}: {error.strerror}. Choose another folder with --state."
            ) from error
        self.database = Database(self.folder / "nebel.db")
        with suppress(StoreError):  # on a full disk the answers stay in the journal, and reading still works
            self.settle()
        if asked:
            self._fix_languages(asked)

    @cached_property
    def settings(self) -> "Settings":
        from nebel.settings import load_settings

        return load_settings(self.folder)

    @property
    def languages(self) -> LanguagePair:
        if stored := self.database.fact("languages"):
            return LanguagePair(*stored.split("-"))
        return parse_pair(self.settings.languages) if self.settings.languages else DEFAULT_LANGUAGES

    def _is_empty(self) -> bool:
        return not (status := self.status()).documents and not status.verdicts

    def _fix_languages(self, languages: LanguagePair) -> None:
        stored = self.database.fact("languages")
        if stored == str(languages):
            return
        if stored and not self._is_empty():
            raise UsageError(
                f"{self.folder} holds {stored}, not {languages}. Give each language pair its own --state."
            )
        self.database.set_fact("languages", str(languages))

    def _follow_settings(self) -> None:
        if not self.settings.languages:
            return
        written = parse_pair(self.settings.languages)
        if self._asked and self._asked != written:
            raise UsageError(
                f"{self.folder / 'nebel.toml'} sets {written}, not {self._asked}."
                " Change it there, or give each language pair its own --state."
            )
        self._fix_languages(written)

    @contextmanager
    def learner(self, input_bytes: int = 0) -> Iterator["Learner"]:
        """Become the workspace's one learner, or raise `WorkspaceBusyError`.

        If much input is expected, helper processes are started for it.
        """
        from filelock import FileLock, Timeout

        from nebel.learn.workers import start_workers

        lock = FileLock(self.folder / "learner.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise WorkspaceBusyError(
                f"Another Nebel is already learning in {self.folder}. Stop it or wait for it;"
                " a running daemon also takes files from its inbox."
            ) from None
        try:
            self._follow_settings()
            self._fix_languages(self.languages)
            with start_workers(self.settings.cluster.scheduler, input_bytes) as workers:
                from nebel.learn.learner import Learner

                learner = Learner(self.database, self.settings, self.languages, workers)
                if workers.are_elsewhere and not workers.have_long_run:
                    learner.warm_up()
                yield learner
        finally:
            lock.release()

    def learn(self, *paths: StrPath, progress: Progress = lambda stage, share: None) -> CycleReport:
        """Learn from files and folders now."""
        from nebel.collect.files import guess_languages

        places = [Path(path) for path in paths]
        if missing := next((place for place in places if not place.exists()), None):
            raise NebelError(f"{missing}: no such file or folder. Check the path.")
        self._follow_settings()
        guessed = None if self.database.fact("languages") else guess_languages(places) or DEFAULT_LANGUAGES
        if guessed:
            self._fix_languages(guessed)
        try:
            return self._learn_files(places, progress)
        finally:
            if guessed and self._is_empty():  # a failed first try must not bind the next one
                self.database.set_fact("languages", None)

    def _learn_files(self, places: list[Path], progress: Progress) -> CycleReport:
        from nebel.collect.files import guess_languages, survey

        findings = survey(places, self.languages)
        if not any(finding.size for finding in findings):
            named = guess_languages(places)
            if named and set(named) != set(self.languages):
                raise UsageError(
                    f"These files are named as {named}, but {self.folder} is for {self.languages}."
                    " Give each language pair its own --state."
                )
        if not findings:
            source, target = self.languages
            raise NebelError(
                f"No {self.languages} documents in {', '.join(map(str, places))}."
                f" Name pairs of files like x.{source}.srt and x.{target}.srt, or x.{source} and x.{target}."
            )
        total, done = sum(finding.size for finding in findings) or 1, 0

        def documents() -> Iterator[Document]:
            nonlocal done
            for finding in findings:
                for document in finding.documents(edition=True):
                    progress("Reading", done / total)
                    yield document
                done += finding.size

        with self.learner(total) as learner:
            report = learner.learn(documents(), lambda stage: progress(stage, done / total))
            learner.catch_up(report)
        return report

    def forget(self, *names: StrPath) -> list[str]:
        """Take back documents, sources, files or folders. Returns the documents' names."""
        from nebel.learn.naming import documents_meant

        with self.learner() as learner:
            learner.finish_forgetting()  # first, since an interrupted run may have left no name to give
            self.senses.clear_forgotten()
            meant = documents_meant(list(map(str, names)), list_names(self.database), self.languages)
            learner.forget(meant)
        self.senses.clear_forgotten()
        return meant

    @cached_property
    def dictionary(self) -> "Dictionary":
        """Look-up, in either language."""
        from nebel.review.dictionary import Dictionary

        return Dictionary(self.database, self.languages)

    @cached_property
    def review(self) -> "Review":
        """The review queue, the audit and the dashboard."""
        from nebel.review.desk import Review

        return Review(self.database, self.languages, self.settings)

    @cached_property
    def exporter(self) -> "Exporter":
        from nebel.export.exporter import Exporter

        return Exporter(self.database, self.languages, self.settings)

    @cached_property
    def senses(self) -> "Senses":
        """Which translation a word has in a given sentence."""
        from nebel.disambiguation.senses import Senses

        return Senses(self.database, self.languages, self.settings)

    def glossary(self) -> "Glossary":
        from nebel.learn.hints import build_glossary
        from nebel.seed import load_seed
        from nebel.store.scores import Scores

        return build_glossary(load_seed(self.settings.seed, self.languages), Scores(self.database))

    def preview(self, document: Document) -> Reading:
        """Read a document without storing anything. Raises `UnusableDocumentError`."""
        from nebel.align.reading import read_document

        return read_document(document.content, self.languages, self.glossary())

    def judge(self, verdicts: Iterable[tuple[str, str, bool | None]]) -> int:
        """Accept (True), reject (False) or undo (None) pairs, all or none. Returns how many changed."""
        tidy = [(tidy_term(source), tidy_term(target), accepted) for source, target, accepted in verdicts]
        if not all(0 < len(term) <= MAX_TERM_LENGTH for verdict in tidy for term in verdict[:2]):
            raise UsageError(
                f"A verdict needs a source and a target, each of 1 to {MAX_TERM_LENGTH} characters."
            )
        self.settle()
        return save_verdicts(self.database, tidy)

    def settle(self) -> None:
        """Take in the review page's answers that are still waiting for the store, as after a crash."""
        Journal(self.database).settle()

    def beliefs(self, limit: int = -1, *, candidates: bool = False) -> list[Entry]:
        """Words and phrases, surest first."""
        return list(best_entries(self.database, candidates=candidates, limit=limit))

    def documents(self) -> list[DocumentInfo]:
        """Those learnt and those set aside, by name."""
        return list_documents(self.database)

    def status(self) -> Status:
        return read_status(self.database, self.languages)

    def backup(self, folder: StrPath | None = None) -> Path:
        """Copy the workspace to a new, dated folder within `folder`, and return it. Learning may go on."""
        from nebel.backup import take_backup

        return take_backup(self.database.path, Path(folder).expanduser() if folder else self.folder / BACKUPS)

    def check(self) -> "Checkup":
        """Verify the store's file, and that its counts equal its evidence. Learning may go on."""
        from nebel.checking import check_store

        return check_store(self.database)
