"""A watched folder, such as the inbox. Its files are only read, never moved or changed."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from nebel.collect.failures import SourceError
from nebel.collect.files import Finding, survey
from nebel.collect.source import Context, SourceOptions
from nebel.collect.walking import absolute, list_files
from nebel.documents import Document, Edition, Unreadable, pack_content
from nebel.settings import Seconds, WorkspacePath

INBOX = "inbox"

Stamp = list[int]  # a file's size and times; empty if it is gone


class FolderOptions(SourceOptions):
    path: WorkspacePath = Field(default=Path(INBOX), validate_default=True)
    settle: Seconds = 2  # how long a file must stay unchanged to count as fully copied
    copyrighted: bool = False
    every: Seconds = 1
    patience: int = 0

    def default_name(self) -> str:
        return self.path.name or self.kind


def _stamp(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return []


class FolderSource:
    """Hands over each version of a document once, so one that was forgotten stays forgotten."""

    Options = FolderOptions

    def __init__(self, options: FolderOptions, context: Context) -> None:
        self._options, self._context, self._memory = options, context, context.memory
        self._root = absolute(options.path)
        self._stamps: dict[Path, Stamp] = {}
        self._unchanged_since: dict[Path, float] = {}
        self._pending: list[Finding] = []
        self._reading: Iterator[list[Document]] = iter(())
        self._last_handed: tuple[str, dict[str, Any]] | None = None

    def step(self) -> list[Document] | None:
        if self._last_handed and self._memory.get(self._last_handed[0]) != self._last_handed[1]:
            self._reading, self._stamps = iter(()), {}  # the last step was not stored: start afresh
        self._last_handed = None
        if (documents := next(self._reading, None)) is not None:
            return documents
        self._look()
        if not self._pending:
            return None
        settled = time.monotonic() - self._options.settle
        ready: list[Finding] = []
        waiting: list[Finding] = []
        for finding in self._pending:
            is_ready = all(self._unchanged_since.get(path, settled) <= settled for path in finding.paths)
            (ready if is_ready else waiting).append(finding)
        self._pending = waiting
        self._reading = (documents for finding in ready for documents in self._read(finding))
        if not ready:
            self._context.web.stop.wait(self._options.settle / 4)
        return []

    def _look(self) -> None:
        """Pair the folder's files again if any has come, gone or changed."""
        if self._root.name == INBOX:
            self._root.mkdir(parents=True, exist_ok=True)
        if not self._root.exists():
            raise SourceError(f"{self._root} does not exist. Create it, or correct `path` in nebel.toml.")
        files, problems = list_files([self._root])
        paths = {file.on_disk for file in files} | {problem.on_disk for problem in problems}
        stamps = {path: _stamp(path) for path in paths}
        if stamps and stamps == self._stamps:
            return
        now = time.monotonic()
        self._unchanged_since = {
            path: self._unchanged_since[path] if stamp == self._stamps.get(path) else now
            for path, stamp in stamps.items()
        }
        findings = survey([self._root], self._context.languages)
        self._withdraw_vanished(findings)
        self._pending = [
            finding
            for finding in findings
            if self._memory.get(self._key("files", finding.name))
            != {"stamps": [stamps.get(path) for path in finding.paths]}
        ]
        self._stamps = stamps

    def _withdraw_vanished(self, findings: list[Finding]) -> None:
        """A refused file that was renamed or removed is no longer set aside."""
        names = [finding.name.removeprefix(str(self._root)) for finding in findings]
        before = (self._memory.get("findings") or {}).get("names", [])
        for name in set(before).difference(names):
            self._withdraw(name)
            self._memory.put(self._key("files", name), {})
        if names != before:
            self._memory.put("findings", {"names": names})

    def _withdraw(self, name: str) -> None:
        if refused := (self._memory.get(key := self._key("document", name)) or {}).get("refused"):
            self._memory.put(key, {})
            self._memory.withdraw(refused)

    def _read(self, finding: Finding) -> Iterator[list[Document]]:
        stamps = [self._stamps.get(path) for path in finding.paths]
        for name in {finding.name, *map(str, finding.paths)}:
            self._withdraw(name)
        is_new = self._memory.get(self._key("files", finding.name)) is None
        for document in self._documents(finding):
            if stamps != [_stamp(path) for path in finding.paths]:
                return  # still being written after all; the next look finds it again
            if isinstance(document.content, Edition):
                has_changed = self._note_parts(finding, document.content)
                yield [document] if has_changed and not is_new else []
                continue
            key = self._key("document", document.name)
            note = {"digest": hashlib.sha256(pack_content(document.content)).hexdigest()}
            if isinstance(document.content, Unreadable):
                note["refused"] = document.name
            if self._memory.get(key) != note:
                self._memory.put(key, note)
                self._last_handed = key, note
                yield [replace(document, copyrighted=self._options.copyrighted)]
        self._memory.put(self._key("files", finding.name), {"stamps": stamps})
        yield []

    def _note_parts(self, finding: Finding, edition: Edition) -> bool:
        """Says if they have changed. A portion that was cut is handed over again if it comes back."""
        key, keys = self._key("parts", finding.name), (self._key("document", name) for name in edition.parts)
        before, parts = self._memory.get(key) or {}, {part: self._memory.get(part) for part in keys}
        for cut in before.keys() - parts.keys():
            self._memory.put(cut, {})
        self._memory.put(key, parts)
        self._last_handed = key, parts
        return parts != before

    def _documents(self, finding: Finding) -> Iterator[Document]:
        try:
            yield from finding.documents(self._context.name, edition=True)
        except Exception as error:  # even a reader's own fault must not block the files after it
            reason = f"it could not be read ({type(error).__name__}: {error})"
            yield Document(finding.name, Unreadable(reason), self._context.name)

    def _key(self, kind: str, name: str) -> str:
        """Relative, so that the workspace can move. Escaped, as a file's name need not be valid UTF-8."""
        return f"{kind}:{name.removeprefix(str(self._root))!a}"
