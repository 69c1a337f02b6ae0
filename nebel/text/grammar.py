"""What the tokeniser and the lemmatiser are told about a language, and where its files are."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from nebel.errors import UsageError
from nebel.text.tags import Tag

SHIPPED_MODELS = Path(__file__).parent / "models"


@dataclass(frozen=True)
class Context:
    """A homograph's other reading. Each pattern is a regular expression for one whole word."""

    word: str
    tags: str
    lemma: str = ""
    tag: str = ""
    previous: str = ".*"
    following: str = ".*"


@dataclass(frozen=True, eq=False)
class Grammar:
    """The contents of `<language>.toml`, which docs/languages.md describes. Words are in lower case."""

    unsplit: list[str] = field(default_factory=list)
    unsplit_endings: list[str] = field(default_factory=list)
    prefixes: list[str] = field(default_factory=list)
    proclitics: list[str] = field(default_factory=list)
    enclitics: list[str] = field(default_factory=list)
    hyphen_clitics: list[str] = field(default_factory=list)
    mesoclitic_endings: list[str] = field(default_factory=list)
    splits: list[str] = field(default_factory=list)

    spellings: dict[str, str] = field(default_factory=dict)
    respellings: list[list[str]] = field(default_factory=list)
    probes: list[str] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)
    not_names: str = ""

    lemmas: dict[str, dict[str, str]] = field(default_factory=dict)
    headwords: dict[str, str] = field(default_factory=dict)
    inflections: dict[str, list[str]] = field(default_factory=dict)
    infinitive_endings: list[str] = field(default_factory=list)
    participle_endings: list[str] = field(default_factory=list)
    modifiers_follow: bool = False
    modifiers_agree: bool = False
    contexts: list[Context] = field(default_factory=list)


def model_file(language: str, suffix: str, models: Path | None) -> Path | None:
    """Find a language's file in the user's folder, else among those shipped. `pt-BR` uses `pt`'s."""
    name = base_language(language) + suffix
    folders = [models, SHIPPED_MODELS] if models else [SHIPPED_MODELS]
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def base_language(language: str) -> str:
    return language.replace("_", "-").partition("-")[0].lower()


@lru_cache(maxsize=8)
def load_grammar(language: str, models: Path | None = None) -> Grammar:
    """A language with no file has the empty grammar."""
    path = model_file(language, ".toml", models)
    if path is None:
        return Grammar()
    try:
        keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        grammar = Grammar(contexts=[Context(**context) for context in keys.pop("contexts", [])], **keys)
        _check(grammar)
    except (ValueError, TypeError, re.error) as error:
        raise UsageError(f"{path} is not a valid grammar: {error}. See docs/languages.md.") from error
    return grammar


def parse_tags(names: str) -> list[Tag]:
    """Tag names between spaces. `ANY` is every tag but PROPN, since a name keeps its form."""
    if names == "ANY":
        return [tag for tag in Tag if tag != Tag.PROPN]
    if unknown := set(names.split()) - set(Tag.__members__):
        raise ValueError(f"{min(unknown)} is not a universal part-of-speech tag")
    return [Tag[name] for name in names.split()]


def _check(grammar: Grammar) -> None:
    for names in (*grammar.tags, *grammar.lemmas, *grammar.headwords, *grammar.inflections):
        parse_tags(names)
    for pattern, _ in grammar.respellings:
        re.compile(pattern)
    for context in grammar.contexts:
        parse_tags(context.tags)
        parse_tags(context.tag)
        for pattern in (context.word, context.previous, context.following):
            re.compile(pattern)
    if whole := [split for split in grammar.splits if " " not in split]:
        raise ValueError(f"the split {whole[0]!r} has no space to show where it is cut")
