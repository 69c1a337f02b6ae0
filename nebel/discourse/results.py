"""What an analysis finds. Offsets count a sentence's tokens from 0, and ends are exclusive."""

from dataclasses import dataclass
from typing import Literal

Form = Literal["name", "pronoun", "definite", "demonstrative", "other"]
Status = Literal["new", "direct", "indirect", "associative"]


@dataclass(frozen=True)
class Span:
    sentence: int
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Entity(Span):
    type: str
    """PER, ORG or LOC."""


@dataclass(frozen=True)
class Argument(Span):
    head: int


@dataclass(frozen=True)
class Proposition:
    """A verb with its agent (Arg0) and what the action is done to (Arg1)."""

    sentence: int
    predicate: int
    lemma: str
    arg0: Argument | None
    arg1: Argument | None
    negated: bool


@dataclass(frozen=True)
class Relation:
    agent: str
    action: str
    object: str
    sentence: int
    predicate: int
    qualifier: str | None
    """What keeps the action from being plain fact, such as "querer", "negar", "se" or "?"."""
    translation: str | None = None
    """Of the action, into the lexicon's other language."""


@dataclass(frozen=True)
class Description(Span):
    """A noun phrase with a definite article."""

    status: Status


@dataclass(frozen=True)
class Discourse:
    language: str
    sentences: list[str]
    tokens: list[list[str]]
    entities: list[Entity]
    roles: list[Proposition]
    relations: list[Relation]
    chains: list[list[Span]]
    descriptions: list[Description]
    characters: list[list[tuple[int, int]]]
    """Where each token stands in its sentence."""


@dataclass(frozen=True)
class Replacement:
    old: str
    new: str


@dataclass(frozen=True)
class Extract:
    """A sentence of a summary."""

    sentence: int
    text: str
    replacements: list[Replacement]
