"""What the tokeniser and the lemmatiser are told about a language, and where its files are."""

import tomllib
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from nebel.errors import UsageError

SHIPPED_MODELS = Path(__file__).parent / "models"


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
        return Grammar(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (ValueError, TypeError) as error:
        raise UsageError(f"{path} is not a valid grammar: {error}. See docs/languages.md.") from error
