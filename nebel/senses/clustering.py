"""Group a word's contexts without labels: weigh their facts, reduce them by SVD, and run k-means."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize

from nebel.arrays import Floats, Ints
from nebel.senses.knowledge import CONTENT_TAGS
from nebel.senses.labelling import Label, Occurrence
from nebel.senses.linear import emphasis
from nebel.senses.rules import literals
from nebel.senses.table import Table

MAX_CLUSTERS = 30
_CHOICES = range(2, 9)
_DIMENSIONS = 30
_SHOWN = 4
_SILHOUETTE_SAMPLE = 1000


class Cluster(NamedTuple):
    size: int
    cues: list[str]  # what sets its contexts apart
    senses: dict[str, int]  # the commonest labels
    unlabelled: int
    suggestions: list[str]  # words that are typical of the translations of its unlabelled contexts
    examples: list[tuple[str, str]]  # the most central


def cluster(
    table: Table, occurrences: Sequence[Occurrence], labels: Sequence[Label | None], count: int | None
) -> list[Cluster]:
    """Largest first. Without `count`, the silhouette chooses it. The labels only describe the result."""
    table = table.columns(np.flatnonzero(table.counts() > 1))
    points = _points(table)
    groups = _groups(points, count)
    everywhere = Counter(word for occurrence in occurrences for word in _unclaimed(occurrence))
    overall = table.counts() / len(points)
    clusters = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        excess = table.rows(members).counts() / len(members) - overall
        cues = np.argsort(-excess * emphasis(table.facts), kind="stable")[:_SHOWN]
        central = members[np.argsort(-points[members] @ points[members].mean(0), kind="stable")]
        pairs = dict.fromkeys(
            (occurrences[n].sentence.text, occurrences[n].translation.text) for n in central
        )
        senses = Counter(label.sense for n in members.tolist() if (label := labels[n]))
        words = Counter(
            word for n in members.tolist() if not labels[n] for word in _unclaimed(occurrences[n])
        )
        typical = sorted(
            (word for word in words if words[word] > 1), key=lambda w: -(words[w] ** 2) / everywhere[w]
        )
        clusters.append(
            Cluster(
                len(members),
                [literals([table.facts[cue]]) for cue in cues if excess[cue] > 0],
                dict(senses.most_common(_SHOWN)),
                len(members) - senses.total(),
                typical[:_SHOWN],
                list(pairs)[:_SHOWN],
            )
        )
    return sorted(clusters, key=lambda found: -found.size)


def _points(table: Table) -> Floats:
    weighted = normalize(
        TfidfTransformer(norm=None).fit_transform(table.holds.multiply(emphasis(table.facts)))
    )
    with np.errstate(invalid="ignore", divide="ignore"):  # identical contexts have no variance to explain
        points = TruncatedSVD(min(_DIMENSIONS, *weighted.shape), random_state=0).fit_transform(weighted)
    return normalize(
        points if table.vectors is None else np.hstack([points, normalize(table.vectors)])
    ).round(6)


def _groups(points: Floats, count: int | None) -> Ints:
    distinct = len(np.unique(points, axis=0))
    counts = [min(count, distinct)] if count else [k for k in _CHOICES if k <= distinct and k < len(points)]
    tried = [KMeans(k, n_init=3, random_state=0).fit_predict(points) for k in counts or [1]]
    if len(tried) == 1:
        return tried[0]
    return max(
        tried,
        key=lambda groups: silhouette_score(points, groups, sample_size=_SILHOUETTE_SAMPLE, random_state=0),
    )


def _unclaimed(occurrence: Occurrence) -> list[str]:
    """The content words of the translation that no other content word is linked to."""
    sentence, position, translation, links, _ = occurrence
    claimed = {other for own, other, _ in links if own != position and sentence.tags[own] in CONTENT_TAGS}
    return sorted(
        {
            lemma
            for other, lemma in enumerate(translation.lemmas)
            if other not in claimed and translation.tags[other] in CONTENT_TAGS
        }
    )
