"""Which translation each occurrence of a word got, from its links, position and probability (section 4.3)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nebel.evidence import Shape
from nebel.senses.sentences import Sentence

# For each term, the translations that are believed (True) or rejected (False). All in lower case.
Standings = Mapping[str, Mapping[str, bool]]

_LEAST_WORKS = 2  # that must link a translation which is not believed
_LEAST_SHARE = 0.002
_USUAL_SHARE = 0.01
_FIRM = 0.7  # a lower posterior means that only one direction of the aligner saw the link
_SURE = 0.9
OPEN_CLASSES = frozenset(("VERB", "NOUN", "ADJ", "ADV", "X"))
_FARTHEST = 0.35  # between the relative positions of words that no link joins
_LEAST_STEM, _ENDING = 4, 2  # letters


class Link(NamedTuple):
    own: int
    other: int
    posterior: float


class Occurrence(NamedTuple):
    sentence: Sentence
    position: int
    translation: Sentence
    links: list[Link]  # the firm ones of the whole sentence pair
    work: int


class Label(NamedTuple):
    sense: str
    position: int  # in the translation


def standing(sentence: Sentence, position: int, sense: str, standings: Standings) -> bool | None:
    """What the lexicon holds of a sense here. "give up" has its say before "give"."""
    terms = [*(phrase.text for phrase in sentence.verbal_phrases(position)), sentence.lemmas[position]]
    return next((standings[term][sense] for term in terms if sense in standings.get(term, ())), None)


def label(occurrences: Sequence[Occurrence], standings: Standings) -> list[Label | None]:
    """Label the occurrences of one word. None stands for a free translation, or one in doubt.

    The senses are the word's beliefs and those of its phrasal verbs. An open-class word also has the words
    of its class that it is linked to surely, or in several works. A rejected translation is never one.
    """
    first_pass = [_linked(occurrence, standings, {}) for occurrence in occurrences]
    probability = _probabilities(occurrences, first_pass)
    usual = [sense for sense in probability if probability[sense] >= _USUAL_SHARE and " " not in sense]
    stems = {sense[:-_ENDING]: sense for sense in reversed(usual) if len(sense) >= _LEAST_STEM + _ENDING}
    labels = []
    for occurrence, options in zip(occurrences, first_pass, strict=True):
        if stems and not any(option.believed for option in options):
            options = _linked(occurrence, standings, stems)
        labels.append(
            _best_linked(occurrence, options, probability)
            or _of_phrase(occurrence, standings)
            or _best_unlinked(occurrence, probability, standings)
        )
    return labels


class _Option(NamedTuple):
    sense: str
    position: int
    posterior: float
    believed: bool


def _probabilities(occurrences: Sequence[Occurrence], linked: list[list[_Option]]) -> dict[str, float]:
    """The translation probability of each well attested sense, likeliest first."""
    works = defaultdict(set)
    counts: Counter[str] = Counter()
    for occurrence, options in zip(occurrences, linked, strict=True):
        for option in options:
            works[option.sense].add(occurrence.work)
            counts[option.sense] += 1
    total = counts.total()
    return {
        sense: count / total
        for sense, count in counts.most_common()
        if len(works[sense]) >= _LEAST_WORKS and count >= _LEAST_SHARE * total
    }


def _linked(occurrence: Occurrence, standings: Standings, stems: dict[str, str]) -> list[_Option]:
    options = []
    for own, other, posterior in occurrence.links:
        if own == occurrence.position:
            verb = _main_verb(occurrence, other)
            if option := _option(occurrence, verb, posterior if verb == other else 0, standings, stems):
                options.append(option)
    return options


def _main_verb(occurrence: Occurrence, other: int) -> int:
    """Links are drawn to auxiliaries: in "coming in" and "vou entrar", the translation is "entrar"."""
    sentence, position, translation = occurrence[:3]
    if sentence.tags[position] != "VERB" or _word_class(translation, other) != "VERB":
        return other
    if translation.tags[other + 1 : other + 2] != ["VERB"] or other + 1 in _claimed(occurrence):
        return other
    governs_verb = not {"VERB", "AUX"}.isdisjoint(sentence.tags[position + 1 : position + 4])
    return other if governs_verb else other + 1


def _claimed(occurrence: Occurrence) -> set[int]:
    """The tokens of the translation that other words of this class are linked to.

    An auxiliary can claim only an auxiliary: "tenho" in "I've got two" is free for "got".
    """
    sentence, position, translation, links, _ = occurrence
    tags = sentence.tags
    return {
        other
        for own, other, _ in links
        if own != position and (tags[own] == tags[position] or tags[own] == translation.tags[other] == "AUX")
    }


def _option(
    occurrence: Occurrence, other: int, posterior: float, standings: Standings, stems: dict[str, str]
) -> _Option | None:
    """The sense that a token of the translation stands for: its lemma, or a believed phrase around it."""
    sentence, position, translation = occurrence[:3]
    if not translation.is_word[other]:
        return None
    lemma = translation.lemmas[other]
    held = standing(sentence, position, lemma, standings)
    if held:
        return _Option(lemma, other, posterior, True)
    for first, last, text, shape in translation.phrases:
        around = first <= other <= last and shape != Shape.FORMULA
        if around and standings.get(sentence.lemmas[position], {}).get(text):
            return _Option(text, other, posterior, True)
    if held is False or sentence.tags[position] not in OPEN_CLASSES:
        return None
    if _word_class(sentence, position) == _word_class(translation, other):
        return _Option(lemma, other, posterior, False)
    # A mistagged verb keeps its form as its lemma: "Pergunte" is still "perguntar".
    sense = next((stems[stem] for stem in (lemma[:-1], lemma[:-2]) if stem in stems), None)
    if sense and sentence.tags[position] == "VERB" and standing(sentence, position, sense, standings):
        return _Option(sense, other, posterior, True)
    return None


def _word_class(sentence: Sentence, position: int) -> str:
    return "VERB" if sentence.tags[position] == "AUX" else sentence.tags[position]


def _best_linked(
    occurrence: Occurrence, options: list[_Option], probability: dict[str, float]
) -> Label | None:
    sentence, position = occurrence[:2]

    def is_fit(option: _Option) -> bool:
        if option.believed:
            return True
        if option.sense not in probability:
            return option.posterior >= _SURE
        # A verb shares its link with its particle.
        likely = probability[option.sense] >= _USUAL_SHARE or bool(sentence.verbal_phrases(position))
        return option.posterior >= _FIRM or (likely and option.position not in _claimed(occurrence))

    weighed = [
        (o.posterior + probability.get(o.sense, 0) / 4, o.sense, o.position) for o in options if is_fit(o)
    ]
    return Label(*max(weighed)[1:]) if weighed else None


def _of_phrase(occurrence: Occurrence, standings: Standings) -> Label | None:
    """In "get married" and "casar", the link goes to "married". The phrase's belief covers its verb."""
    sentence, position, translation, links, _ = occurrence
    for first, last, text, _ in sentence.verbal_phrases(position):
        for own, other, _ in links:
            lemma = translation.lemmas[other]
            if (
                first < own <= last
                and translation.tags[other] == "VERB"
                and standings.get(text, {}).get(lemma)
            ):
                return Label(lemma, other)
    return None


def _best_unlinked(
    occurrence: Occurrence, probability: dict[str, float], standings: Standings
) -> Label | None:
    """A usual, believed sense that stands near, and that no other word has claimed."""
    sentence, position, translation = occurrence[:3]
    if sentence.tags[position] not in OPEN_CLASSES:
        return None
    place, weighed = (position + 0.5) / len(sentence.lemmas), []
    for other, lemma in enumerate(translation.lemmas):
        if probability.get(lemma, 0) < _USUAL_SHARE or not standing(sentence, position, lemma, standings):
            continue
        distance = abs((other + 0.5) / len(translation.lemmas) - place)
        if (
            distance <= _FARTHEST
            and other not in _claimed(occurrence)
            and _main_verb(occurrence, other) == other
        ):
            weighed.append((probability[lemma] - distance, lemma, other))
    return Label(*max(weighed)[1:]) if weighed else None
