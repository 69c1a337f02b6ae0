"""Exports of one workspace."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nebel.documents import LanguagePair
from nebel.errors import NebelError, UsageError
from nebel.export.contents import Contents
from nebel.export.files import is_stream, replacing, spoken, zipping
from nebel.export.formats import FORMATS, ZIP, Format, format_named, format_of
from nebel.seed import load_seed
from nebel.selection import Selection
from nebel.settings import FILE_NAME, Settings
from nebel.store import journal
from nebel.store.copies import Copies
from nebel.store.database import Database
from nebel.store.documents import StoredDocument
from nebel.store.entries import list_names
from nebel.store.exports import Snapshot, snapshot
from nebel.text.languages import identify, parse_pair

_SINGULARS = {"entries": "entry", "sentence pairs": "sentence pair"}

log = logging.getLogger(__name__)


class Plan(NamedTuple):
    format: Format
    selection: Selection
    languages: LanguagePair  # in the order of writing
    paths: list[Path]
    members: list[str]  # of the one path, if that is an archive


@dataclass(frozen=True)
class ExportReport:
    paths: list[Path]
    unit: str  # `entries` or `sentence pairs`
    written: int
    left_out: dict[str, int]  # by a reason that is worded to follow the number

    def __str__(self) -> str:
        unit = _SINGULARS[self.unit] if self.written == 1 else self.unit
        sentences = [f"Wrote {self.written:,} {unit} to {', '.join(map(spoken, self.paths))}."]
        return " ".join(sentences + [f"Left out {count:,} {why}." for why, count in self.left_out.items()])


class Exporter:
    def __init__(self, database: Database, languages: LanguagePair, settings: Settings) -> None:
        self._database, self._languages, self._settings = database, languages, settings

    def file_name(self, format: str, selection: Selection) -> str:
        """A name for a download, under which `write` gives a single file in any format."""
        return f"nebel-{self._direction(selection)}{format_named(format).suffix}"

    def plan(self, path: Path, selection: Selection, format: str | None) -> Plan:
        """Settle what a request means, or raise `UsageError`."""
        if path.name in ("", ".."):
            raise UsageError(f"{path} is a folder. Name a file.")
        if format:
            chosen = format_named(format)
        else:
            chosen = FORMATS["tsv"] if is_stream(path) and not path.suffix else format_of(path)
        if chosen.holds_sentences and (selection.reviewed or selection.only):
            raise UsageError(
                f"`reviewed` and `only` choose entries, and {chosen.name} holds sentences. Drop them."
            )
        languages = self._direction(selection)
        if path.suffix.lower() == ZIP or (chosen.parts and is_stream(path)):
            inner = Path(f"nebel-{languages}" if is_stream(path) else path.stem)
            if not inner.suffix and not chosen.parts:
                inner = inner.with_suffix(chosen.suffix)
            paths, members = [path], [file.name for file in chosen.files(inner, languages)]
        else:
            paths, members = chosen.files(path, languages), []
        self._spare_workspace(paths)
        return Plan(chosen, self._checked(selection), languages, paths, members)

    def write(
        self, path: Path | str, selection: Selection | None = None, format: str | None = None
    ) -> ExportReport:
        """Write the store as it stands now; if that fails, the old files stay. `-` is standard output.

        Without `format`, the suffix tells it. A name that ends in `.zip` gives an archive.
        """
        chosen, selection, languages, paths, members = self.plan(
            Path(path).expanduser(), selection or Selection(), format
        )
        with snapshot(self._database) as store:
            if selection.seed:
                seed = load_seed(self._settings.seed, self._languages)
                store.add_seed((entry[:2] for entry in seed), self._settings.threshold)
            documents = self._documents(store, selection)
            if selection.sources and not chosen.holds_sentences:
                store.keep_attested_in(document.id for document in documents)
            contents = Contents(store, selection, documents, languages, reverse=languages != self._languages)
            with zipping(paths[0], members) if members else replacing(paths) as files:
                chosen.write(contents, *files)
        unit = "sentence pairs" if chosen.holds_sentences else "entries"
        if selection.reviewed and not contents.written and not contents.left_out:
            log.warning("No accepted entry fits this export. Accept some with `nebel review`.")
        return ExportReport(paths, unit, contents.written, dict(contents.left_out))

    def _direction(self, selection: Selection) -> LanguagePair:
        asked = parse_pair(selection.direction) if selection.direction else self._languages
        if set(asked) != set(self._languages):
            first, second = self._languages
            raise UsageError(f"This workspace has no {asked}. Give {first}-{second} or {second}-{first}.")
        return asked

    def _checked(self, selection: Selection) -> Selection:
        """With the variety spelt as the store spells it."""
        if not selection.variety:
            return selection
        language = identify(selection.variety)
        if not language or not language.variety or language.code not in self._languages:
            raise UsageError(
                f"{selection.variety!r} is no variety of {' or '.join(self._languages)}."
                " Give a language and a region, such as pt-BR."
            )
        return selection.model_copy(update={"variety": language.variety})

    def _documents(self, store: Snapshot, selection: Selection) -> list[StoredDocument]:
        documents = list(store.documents())
        if selection.sources:
            meant = self._names_meant(selection.sources)
            copied = {copy.text_digest for copy in Copies(self._database).named(list(meant))}
            documents = [one for one in documents if one.name in meant or one.text_digest in copied]
        if selection.variety:
            documents = [document for document in documents if document.variety in (None, selection.variety)]
        return documents

    def _names_meant(self, names: list[str]) -> set[str]:
        """A source that the settings list, and that has given nothing yet, means no document."""
        from nebel.collect.registry import listed_sources  # these two bring in every reader of files
        from nebel.learn.naming import documents_meant

        known, folder = list_names(self._database), self._database.path.parent
        meant: set[str] = set()
        for name in names:
            try:
                meant.update(documents_meant([name], known, self._languages))
            except NebelError as error:
                if name not in (source.name for source in listed_sources(self._settings, folder)):
                    raise UsageError(str(error)) from error
        return meant

    def _spare_workspace(self, paths: list[Path]) -> None:
        store = self._database.path
        names = store.name, f"{store.name}-wal", f"{store.name}-shm", journal.FILE_NAME, FILE_NAME
        own = {store.with_name(name).resolve() for name in names}
        if taken := next((path for path in paths if path.resolve() in own), None):
            raise UsageError(f"{taken} belongs to the workspace. Export to another file.")
