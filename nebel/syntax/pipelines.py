"""Run a spaCy pipeline on Nebel's tokens, so that its results line up with them."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from nebel.errors import UsageError
from nebel.text.analysis import Analysis
from nebel.text.tags import Tag

_BATCH_TOKENS = 4000
_TAG_NAMES = [tag.name for tag in Tag]
_UNUSED = ["lemmatizer", "trainable_lemmatizer", "senter"]
# A pipeline's vocabulary is not safe to share between the threads of the web server.
_LOCK = threading.RLock()


def annotate(analysis: Analysis, source: str, wanted: str) -> Iterator[Doc]:
    """A document for each sentence, valid until the next is asked for.

    `wanted` is what the pipeline must assign: `token.dep` or `doc.ents`.
    """
    with _LOCK:
        nlp = load(source)
        assigns = {name: nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names}
        if not any(wanted in assigned for assigned in assigns.values()):
            part = "parser" if wanted == "token.dep" else "entity recogniser"
            raise UsageError(f"The spaCy pipeline {source!r} has no {part}. Name one that has.")
        other = "doc.ents" if wanted == "token.dep" else "token.dep"
        idle = [name for name, assigned in assigns.items() if other in assigned and wanted not in assigned]
        for first, last in _batches(analysis):
            # Outside a memory zone, the vocabulary would keep every word that a daemon ever parses.
            with nlp.memory_zone():
                docs = [sentence_doc(nlp.vocab, analysis, sentence) for sentence in range(first, last)]
                yield from nlp.pipe(docs, batch_size=len(docs), disable=idle)


def sentence_doc(vocab: Vocab, analysis: Analysis, sentence: int) -> Doc:
    """Tags and lemmas are inputs of the shipped models. Other pipelines ignore them."""
    tokens = analysis.tokens
    own = slice(tokens.offsets[sentence], tokens.offsets[sentence + 1])
    words = [tokens.forms[form] for form in tokens.form[own].tolist()]
    return Doc(
        vocab,
        words=words,
        tags=[_TAG_NAMES[tag] for tag in analysis.tag[own].tolist()],
        lemmas=[analysis.lemmas[lemma] for lemma in analysis.lemma[own].tolist()],
        sent_starts=[position == 0 for position in range(len(words))],
    )


@lru_cache(maxsize=6)
def load(source: str) -> Language:
    try:
        return spacy.load(source, exclude=_UNUSED)
    except (OSError, ValueError, ImportError) as error:
        raise UsageError(
            f"The spaCy pipeline {source!r} cannot be loaded. Install it (`python -m spacy download NAME`) "
            f"or give its folder. spaCy says: {error}"
        ) from error


def _batches(analysis: Analysis) -> Iterator[tuple[int, int]]:
    starts = analysis.tokens.offsets[:-1] // _BATCH_TOKENS
    cuts = [
        sentence for sentence in range(len(starts)) if not sentence or starts[sentence] > starts[sentence - 1]
    ]
    return pairwise([*cuts, len(starts)])
