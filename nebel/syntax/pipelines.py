"""Run a spaCy pipeline on Nebel's tokens, so that its results line up with them."""

import threading
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import use_ops

from nebel.errors import UsageError
from nebel.text.analysis import Analysis
from nebel.text.tags import Tag

_BATCH_TOKENS = 4000
_TAG_NAMES = [tag.name for tag in Tag]
_UNUSED = ["tokenizer", "lemmatizer", "trainable_lemmatizer", "senter"]
# A pipeline's vocabulary is not safe to share between the threads of the web server.
_LOCK = threading.Lock()

_Result = TypeVar("_Result")


class Annotation(Enum):
    """What a component can assign, by spaCy's name for it."""

    TAGGER = "token.tag"
    PARSER = "token.dep"
    ENTITY_RECOGNISER = "doc.ents"


def provides(source: str, kind: Annotation) -> bool:
    with _LOCK:
        return bool(_makers(_load(source), kind))


def annotate(
    analysis: Analysis, source: str, wanted: Annotation, read: Callable[[Doc], _Result]
) -> list[_Result]:
    """What `read` makes of each sentence. It must keep no part of the document, which is freed at once."""
    results: list[_Result] = []
    with _LOCK:
        nlp = _load(source)
        if not _makers(nlp, wanted):
            part = wanted.name.lower().replace("_", " ")
            raise UsageError(f"The spaCy pipeline {source!r} has no {part}. Name one that has.")
        idle = _makers(
            nlp, Annotation.ENTITY_RECOGNISER if wanted is Annotation.PARSER else Annotation.PARSER
        )
        # A pipeline's own tagger would not overwrite Nebel's tags with those that its rules expect.
        tagged = not _makers(nlp, Annotation.TAGGER)
        for first, last in _batches(analysis):
            # Outside a memory zone, the vocabulary would keep every word that a daemon ever parses.
            with nlp.memory_zone():
                docs = [sentence_doc(nlp.vocab, analysis, place, tagged) for place in range(first, last)]
                results += map(read, nlp.pipe(docs, batch_size=len(docs), disable=idle))
    return results


def sentence_doc(vocab: Vocab, analysis: Analysis, sentence: int, tagged: bool = True) -> Doc:
    """Tags and lemmas are inputs of the shipped models."""
    tokens = analysis.tokens
    own = slice(tokens.offsets[sentence], tokens.offsets[sentence + 1])
    words = [tokens.forms[form] for form in tokens.form[own].tolist()]
    return Doc(
        vocab,
        words=words,
        tags=[_TAG_NAMES[tag] for tag in analysis.tag[own].tolist()] if tagged else None,
        lemmas=[analysis.lemmas[lemma] for lemma in analysis.lemma[own].tolist()],
        sent_starts=[position == 0 for position in range(len(words))],
    )


@lru_cache(maxsize=6)
def _load(source: str) -> Language:
    try:
        # numpy's matrix product is faster than the one that spaCy brings.
        with use_ops("numpy", use_blis=False):
            return spacy.load(source, exclude=_UNUSED)
    except (OSError, ValueError, ImportError) as error:
        raise UsageError(
            f"The spaCy pipeline {source!r} cannot be loaded. Install it (`python -m spacy download NAME`) "
            f"or give its folder. spaCy says: {error}"
        ) from error


def _makers(nlp: Language, kind: Annotation) -> list[str]:
    return [name for name in nlp.pipe_names if kind.value in nlp.get_pipe_meta(name).assigns]


def _batches(analysis: Analysis) -> Iterator[tuple[int, int]]:
    starts = analysis.tokens.offsets[:-1] // _BATCH_TOKENS
    cuts = [
        sentence for sentence in range(len(starts)) if not sentence or starts[sentence] > starts[sentence - 1]
    ]
    return pairwise([*cuts, len(starts)])
