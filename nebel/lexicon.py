"""What a workspace tells its readers."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["word", "phrase", "name"]


def kind_of(source: str, target: str) -> Kind:
    """For a pair that no text has shown, and so cannot be known as a name."""
    return "phrase" if " " in source + target else "word"


@dataclass(frozen=True)
class Entry:
    """A pair of terms. A belief is one that a person accepted, or that was promoted and not rejected."""

    id: int
    source: str
    target: str
    kind: Kind
    confidence: float  # 1 if accepted, 0 if rejected
    believed: bool
    verdict: bool | None
    sightings: int  # sentence pairs that link the two terms
    works: int
    first_seen: int | None  # seconds since 1970
    varieties: tuple[str, ...]


@dataclass(frozen=True)
class Example:
    source: str
    target: str
    source_span: tuple[int, int]  # character offsets of the term, end exclusive
    target_span: tuple[int, int]
    document: str
    origin: str
    copyrighted: bool


@dataclass(frozen=True)
class DocumentInfo:
    name: str
    origin: str  # the source that found it
    sentence_pairs: int
    at: int  # seconds since 1970
    reason: str | None  # why it was set aside, if it was


@dataclass(frozen=True)
class Status:
    languages: str
    documents: int
    sentence_pairs: int
    candidates: int
    beliefs: int  # words and phrases
    phrases: int
    names: int
    verdicts: int
    set_aside: int
