"""Run the learner on Senseval files, with the resources that some settings name."""

from pathlib import Path

import numpy as np

from nebel.disambiguation.resources import Resources
from nebel.errors import NebelError, UsageError
from nebel.senses.learning import Examples
from nebel.senses.senseval import Instance, answers, contexts_of, read_instances
from nebel.senses.topics import topic_vectors
from nebel.settings import Settings
from nebel.text.languages import identify


def answer_key(training: Path, test: Path, language: str, settings: Settings) -> list[tuple[str, str, str]]:
    """An item, an instance and its sense, for each instance of `test`."""
    if not (known := identify(language)):
        raise UsageError(f"{language!r} is not a language. Give a code such as en.")
    taught = [each for each in read_instances(training, known.code) if each.senses]
    asked = read_instances(test, known.code)
    if missing := {each.item for each in asked} - {each.item for each in taught}:
        raise NebelError(
            f"{training} has no answers for {min(missing)}. Give the training file first, then its test file."
        )
    senses = answers(taught, asked, _describe(taught, asked, Resources([known.code], settings)))
    return [(each.item, each.id, sense) for each, sense in zip(asked, senses, strict=True)]


def _describe(taught: list[Instance], asked: list[Instance], resources: Resources) -> Examples:
    resources.check()
    contexts = contexts_of([*taught, *asked], resources.readers[0])
    vectors = topic_vectors(contexts, len(taught))
    if (contextual := resources.vectors(contexts)) is not None:
        vectors = np.hstack([vectors, contextual])
    return Examples(
        [resources.facts(context, 0, True) for context in contexts], [""] * len(contexts), vectors
    )
