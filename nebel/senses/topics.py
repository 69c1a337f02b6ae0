"""What a passage is about, by latent semantic analysis, so that related words count as alike."""

from collections.abc import Sequence

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from nebel.arrays import Floats
from nebel.senses.knowledge import Context, topic_words

_DIMENSIONS = 100
_LENGTH = 3.5  # of a vector, where a fact counts for about 1
_LEAST_PASSAGES = 5 * _DIMENSIONS


def topic_vectors(contexts: Sequence[Context], known: int) -> Floats:
    """A vector for each, in a space learnt from the first `known`. Too few give no dimensions."""
    passages = list(map(topic_words, contexts))
    if (
        known < _LEAST_PASSAGES
        or len({word for passage in passages[:known] for word in passage}) <= _DIMENSIONS
    ):
        return np.zeros((len(contexts), 0))
    weighted = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(passages[:known]).transform(passages)
    return _LENGTH * normalize(
        TruncatedSVD(_DIMENSIONS, random_state=0).fit(weighted[:known]).transform(weighted)
    )
