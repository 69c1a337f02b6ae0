"""Extractive summaries that stay readable: section 5 of Vieira, Gonçalves and Souza."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nebel.discourse.mentions import Mention
from nebel.discourse.results import Extract, Replacement
from nebel.discourse.stages import Reading
from nebel.discourse.wordlists import Wordlists
from nebel.discourse.words import Sentence
from nebel.text.tags import Tag

_CONTENT = (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ)
_LEAD_BONUS = 0.5
_SHORT_SENTENCE = 8


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def summarise(reading: Reading, chains: Sequence[Sequence[Mention]], size: int) -> list[Extract]:
    """The best `size` sentences, in the text's order."""
    return spell_out(reading, chains, set(_rank(reading.sentences, chains)[:size]))


def spell_out(reading: Reading, chains: Sequence[Sequence[Mention]], chosen: set[int]) -> list[Extract]:
    """The chosen sentences. A mention that lost its antecedents gives way to its chain's fullest."""
    dangling: defaultdict[int, list[tuple[Mention, Mention]]] = defaultdict(list)
    for chain in chains:
        kept = [mention for mention in chain if mention.sentence in chosen]
        if kept and kept[0] is not chain[0]:
            fullest = max(chain, key=_fullness)
            if _needs(kept[0], fullest) and fullest.sentence != kept[0].sentence:
                dangling[kept[0].sentence].append((kept[0], fullest))
    return [_rewrite(place, dangling[place], reading) for place in sorted(chosen)]


def _rank(sentences: Sequence[Sentence], chains: Sequence[Sequence[Mention]]) -> list[int]:
    """By how often the text returns to a sentence's words and referents. A repeated sentence counts once."""
    topics: list[set[object]] = [
        {w.lemma for w in sentence.words if w.tag in _CONTENT} for sentence in sentences
    ]
    for number, chain in enumerate(chains):
        for mention in chain:
            topics[mention.sentence].add(number)
    uses = Counter(topic for own in topics for topic in own)

    def score(place: int) -> float:
        weight = math.fsum(math.log(uses[topic]) for topic in topics[place])
        length = math.sqrt(max(len(topics[place]), _SHORT_SENTENCE))
        return weight / length * (1 + _LEAD_BONUS / (1 + place))

    distinct = {sentences[place].text: place for place in reversed(range(len(sentences)))}
    return sorted(distinct.values(), key=lambda place: (-score(place), place))


def _fullness(mention: Mention) -> tuple[int, bool, int]:
    return len(mention.name), mention.form != "pronoun", len(mention.modifiers)


def _needs(mention: Mention, fullest: Mention) -> bool:
    """Only what points back is replaced, and a phrase that says something of its own is left alone."""
    if fullest.form == "pronoun" or mention.modifiers or mention.head.dependent("appos", "acl:relcl", "cop"):
        return False
    if mention.form == "name":
        return set(mention.name) < set(fullest.name) and mention.head.label != "appos"
    if mention.form == "pronoun":
        return fullest.number in (mention.number, "")
    return mention.form != "other" and mention.fits(fullest) and _fullness(fullest) > _fullness(mention)


def _rewrite(place: int, pairs: list[tuple[Mention, Mention]], reading: Reading) -> Extract:
    sentence = reading.sentences[place]
    text, replacements, untouched = sentence.text, [], len(sentence.text)
    for mention, fullest in sorted(pairs, key=lambda pair: -pair[0].start):
        words = _phrase(fullest, reading.sentences[fullest.sentence])
        edit = next(_edits(mention, words, sentence, reading.lists), None)
        if edit and edit.end <= untouched:
            old = text[edit.start : edit.end]
            new = edit.text[0].upper() + edit.text[1:] if old[0].isupper() and not edit.start else edit.text
            replacements.append(Replacement(old, new))
            text, untouched = text[: edit.start] + new + text[edit.end :], edit.start
    return Extract(place, text, replacements[::-1])


def _phrase(mention: Mention, sentence: Sentence) -> str:
    """With the apposition that introduces it, and without the capital that opened its sentence."""
    start, end = mention.start, mention.end
    title = mention.head.head
    if mention.name and title and title.index == start - 1 and title.tag == Tag.NOUN:  # "o biólogo Ari Luz"
        start = min(word.index for word in (title, *title.dependents("det")))
    text = sentence.quote(start, end).replace("_", " ")
    return text if mention.name and start == mention.core.start else text[0].lower() + text[1:]


def _edits(mention: Mention, phrase: str, sentence: Sentence, lists: Wordlists) -> Iterator[_Edit]:
    """How to put the phrase in the mention's place, if grammar allows."""
    words, bounds = sentence.words, sentence.bounds
    first, last = sentence.token_range(mention.start, mention.end)
    start, end = bounds[first][0], bounds[last - 1][1]
    pronoun, verb = mention.head, mention.head.head
    if mention.form == "pronoun" and lists.is_a("clitics", pronoun.lower):
        # A noun goes after the verb: "a vendeu" and "vendeu-a" become "vendeu a Vivo".
        if verb and abs(verb.index - pronoun.index) == 1 and not lists.is_a("datives", pronoun.lower):
            clipped = verb.index < pronoun.index and pronoun.lower.startswith("l")
            if not clipped or verb.lower[-1] in "áêiíô":
                form = verb.lemma if clipped else verb.form
                (start, _), (_, end) = sorted((bounds[verb.token], bounds[pronoun.token]))
                if not sentence.text.startswith("-", end):
                    yield _Edit(start, end, f"{form} {phrase}")
        return
    before = words[mention.start - 1] if mention.start else None
    if before and before.tag == Tag.ADP:
        article, _, rest = phrase.partition(" ")
        joined = next(
            (whole for whole, parts in lists.contractions.items() if parts == [before.lower, article]), None
        )
        phrase = (
            f"{joined} {rest}" if joined and lists.is_a("definite", article) else f"{before.lower} {phrase}"
        )
        start = bounds[before.token][0]
        phrase = phrase[0].upper() + phrase[1:] if sentence.text[start].isupper() else phrase
    yield _Edit(start, end, phrase)
