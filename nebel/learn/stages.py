"""The three steps from a document to its evidence. None touches the store, so any worker can run them."""

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nebel.align.glossary import Glossary
from nebel.align.reading import read_document
from nebel.align.words.aligner import link_words
from nebel.align.words.corpus import Prior, Side
from nebel.arrays import Floats
from nebel.documents import Content, LanguagePair, Reading
from nebel.errors import UnusableDocumentError
from nebel.evidence import Evidence
from nebel.learn.digests import Digests, digests_of, is_one_work
from nebel.measures.candidates import Candidates, Extent
from nebel.measures.terms import Terms, find_terms
from nebel.text.analysis import analyse
from nebel.text.folding import fold

log = logging.getLogger(__name__)

_LEAST_POSTERIOR = 0.1

Form = tuple[str, int, str, str, int]  # a row of the `forms` table


class Read(NamedTuple):
    reading: Reading
    digests: Digests


class AnalysedSide(NamedTuple):
    terms: Terms
    forms: list[Form]  # each way that a word is written, so that look-up needs no language model


def read_content(content: Content, languages: LanguagePair, glossary: Glossary) -> Read | str:
    """The reading, or the reason for setting the document aside."""
    try:
        reading = read_document(content, languages, glossary)
        return Read(reading, digests_of(reading, is_one_work(content)))
    except UnusableDocumentError as error:
        return str(error)
    except Exception as error:  # even a fault in Nebel itself must not stop the other documents
        log.debug("Reading failed", exc_info=True)
        return f"Nebel failed on it ({type(error).__name__}: {error}); please report this"


def analyse_side(sentences: list[str], language: str, side: int, models: Path | None) -> AnalysedSide:
    analysis = analyse(sentences, language, models=models)
    terms = find_terms(analysis, language, side)
    readings = np.sort((analysis.tokens.form.astype(np.int64) << 32 | analysis.lemma)[terms.is_word])
    keys = readings[np.diff(readings, prepend=-1) != 0].tolist()
    distinct = {(analysis.tokens.forms[key >> 32].lower(), key & 0xFFFFFFFF) for key in keys}
    ids = terms.lemma_ids.tolist()
    forms = [(fold(form), side, form, analysis.lemmas[lemma], ids[lemma]) for form, lemma in distinct]
    return AnalysedSide(terms, sorted(forms))


def find_evidence(
    source: Terms, target: Terms, prior: Prior, confidence: Floats, extents: list[Extent]
) -> tuple[Candidates, list[Evidence]]:
    left, right = (
        Side(terms.offsets, terms.analysis.lemma, list(map(fold, terms.analysis.lemmas)))
        for terms in (source, target)
    )
    links = link_words(left, right, prior, _LEAST_POSTERIOR)
    found = Candidates(source, target, links, confidence)
    return found, found.evidence(extents)
