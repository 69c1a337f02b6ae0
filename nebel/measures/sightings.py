"""The places where a word or phrase is linked to another: pairs of terms consistent with the word links."""

from typing import NamedTuple

import numpy as np

from nebel.align.words.corpus import MAX_TOKENS, Links
from nebel.arrays import Bools, Floats, Ints, kernel, run_of_each
from nebel.evidence import Shape
from nebel.measures.phrase_patterns import MAX_PHRASE_TOKENS
from nebel.measures.terms import Terms
from nebel.text.tags import Tag

FIRM = 0.4  # the posterior from which a link binds phrases
_PHRASES_PER_LINK = 4  # room for sightings; real text needs under one
_NOMINAL, _FORMULA, _BLOCK = int(Shape.NOMINAL), int(Shape.FORMULA), int(Shape.BLOCK)


class Spans(NamedTuple):
    """One side's words and phrases in a single list, in order of first token."""

    offsets: Ints  # per sentence
    id: Ints
    first: Ints
    last: Ints
    kind: Ints  # a phrase's shape, or len(Shape) plus a word's tag
    tokens: Ints  # a bit for each position that the term includes
    head: Ints
    phrase: Ints  # the index among the phrases, or -1
    of_token: Ints  # per token: its word's span, or -1


class Sightings(NamedTuple):
    source: Ints  # spans
    target: Ints
    posterior: Floats
    exclusive: Floats
    piece: Floats
    parts: Ints  # a phrase's two strongest links between content words, or -1


def spans_of(terms: Terms) -> Spans:
    words, phrases = np.flatnonzero(terms.is_word).astype(np.int32), terms.phrases
    first = np.concatenate([words, phrases.first])
    order = np.argsort(first, kind="stable")
    included = (phrases.pieces >= 0).view(np.uint8) @ (1 << np.arange(MAX_PHRASE_TOKENS, dtype=np.uint8))
    columns = [
        (terms.lemma_ids[terms.analysis.lemma[words]], phrases.id),
        (words, phrases.first),
        (words, phrases.last),
        (terms.analysis.tag[words] + np.uint8(len(Shape)), phrases.shape),
        (np.ones(len(words), np.uint8), included),
        (np.zeros(len(words), np.int8), phrases.head),
        (np.full(len(words), -1, np.int32), np.arange(len(phrases.id), dtype=np.int32)),
    ]
    of_token = np.full(len(terms.is_word), -1, np.int32)
    of_token[words] = np.flatnonzero(order < len(words))
    merged = [np.concatenate(column)[order] for column in columns]
    return Spans(np.searchsorted(merged[1], terms.offsets), *merged, of_token)  # type: ignore[call-arg]


def _compatible_kinds() -> Bools:
    """Which kinds of span can translate each other. Two single words are paired from the links alone."""
    nouns, verbs = (Tag.NOUN, Tag.PRON, Tag.ADV, Tag.X), (Tag.VERB, Tag.X)
    adverbs = (Tag.ADV, Tag.ADJ, Tag.INTJ, Tag.ADP, Tag.SCONJ, Tag.CCONJ, Tag.X)
    table = np.zeros((len(Shape) + len(Tag),) * 2, bool)
    for shape, shapes, tags in (
        (Shape.NOMINAL, [Shape.NOMINAL], nouns),
        (Shape.VERBAL, [Shape.VERBAL], verbs),
        (Shape.ADVERBIAL, [Shape.ADVERBIAL, Shape.NOMINAL], adverbs),
        (Shape.FORMULA, [Shape.FORMULA], ()),
        (Shape.BLOCK, [Shape.NOMINAL], nouns),
    ):
        table[shape, [*shapes, *(len(Shape) + tag for tag in tags)]] = True
    return table | table.T


_COMPATIBLE = _compatible_kinds()


def sight(source: Terms, target: Terms, spans: tuple[Spans, Spans], links: Links) -> Sightings:
    """Words first, then phrases; each in order of sentence."""
    pairs, qualities, piece = _phrases(source, target, spans, links, words_only=False)
    # A word and a phrase are paired from the word's side, so that a language pair reads alike both ways.
    order = np.argsort(links.target, kind="stable").astype(np.int32)
    turned = Links(links.target[order], links.source[order], links.posterior[order])
    more_pairs, more_qualities, more_piece = _phrases(target, source, spans[::-1], turned, words_only=True)
    more_pairs[:, :2] = more_pairs[:, 1::-1]
    more_pairs[:, 2:] = np.where(more_pairs[:, 2:] < 0, -1, order[more_pairs[:, 2:]])
    piece[order] = np.maximum(piece[order], more_piece)
    merged = np.argsort(np.append(pairs[:, 0], more_pairs[:, 0]), kind="stable")
    pairs, qualities = np.vstack([pairs, more_pairs])[merged], np.vstack([qualities, more_qualities])[merged]
    shares = [links.posterior / np.bincount(tokens, links.posterior)[tokens] for tokens in links[:2]]
    left, right = spans[0].of_token[links.source], spans[1].of_token[links.target]
    words = np.flatnonzero((left >= 0) & (right >= 0))
    word_columns = (
        left[words], right[words], links.posterior[words], (shares[0] * shares[1])[words].astype(np.float32),
        piece[words], np.full((len(words), 2), -1, np.int32),
    )  # fmt: skip
    phrase_columns = (*pairs[:, :2].T, *qualities.T, pairs[:, 2:])
    return Sightings(*map(np.concatenate, zip(word_columns, phrase_columns, strict=True)))


def _phrases(
    source: Terms, target: Terms, spans: tuple[Spans, Spans], links: Links, *, words_only: bool
) -> tuple[Ints, Floats, Floats]:
    room = len(links.source) * _PHRASES_PER_LINK
    pairs, qualities = np.empty((room, 4), np.int32), np.empty((room, 3), np.float32)
    piece = np.zeros(len(links.source), np.float32)
    size = _pair_phrases(
        np.searchsorted(links.source, source.offsets), *links, source.offsets, target.offsets,
        source.is_content, target.is_content,
        *(column for side in spans for column in (side.offsets, *side[2:7])),
        _COMPATIBLE, words_only, pairs, qualities, piece,
    )  # fmt: skip
    return pairs[:size], qualities[:size], piece


def coverage(source: Terms, target: Terms, links: Links) -> Floats:
    """Per sentence pair, the share of content words with a link. Loose translations score low."""
    linked, total = np.full(1, 0.5), np.ones(1)
    for terms, tokens in ((source, links.source), (target, links.target)):
        sentence, size = run_of_each(terms.offsets), len(terms.offsets) - 1
        mass = np.minimum(np.bincount(tokens, links.posterior, len(sentence)), 1)
        linked = linked + np.bincount(sentence, mass * terms.is_content, size)
        total = total + np.bincount(sentence, terms.is_content, size)
    return np.asarray(linked / total, np.float32)


@kernel
def _pair_phrases(
    link_offsets: Ints, link_source: Ints, link_target: Ints, posterior: Floats, source_offsets: Ints,
    target_offsets: Ints, source_content: Bools, target_content: Bools,
    source_spans: Ints, source_first: Ints, source_last: Ints, source_kind: Ints,
    source_tokens: Ints, source_head: Ints,
    target_spans: Ints, target_first: Ints, target_last: Ints, target_kind: Ints,
    target_tokens: Ints, target_head: Ints,
    compatible: Bools, words_only: bool, pairs: Ints, qualities: Floats, piece: Floats,
) -> int:  # fmt: skip
    """A pair of spans is consistent when a firm link joins them and none leaves either.

    The target of each is a phrase. With `words_only`, its source is a word.
    """
    firm = np.empty((2, MAX_TOKENS), np.int32)
    starts = np.empty((2, MAX_TOKENS + 1), np.int64)
    inside = np.empty(2 * MAX_TOKENS, np.int64)
    size = 0
    for sentence in range(len(link_offsets) - 1):
        if link_offsets[sentence] == link_offsets[sentence + 1]:
            continue
        left, right = source_offsets[sentence], target_offsets[sentence]
        link, span = link_offsets[sentence], target_spans[sentence]
        for i in range(source_offsets[sentence + 1] - left + 1):
            while link < link_offsets[sentence + 1] and link_source[link] < left + i:
                link += 1
            starts[0, i] = link
        for j in range(target_offsets[sentence + 1] - right + 1):
            while span < target_spans[sentence + 1] and target_first[span] < right + j:
                span += 1
            starts[1, j] = span
        for j in range(MAX_TOKENS):
            firm[0, j] = firm[1, j] = 0
        for link in range(link_offsets[sentence], link_offsets[sentence + 1]):
            if posterior[link] >= FIRM:
                firm[0, link_source[link] - left] += 1
                firm[1, link_target[link] - right] += 1

        for one in range(source_spans[sentence], source_spans[sentence + 1]):
            if words_only and source_tokens[one] != 1:
                continue
            first, held, mass = source_first[one], 0, 0.0
            lowest = lowest_content = MAX_TOKENS
            for link in range(starts[0, first - left], starts[0, source_last[one] + 1 - left]):
                if posterior[link] >= FIRM and source_tokens[one] >> (link_source[link] - first) & 1:
                    inside[held] = link
                    held += 1
                    lowest = min(lowest, link_target[link] - right)
                    if target_content[link_target[link]]:
                        lowest_content = min(lowest_content, link_target[link] - right)
                    mass += posterior[link]
            if not held:
                continue
            # A word may also be linked to the article or preposition that comes with its translation.
            lone_word = source_tokens[one] == 1 and source_kind[one] != _FORMULA and source_content[first]
            if lone_word := lone_word and lowest_content < MAX_TOKENS:
                lowest = lowest_content
            for other in range(starts[1, max(lowest - MAX_PHRASE_TOKENS + 1, 0)], starts[1, lowest + 1]):
                start = target_first[other]
                if not compatible[source_kind[one], target_kind[other]] or size == len(pairs):
                    continue
                if target_tokens[other] == 1:
                    continue
                arriving, excused, best, second = 0, 0, -1, -1
                for link in inside[:held]:
                    if (
                        lone_word
                        and not target_content[link_target[link]]
                        and link_target[link] not in (start, target_last[other])
                    ):
                        excused += 1
                        continue
                    if (
                        link_target[link] > target_last[other]
                        or not target_tokens[other] >> (link_target[link] - start) & 1
                    ):
                        break
                    arriving += 1
                    if source_content[link_source[link]] or target_content[link_target[link]]:
                        if best < 0 or posterior[link] > posterior[best]:
                            best, second = link, best
                        elif second < 0 or posterior[link] > posterior[second]:
                            second = link
                if arriving + excused < held or best < 0:
                    continue
                words, linked, imbalance = 0, 0, 0
                for place in range(MAX_PHRASE_TOKENS):
                    if source_tokens[one] >> place & 1:
                        words += 1
                        linked += firm[0, first + place - left] > 0
                        imbalance += source_content[first + place]
                    if target_tokens[other] >> place & 1:
                        words += 1
                        linked += firm[1, start + place - right] > 0
                        imbalance -= target_content[start + place]
                        # The "de" of "fim de semana" attracts links from whatever stands before "weekend".
                        if (
                            target_content[start + place]
                            or not lone_word
                            or start + place in (start, target_last[other])
                        ):
                            arriving -= firm[1, start + place - right]
                if arriving or (linked < words and _BLOCK in (source_kind[one], target_kind[other])):
                    continue
                pairs[size, 0], pairs[size, 1], pairs[size, 2], pairs[size, 3] = one, other, best, second
                qualities[size, 0], qualities[size, 1] = mass / held, linked / words
                qualities[size, 2] = imbalance != 0
                size += 1
                for link in inside[:held]:
                    if min(source_tokens[one], target_tokens[other]) == 1:
                        piece[link] = max(
                            piece[link], imbalance != 0 or _NOMINAL in (source_kind[one], target_kind[other])
                        )
                    elif (
                        source_kind[one] == target_kind[other] == _NOMINAL
                        and min(source_head[one], target_head[other]) >= 0
                    ):
                        # A head linked to a modifier: "attack" and "cardíaco".
                        heads = (
                            link_source[link] - first == source_head[one],
                            link_target[link] - start == target_head[other],
                        )
                        piece[link] = max(piece[link], heads[0] != heads[1])
    return size
