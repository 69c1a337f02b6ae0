"""The twelve knowledge sources (section 5.3.2), as facts about one occurrence of a word.

A fact is a literal without its sentence: `has_rel object key`. Two literals that share a variable are
joined by a tab, with `?` for the variable: `has_rel object ?<tab>is_a ? artifact`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from nebel.senses.sentences import Sentence, Tree
from nebel.senses.wordnet import WordNet

VARIABLE, JOINT, NIL = "?", "\t", "nil"
GAP = "_"  # in a partial translation, stands for words that are not yet translated

CONTENT_TAGS = frozenset(("NOUN", "VERB", "ADJ", "ADV", "PROPN", "X"))
_WINDOW = 5
_NEAREST = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "ADJ": "adjective", "ADP": "preposition"}
_ROLES = {"nsubj": "subject", "obj": "object", "nsubj:pass": "object", "iobj": "recipient"}
_UNINFORMATIVE = frozenset(("punct", "parataxis", "discourse", "cc"))
_PAIRED = frozenset(("nsubj", "obj", "amod", "advmod", "compound"))
_SIDES = (("left", -1), ("right", 1))
_NGRAMS = ((-2, -1), (-1, 1), (1, 2), (-3, -1), (-2, 1), (-1, 2), (1, 3))
_TAG_NGRAMS = ((-2, -1), (-1, 1), (1, 2), (1, 3))


class Context(NamedTuple):
    """An occurrence of a word, with any sentences around its own."""

    sentence: Sentence
    position: int
    surroundings: Sequence[Sentence] = ()


def source_facts(context: Context, wordnet: WordNet | None, *, with_tree: bool = True) -> list[str]:
    """Sources 1 to 10. Those that need a tree, or WordNet, are silent without it."""
    sentence, position, _ = context
    facts = [
        *_bag(context),
        *_bigrams(sentence, position),
        *_tags(sentence, position),
        *_narrow_context(sentence, position),
        *_collocations(sentence, position, wordnet),
        *(f"has_expression {phrase.text.replace(' ', '_')}" for phrase in sentence.verbal_phrases(position)),
    ]
    if with_tree and sentence.tree:
        facts += _relations(sentence, sentence.tree, position, wordnet)
        facts += _related_pairs(sentence, sentence.tree, position)
    if wordnet:
        facts += _overlap(context, wordnet)
    return list(dict.fromkeys(facts))


def words_of(senses: Iterable[str]) -> set[str]:
    return {word for sense in senses for word in sense.split()}


def target_facts(translation: Sentence, position: int, hidden: Collection[str]) -> list[str]:
    """Sources 11 and 12: the words around `position`, where the answer belongs.

    `hidden` has the words of every sense: if only the answer were left out, its absence would betray it.
    """
    facts = []
    for side, step in _SIDES:
        words = [
            translation.forms[place]
            for place in _outward(translation, position, step)
            if translation.forms[place].strip(GAP)
            and translation.lemmas[place] not in hidden
            and translation.forms[place] not in hidden
        ][:_WINDOW]
        facts += [f"has_bag_trns {word}" for word in words]
        facts += [f"has_narrow_trns {side}_{rank} {word}" for rank, word in enumerate(words, 1)]
    return list(dict.fromkeys(facts))


def _outward(sentence: Sentence, position: int, step: int) -> range:
    return range(position + step, len(sentence.forms) if step > 0 else -1, step)


def _linked(literal: str, *properties: str) -> list[str]:
    return [f"{literal} ?\t{known}" for known in properties]


def _about(sentence: Sentence, token: int, wordnet: WordNet | None) -> list[str]:
    """What is known of the word that a variable stands for."""
    lemma, tag = sentence.lemmas[token], sentence.tags[token]
    return [
        f"has_tag ? {tag}",
        *(f"is_a ? {kind}" for kind in (wordnet.classes(lemma, tag) if wordnet else ())),
    ]


def _bag(context: Context) -> list[str]:
    near = (f"has_bag {lemma}" for run in _around(*context[:2]) for lemma in run)
    return [*near, *(f"has_topic {lemma}" for lemma in topic_words(context))]


def _around(sentence: Sentence, position: int) -> tuple[list[str], list[str]]:
    lemmas = sentence.lemmas
    return lemmas[max(position - _WINDOW, 0) : position], lemmas[position + 1 : position + 1 + _WINDOW]


def topic_words(context: Context) -> list[str]:
    """The other content words of the whole passage."""
    own = context.sentence.lemmas[context.position]
    return [
        lemma
        for sentence in (context.sentence, *context.surroundings)
        for lemma, tag in zip(sentence.lemmas, sentence.tags, strict=True)
        if tag in CONTENT_TAGS and lemma != own
    ]


def _bigrams(sentence: Sentence, position: int) -> list[str]:
    return [
        f"has_bigram {first} {second}"
        for run in _around(sentence, position)
        for first, second in pairwise(run)
    ]


def _padded(values: list[str], position: int) -> list[str]:
    """The values within the window, so that index `_WINDOW + n` is n places from the word."""
    start, end = position - _WINDOW, position + _WINDOW + 1
    return [NIL] * -start + values[max(start, 0) : end] + [NIL] * (end - len(values))


def _place(distance: int) -> str:
    return f"left_{-distance}" if distance < 0 else f"right_{distance}" if distance else "self"


_PLACES = [_place(distance) for distance in range(-_WINDOW, _WINDOW + 1)]


def _runs(predicate: str, values: list[str], spans: Sequence[tuple[int, int]]) -> Iterator[str]:
    values = [*values[:_WINDOW], "*", *values[_WINDOW + 1 :]]
    for first, last in spans:
        yield f"{predicate} {'_'.join(values[_WINDOW + min(first, 0) : _WINDOW + max(last, 0) + 1])}"


def _tags(sentence: Sentence, position: int) -> list[str]:
    tags = _padded(sentence.tags, position)
    single = [f"has_pos {place} {tag}" for place, tag in zip(_PLACES, tags, strict=True)]
    return [*single, *_runs("has_pos pattern", tags, _TAG_NGRAMS)]


def _narrow_context(sentence: Sentence, position: int) -> Iterator[str]:
    for side, step in _SIDES:
        words = [
            token for token in _outward(sentence, position, step) if sentence.tags[token] in CONTENT_TAGS
        ]
        for rank, token in enumerate(words[:_WINDOW], 1):
            yield f"has_narrow {side}_{rank} {sentence.lemmas[token]}"


def _collocations(sentence: Sentence, position: int, wordnet: WordNet | None) -> Iterator[str]:
    forms = _padded(sentence.forms, position)
    for place in range(_WINDOW - 2, _WINDOW + 3):
        yield f"has_collocation {_PLACES[place]} {forms[place]}"
    yield from _runs("has_collocation pattern", _padded(sentence.lemmas, position), _NGRAMS)
    # What follows the object often decides: "ask her if", "ask her to".
    if sentence.tags[position + 1 : position + 2] in (["PRON"], ["PROPN"]):
        yield f"has_collocation after_pronoun {forms[_WINDOW + 2]}"
    for side, step in _SIDES:
        nearest: dict[str, int] = {}
        for token in _outward(sentence, position, step)[: 2 * _WINDOW]:
            if kind := _NEAREST.get(sentence.tags[token]):
                nearest.setdefault(kind, token)
        for kind, token in nearest.items():
            yield f"has_collocation {kind}_{side} {sentence.lemmas[token]}"
            if kind == "noun":
                yield from _linked(f"has_collocation noun_{side}", *_about(sentence, token, wordnet))


def _relations(sentence: Sentence, tree: Tree, position: int, wordnet: WordNet | None) -> Iterator[str]:
    """The word's head and dependents (source 6), and the classes that these belong to (source 9)."""
    heads, relations = tree
    lemmas = sentence.lemmas
    related = [
        (_ROLES.get(relations[token], relations[token]), token)
        for token, head in enumerate(heads)
        if head == position != token and relations[token] not in _UNINFORMATIVE
    ]
    roles = dict(related)
    yield f"has_rel frame {'_'.join(sorted(roles.keys() - {'aux', 'advmod', 'mark', 'conj'})) or NIL}"
    if heads[position] != position:
        related.append((f"{_ROLES.get(relations[position], relations[position])}_of", heads[position]))
    for role, token in related:
        yield f"has_rel {role} {lemmas[token]}"
        modifiers = [
            f"has_related_pair ? {lemmas[other]}"
            for other, head in enumerate(heads)
            if head == token and other not in (token, position) and relations[other] != "punct"
        ]
        yield from _linked(f"has_rel {role}", *_about(sentence, token, wordnet), *modifiers)
    if sentence.tags[position] == "VERB":
        yield from (f"has_rel {role} {NIL}" for role in ("subject", "object") if role not in roles)
        if wordnet:
            arguments = [roles.get("subject"), roles.get("object")]
            yield "satisfy_restriction " + " ".join(_category(sentence, a, wordnet) for a in arguments)


def _category(sentence: Sentence, token: int | None, wordnet: WordNet) -> str:
    if token is None:
        return NIL
    return next(iter(wordnet.classes(sentence.lemmas[token], sentence.tags[token])), "entity")


def _related_pairs(sentence: Sentence, tree: Tree, position: int) -> list[str]:
    return [
        f"has_related_pair {sentence.lemmas[head]} {sentence.lemmas[token]}"
        for token, (head, relation) in enumerate(zip(*tree, strict=True))
        if relation in _PAIRED and position not in (token, head)
    ]


def _overlap(context: Context, wordnet: WordNet) -> list[str]:
    """The meaning whose gloss shares most with the context (simplified Lesk). Training ties it to senses."""
    sentence, position, _ = context
    lemma = sentence.lemmas[position]
    words = set(topic_words(Context(sentence, position)))
    meanings = wordnet.synsets(lemma, sentence.tags[position])
    shares = [len(words & meaning.gloss) / (len(meaning.gloss) + len(words)) for meaning in meanings]
    return [f"has_overlapping {lemma}_{shares.index(max(shares)) + 1}"] if any(shares) else []
