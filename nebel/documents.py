"""What sources hand to the learner, and what reading makes of it."""

import json
import zlib
from dataclasses import dataclass, field
from typing import NamedTuple


class LanguagePair(NamedTuple):
    """Two ISO 639 codes without region, such as `en` and `pt`."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"


class TextFile(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class FilePair:
    """Subtitles, lyrics or prose as saved. A side has several files when a film comes in parts."""

    source: list[TextFile]
    target: list[TextFile]


@dataclass(frozen=True)
class Passages:
    """The paragraphs, or lines of verse, of a text and its translation, not yet aligned."""

    source: list[str]
    target: list[str]
    verse: bool = False


@dataclass(frozen=True)
class Bitext:
    """A bounded portion of aligned text. Each distinct pair is its own work, unless all are `one_work`."""

    source: list[str]
    target: list[str]
    one_work: bool = False


@dataclass(frozen=True)
class Unreadable:
    """Something that a source found and could not open or pair, to be set aside by name."""

    reason: str


@dataclass(frozen=True)
class Edition:
    """No text, but word that a file has been read to its end, and now consists of these documents."""

    parts: list[str]


Content = FilePair | Passages | Bitext | Unreadable | Edition


@dataclass(frozen=True)
class Document:
    """A text and its translation: the unit that is learnt, set aside and forgotten."""

    name: str  # a path or URL, then `#part` for a member or portion of it
    content: Content
    origin: str = "files"  # the name of the source that found it
    variety: str | None = None  # such as `pt-BR`; None belongs to every variety
    work: str | None = None  # a catalogue's id, such as `imdb:583459`, shared by all releases
    copyrighted: bool = False


class SentencePair(NamedTuple):
    """Both sides are non-empty, in NFC, with single spaces as their only white space."""

    source: str
    target: str
    confidence: float


@dataclass(frozen=True)
class Reading:
    """A document's sentence pairs, and the clean sentences that they were chosen from."""

    pairs: list[SentencePair]
    source_sentences: list[str]
    target_sentences: list[str]
    notes: list[str] = field(default_factory=list)  # what was skipped, counted and located


_CONTENT_KINDS: dict[str, type[Content]] = {
    "files": FilePair,
    "passages": Passages,
    "bitext": Bitext,
    "unreadable": Unreadable,
    "edition": Edition,
}


def pack_content(content: Content) -> bytes:
    """Serialise for the store, as compressed JSON. Latin-1 carries any byte of a file unchanged."""
    kind = next(name for name, known in _CONTENT_KINDS.items() if isinstance(content, known))
    text = json.dumps([kind, vars(content)], ensure_ascii=False, default=lambda raw: raw.decode("latin-1"))
    return zlib.compress(text.encode(errors="replace"), 1)


def unpack_content(packed: bytes) -> Content:
    kind, fields = json.loads(zlib.decompress(packed))
    if kind == "files":
        fields = {
            side: [TextFile(name, text.encode("latin-1")) for name, text in files]
            for side, files in fields.items()
        }
    return _CONTENT_KINDS[kind](**fields)
