"""What a source is, and what it is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from pydantic import Field

from nebel.collect.http import Web
from nebel.documents import Document, LanguagePair
from nebel.settings import Seconds, Section
from nebel.tasks import Data, Task


class SourceOptions(Section):
    """A `[[sources]]` block. Each kind adds its own settings, and may change these defaults."""

    kind: str
    name: str | None = Field(default=None, min_length=1)
    enabled: bool = True
    every: Seconds = 24 * 3600  # between looks, once the source has nothing more
    patience: int = Field(default=20, ge=0)  # documents set aside in a row until it is unhealthy; 0: never

    def default_name(self) -> str:
        return self.kind


class WebOptions(SourceOptions):
    delay: Seconds = 2  # between requests to one host


class Memory(Protocol):
    """What one source remembers, on disk. Tasks and notes share one space of keys."""

    def add(self, key: str, data: Data | None = None, *, every: float | None = None) -> bool:
        """Queue a task, unless the key was ever added or put. Says whether it was new."""

    def take(self) -> Task | None:
        """The task that has been due longest, or None. Take at most one in a step."""

    def get(self, key: str) -> Data | None:
        """A note, or a task's data. None if the key is unknown."""

    def put(self, key: str, data: Data) -> None:
        """Keep a note, such as a cursor or the fact that something was seen. It is not queued."""

    def withdraw(self, name: str) -> None:
        """Take an `Unreadable` document off the list of those set aside, as its fault has been mended."""


@dataclass(frozen=True)
class Context:
    name: str  # the `origin` of the source's documents
    languages: LanguagePair
    memory: Memory
    web: Web
    cache: Path  # a folder of the source's own for downloads, not yet created


class Source(Protocol):
    """Fetches documents in small steps. Each source has a thread of its own, so a step may block.

    The constructor does no input or output: it runs on the daemon's own thread.
    """

    Options: ClassVar[type[SourceOptions]]

    def __init__(self, options: Any, context: Context) -> None: ...

    def step(self) -> list[Document] | None:
        """Do one piece of work, such as one page and its translation. None: there is nothing to do.

        The documents and the step's changes to memory are stored together. If the step raises, the
        changes are dropped, and `nebel.collect.failures` says what becomes of the task that it took.
        A page that should have held a pair and did not is a document with `Unreadable` content,
        which counts against the source's `patience`.
        """
