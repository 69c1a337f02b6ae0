"""What the stages are told about a language, and where its models are."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nebel.errors import UsageError

SHIPPED_MODELS = Path(__file__).parent / "models"


@dataclass(frozen=True, eq=False)
class Wordlists:
    """The contents of `<language>-discourse.toml`, whose comments explain each list. All in lower case."""

    contractions: Mapping[str, list[str]]
    words: Mapping[str, frozenset[str]]
    verbs: Mapping[str, frozenset[str]]
    object_prepositions: Mapping[str, frozenset[str]]
    """For each preposition, the verbs whose object it introduces."""
    pronouns: Mapping[str, str]
    """Each third-person pronoun's features."""
    nouns: Mapping[str, str]
    """The kind of thing that a common noun names."""
    names: Mapping[str, str]
    """The kind of thing that a name is."""

    def is_a(self, kind: str, word: str) -> bool:
        return word in self.words.get(kind, ())

    def verb_is(self, kind: str, lemma: str) -> bool:
        return lemma in self.verbs.get(kind, ())


def find_model(language: str, name: str, models: Path | None) -> Path | None:
    """The file `<language>-<name>` in the user's folder, else among those shipped."""
    paths = (folder / f"{language}-{name}" for folder in (models, SHIPPED_MODELS) if folder)
    return next(filter(Path.is_file, paths), None)


@lru_cache(maxsize=8)
def load_wordlists(language: str, models: Path | None = None) -> Wordlists:
    """A language with no file has empty lists, and is analysed by its parser's labels alone."""
    path = find_model(language, "discourse.toml", models)
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {}

        def sets(table: str) -> dict[str, frozenset[str]]:
            return {key: frozenset(words.split()) for key, words in tables.get(table, {}).items()}

        def kinds(table: str) -> dict[str, str]:
            return {word.replace("_", " "): kind for kind, words in sets(table).items() for word in words}

        return Wordlists(
            contractions={whole: parts.split() for whole, parts in tables.get("contractions", {}).items()},
            words=sets("words"),
            verbs=sets("verbs"),
            object_prepositions=sets("object_prepositions"),
            pronouns=kinds("pronouns"),
            nouns=kinds("nouns"),
            names=kinds("names"),
        )
    except (ValueError, AttributeError) as error:
        raise UsageError(f"{path} is not valid: {error}. Each value is a string of words.") from error
