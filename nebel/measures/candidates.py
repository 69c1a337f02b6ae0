"""Turn the linked sentences of a batch into each document's evidence."""

from typing import NamedTuple

import numpy as np

from nebel.align.words.corpus import Links
from nebel.arrays import Bools, Floats, Ints, in_threads, kernel, run_of_each
from nebel.evidence import (
    CANDIDATE_COUNT,
    DESCRIPTION,
    EXAMPLE,
    EXAMPLES_PER_DOCUMENT,
    LINK,
    TERM_COUNT,
    UNIT,
    Count,
    Evidence,
    Records,
    Shape,
    best_examples,
    find,
    values_at,
)
from nebel.identity import pair_id
from nebel.measures.sightings import FIRM, coverage, sight, spans_of
from nebel.measures.terms import Terms
from nebel.text.tags import Tag

_IDEAL_EXAMPLE_TOKENS = 9

# Tags that translation swaps freely count as the same.
_LIKE = {
    Tag.AUX: Tag.VERB,
    Tag.DET: Tag.PRON,
    Tag.SCONJ: Tag.ADP,
    Tag.CCONJ: Tag.ADP,
    Tag.PART: Tag.ADV,
    Tag.INTJ: Tag.ADV,
}
_TAG_GROUP = np.array([*Shape, *(len(Shape) + _LIKE.get(tag, tag) for tag in Tag)])


class Extent(NamedTuple):
    """A document's sentence pairs within the batch."""

    first: int
    last: int  # exclusive
    one_work: bool


class Candidates:
    """The candidates sighted in a batch of linked sentence pairs."""

    def __init__(self, source: Terms, target: Terms, links: Links, confidence: Floats) -> None:
        self._terms, self._links = (source, target), links
        left, right = in_threads(spans_of, self._terms)
        self._spans = (left, right)
        self._sightings = sightings = sight(source, target, self._spans, links)
        self._sentence_of_span = [run_of_each(spans.offsets) for spans in self._spans]
        self._sentence = self._sentence_of_span[0][sightings.source]
        self._id = pair_id(left.id[sightings.source], right.id[sightings.target])
        self._word_count = np.count_nonzero(sightings.parts[:, 0] < 0)
        self._confidence, self._coverage = confidence, coverage(source, target, links)
        self._best: list[Ints] = []

    def evidence(self, extents: list[Extent]) -> list[Evidence]:
        found = in_threads(self._evidence, extents)
        self._best = [best for _, best in found]
        return [evidence for evidence, _ in found]

    def sightings_of(self, ids: Ints) -> Ints:
        """The strongest sighting of each candidate, or -1. Call `evidence` first."""
        best = np.concatenate(self._best)
        best = best[np.argsort(-self._sightings.posterior[best], kind="stable")]
        known, first = np.unique(self._id[best], return_index=True)
        return values_at(best[first], find(known, ids), -1)

    def is_phrase(self, sightings: Ints) -> Bools:
        return sightings >= self._word_count

    def describe(self, sightings: Ints) -> Records:
        described = np.zeros(len(sightings), DESCRIPTION)
        parts = self._sightings.parts[sightings]
        part_ids = []
        for side, name in enumerate(("source_id", "target_id")):
            terms, spans, chosen = self._terms[side], self._spans[side], self._sightings[side][sightings]
            described[name] = spans.id[chosen]
            described["tags"][:, side] = terms.analysis.tag[spans.first[chosen]]
            kind = spans.kind[chosen]
            described["shape"] = np.maximum(described["shape"], np.where(kind < len(Shape), kind, Shape.WORD))
            part_ids.append(terms.lemma_ids[terms.analysis.lemma[self._links[side][parts]]])
        described["parts"] = np.where(parts < 0, 0, pair_id(*part_ids))
        return described

    def texts(self, sightings: Ints, side: int) -> list[str]:
        terms, spans, chosen = self._terms[side], self._spans[side], self._sightings[side][sightings]
        texts = np.array(terms.spellings, object)[terms.analysis.lemma[spans.first[chosen]]]
        phrase = spans.phrase[chosen]
        texts[phrase >= 0] = terms.phrase_texts(phrase[phrase >= 0])
        return texts.tolist()

    def _evidence(self, extent: Extent) -> tuple[Evidence, Ints]:
        chosen = self._strongest_per_sentence(extent)
        opens = np.diff(self._id[chosen], prepend=-1) != 0
        starts, owner = np.flatnonzero(opens), np.cumsum(opens) - 1
        postings = [self._postings(side, extent) for side in range(2)]

        candidates = np.zeros(len(starts), CANDIDATE_COUNT)
        candidates["id"] = self._id[chosen[starts]]
        counts = candidates["counts"]
        weight = self._sightings.posterior[chosen] * UNIT
        for column, quality in self._qualities(chosen).items():
            counts[:, column] = np.rint(np.bincount(owner, weight * quality))
        counts[:, Count.SIGHTINGS] = np.bincount(owner)
        counts[:, Count.WORKS] = 1 if extent.one_work else counts[:, Count.SIGHTINGS]
        together = np.empty(len(starts), np.int64)
        rows = [
            np.searchsorted(ids, self._spans[side].id[self._sightings[side][chosen[starts]]])
            for side, (ids, _, _) in enumerate(postings)
        ]
        _count_together(rows[0], *postings[0][1:], rows[1], *postings[1][1:], together)
        counts[:, Count.TOGETHER] = together

        terms = np.zeros(sum(len(ids) for ids, _, _ in postings), TERM_COUNT)
        terms["id"] = np.concatenate([ids for ids, _, _ in postings])
        terms["counts"][:, 0] = np.concatenate([np.diff(offsets) for _, offsets, _ in postings])
        examples = best_examples(owner, self._examples(chosen, extent), len(starts), EXAMPLES_PER_DOCUMENT)
        examples["quality"][:, 1:] //= 2  # other documents' examples come before a second one from this
        evidence = Evidence(terms[np.argsort(terms["id"])], candidates, examples)
        return evidence, chosen[np.lexsort((-weight, owner))[starts]]

    def _strongest_per_sentence(self, extent: Extent) -> Ints:
        """The document's sightings, by candidate, with one for each sentence pair."""
        words = self._word_count
        chosen = np.concatenate(
            [
                np.arange(*(start + np.searchsorted(sentences, np.array(extent[:2], np.int32))))
                for start, sentences in ((0, self._sentence[:words]), (words, self._sentence[words:]))
            ]
        )
        _, candidate = np.unique(self._id[chosen], return_inverse=True)
        key = candidate * (extent.last - extent.first) + self._sentence[chosen] - extent.first
        weakness = ((1 - self._sightings.posterior[chosen]) * 255).astype(np.int64)
        order = np.argsort(key << 8 | weakness, kind="stable")
        return chosen[order[np.diff(key[order], prepend=-1) != 0]]

    def _postings(self, side: int, extent: Extent) -> tuple[Ints, Ints, Ints]:
        """The document's distinct terms, and for each a run of the sentences that hold it."""
        spans = self._spans[side]
        within = slice(spans.offsets[extent.first], spans.offsets[extent.last])
        ids, term = np.unique(spans.id[within], return_inverse=True)
        keys = np.sort(term << 32 | self._sentence_of_span[side][within])
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return ids, np.searchsorted(keys, np.arange(len(ids) + 1) << 32), keys & 0xFFFFFFFF

    def _qualities(self, chosen: Ints) -> dict[Count, Floats | Ints | int]:
        sentence, places, kinds = self._sentence[chosen], [], []
        for side, (terms, spans) in enumerate(zip(self._terms, self._spans, strict=True)):
            span, start = self._sightings[side][chosen], terms.offsets[sentence]
            places.append((spans.first[span] - start + 0.5) / (terms.offsets[sentence + 1] - start))
            kinds.append(spans.kind[span])
        return {
            Count.WEIGHT: 1,
            Count.PAIR_CONFIDENCE: self._confidence[sentence],
            Count.COVERAGE: self._coverage[sentence],
            Count.DISPLACEMENT: np.abs(places[0] - places[1]),
            Count.SAME_TAG: _TAG_GROUP[kinds[0]] == _TAG_GROUP[kinds[1]],
            Count.NAME: sum(kind == len(Shape) + Tag.PROPN for kind in kinds) / 2,
            Count.EXCLUSIVE: self._sightings.exclusive[chosen],
            Count.PIECE: self._sightings.piece[chosen],
        }

    def _examples(self, chosen: Ints, extent: Extent) -> Records:
        sentence, offsets = self._sentence[chosen], self._terms[0].offsets
        spans = [(spans, self._sightings[side][chosen]) for side, spans in enumerate(self._spans)]
        examples = np.zeros(len(chosen), EXAMPLE)
        examples["sentence"] = sentence - extent.first
        examples["spans"] = self._characters([(side.first[span], side.last[span]) for side, span in spans])
        fit = 1 / (
            1 + np.abs(np.log((offsets[sentence + 1] - offsets[sentence]) / _IDEAL_EXAMPLE_TOKENS)) / 2
        )
        trust = self._sightings.posterior[chosen] * self._coverage[sentence] * self._confidence[sentence]
        examples["quality"] = 2 + 250 * trust * fit
        return examples

    def firm_links(self, extent: Extent) -> Records:
        offsets = self._terms[0].offsets[extent.first : extent.last + 1]
        chosen = np.arange(*np.searchsorted(self._links.source, offsets[[0, -1]]))
        source, target, posterior = (
            column[chosen[self._links.posterior[chosen] >= FIRM]] for column in self._links
        )
        links = np.zeros(len(source), LINK)
        links["sentence"] = np.searchsorted(offsets, source, "right") - 1
        links["spans"] = self._characters([(source, source), (target, target)])
        links["percent"] = posterior * 100
        return links

    def _characters(self, ranges: list[tuple[Ints, Ints]]) -> Ints:
        columns = []
        for terms, (first, last) in zip(self._terms, ranges, strict=True):
            columns += [terms.analysis.tokens.start[first], terms.analysis.tokens.end[last]]
        return np.stack(columns, axis=1)


@kernel
def _count_together(
    source_rows: Ints, source_offsets: Ints, source_sentences: Ints, target_rows: Ints, target_offsets: Ints,
    target_sentences: Ints, together: Ints,
) -> None:  # fmt: skip
    for pair in range(len(together)):
        few = source_sentences[source_offsets[source_rows[pair]] : source_offsets[source_rows[pair] + 1]]
        many = target_sentences[target_offsets[target_rows[pair]] : target_offsets[target_rows[pair] + 1]]
        if len(few) > len(many):
            few, many = many, few
        together[pair] = 0
        for sentence in few:
            together[pair] += many[min(np.searchsorted(many, sentence), len(many) - 1)] == sentence
