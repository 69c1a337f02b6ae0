"""Dependency trees over Nebel's own tokens. spaCy is imported only when something is parsed."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nebel.arrays import Bools
from nebel.errors import UsageError
from nebel.syntax.schemes import to_universal
from nebel.text.analysis import Analysis, Tags
from nebel.text.grammar import base_language
from nebel.text.tags import Tag
from nebel.text.tokens import Int32s, number

if TYPE_CHECKING:
    from spacy.tokens import Doc

SHIPPED_PARSERS = Path(__file__).parent / "models"


@dataclass(frozen=True)
class Parse:
    """The arrays have one element for each token of the analysis."""

    head: Int32s
    """Index into the analysis's tokens, not the sentence's. A sentence's root is its own head."""
    label: Int32s
    """Index into `labels`."""
    labels: list[str]
    """Universal Dependencies relations, such as `root`, `nsubj`, `nsubj:pass`, `obj` and `compound:prt`."""
    morphology: Int32s
    """Index into `morphologies`."""
    morphologies: list[str]
    """Such as `Gender=Fem|Number=Plur`. Empty where the pipeline does not say."""
    tag: Tags
    """The pipeline's own tags, for a language in which Nebel has no tagger. `X` where it does not say."""

    def labelled(self, *labels: str) -> Bools:
        """Which tokens have exactly one of these labels."""
        return np.array([label in labels for label in self.labels], np.bool_)[self.label]


def has_parser(language: str, *, pipeline: str | None = None, models: Path | None = None) -> bool:
    """Whether `parse` has something to load. It loads nothing itself."""
    return bool(pipeline) or _own_parser(language, models) is not None


def parse(
    analysis: Analysis, language: str, *, pipeline: str | None = None, models: Path | None = None
) -> Parse:
    """Give each sentence one tree, whatever else is in the batch.

    `pipeline` names an installed spaCy pipeline, or its folder. Without it, the folder `LANGUAGE-parser`
    in `models` is used, else the shipped parser. Raises `UsageError` if there is none.
    """
    source = pipeline or _own_parser(language, models)
    if source is None:
        raise UsageError(
            f"Nebel has no parser for the language {language!r}. Install a spaCy pipeline for it and name it "
            "(docs/analysis.md says how), or train one with tools/train_parser.py."
        )
    from nebel.syntax.pipelines import Annotation, annotate

    trees = annotate(analysis, str(source), Annotation.PARSER, _read_tree)
    heads, labels, morphologies, tags = (
        [value for tree in trees for value in tree[part]] for part in range(4)
    )
    offsets = analysis.tokens.offsets
    head = np.array(heads, np.int32) + np.repeat(offsets[:-1], np.diff(offsets))
    return Parse(head, *number(labels), *number(morphologies), np.array(tags, np.uint8))


def _read_tree(doc: "Doc") -> tuple[list[Any], ...]:
    heads, labels = to_universal([token.head.i for token in doc], [token.dep_ for token in doc])
    tags = [Tag.__members__.get(token.pos_, Tag.X) for token in doc]
    return heads, labels, [str(token.morph) for token in doc], tags


def _own_parser(language: str, models: Path | None) -> Path | None:
    name = f"{base_language(language)}-parser"
    folders = [models, SHIPPED_PARSERS] if models else [SHIPPED_PARSERS]
    return next((folder / name for folder in folders if (folder / name).is_dir()), None)
