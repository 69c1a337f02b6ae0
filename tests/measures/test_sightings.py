"""Pairs of terms from given links, on a model-written sentence."""

import numpy as np
import pytest

from nebel.align.words.corpus import Links
from nebel.identity import SOURCE, TARGET, term_id
from nebel.measures.sightings import sight, spans_of
from nebel.measures.terms import find_terms
from nebel.text.analysis import analyse

SIDES = {
    "en": ("I like the weekend.", "weekend", [0, 1, 2, 3, 3]),
    "pt": ("Eu adoro o fim de semana.", "fim de semana", [0, 1, 4, 3, 5]),  # "the" is linked to "de"
}


@pytest.mark.parametrize("languages", [("en", "pt"), ("pt", "en")])
def test_a_stray_link_to_its_preposition_does_not_hide_a_phrase(languages):
    sentences, wanted, tokens = zip(*map(SIDES.get, languages), strict=True)
    source, target = (
        find_terms(analyse([sentences[side]], languages[side]), languages[side], side)
        for side in (SOURCE, TARGET)
    )
    ends = np.array(sorted(zip(*tokens, strict=True)), np.int32).T.copy()
    spans = spans_of(source), spans_of(target)
    found = sight(source, target, spans, Links(*ends, np.ones(ends.shape[1], np.float32)))
    pairs = list(zip(spans[0].id[found.source].tolist(), spans[1].id[found.target].tolist(), strict=True))
    assert pairs.count((term_id(wanted[0], SOURCE), term_id(wanted[1], TARGET))) == 1
