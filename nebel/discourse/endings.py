"""Where a mention's span ends: at its noun, after a prepositional phrase, or after an apposition.

The tree alone does not say whether "de ferro" is part of what "a estrada" names, so a linear model
scores each place where the phrase could end. tools/train_coreference.py fits it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from nebel.discourse.linear import LinearModel
from nebel.discourse.mentions import CONTENT_TAGS, Mention
from nebel.discourse.words import Sentence, Word
from nebel.text.tags import Tag

_REACH = 20  # words after the base phrase
_FUNCTION_TAGS = (Tag.ADP, Tag.PUNCT, Tag.CCONJ, Tag.SCONJ, Tag.PRON)
_BRACKETS = {"(": 1, ")": -1}
_NOTHING = "|"
_USUAL_SURENESS = 0.7
_LEAST_SURENESS = 0.5


class Ending(NamedTuple):
    end: int
    sureness: float


def choose_endings(
    sentences: Sequence[Sentence], mentions: Sequence[Mention], model: LinearModel | None
) -> dict[Mention, Ending]:
    """Without a model, a span stops before its prepositional phrases."""
    if model is None:
        return {mention: Ending(mention.base_end, _USUAL_SURENESS) for mention in mentions}
    endings = {}
    for mention, options in possible_endings(sentences, mentions):
        odds = model.probabilities(list(options.values()))[:, 1]
        endings[mention] = Ending(list(options)[odds.argmax()], float(odds.max()))
    return endings


def with_sure_spans(
    chains: Sequence[Sequence[Mention]], endings: Mapping[Mention, Ending]
) -> list[list[Mention]]:
    """The chains as they are shown: a span that is probably wrong is left out, and what it linked stays."""
    shown = []
    for chain in chains:
        sure = [mention for mention in chain if endings[mention].sureness >= _LEAST_SURENESS]
        # A pronoun needs its antecedent, even with doubtful bounds.
        if sure and sure[0].form == "pronoun" and sure[0] is not chain[0]:
            sure.insert(0, chain[0])
        if len(sure) > 1:
            shown.append(sure)
    return shown


def possible_endings(
    sentences: Sequence[Sentence], mentions: Sequence[Mention]
) -> Iterator[tuple[Mention, dict[int, list[str]]]]:
    """Each mention, with the features of each place where it could end."""
    said: set[str] = set()
    wordings = [_wordings(mention, sentences[mention.sentence].words) for mention in mentions]
    uses = Counter(wording for own in wordings for wording in own.values())
    for mention, own in zip(mentions, wordings, strict=True):
        words = sentences[mention.sentence].words
        below = set(mention.head.subtree())
        # What the text says twice, such as "mal de Alzheimer", is likely one term.
        repeated = max((end for end, wording in own.items() if uses[wording] > 1), default=0)
        yield (
            mention,
            {end: _features(mention, words, below, end, mention.key in said, repeated) for end in own},
        )
        said.add(mention.key)


def _wordings(mention: Mention, words: list[Word]) -> dict[int, str]:
    """The phrase from its noun to each place where it could end."""
    return {
        end: " ".join(word.lemma for word in words[mention.core.start : end]) for end in _ends(mention, words)
    }


def _ends(mention: Mention, words: list[Word]) -> Iterator[int]:
    """Only whole phrases: none ends in a comma or a function word, or leaves a bracket open."""
    yield mention.base_end
    if mention.form == "pronoun":
        return
    depth = 0
    for word in words[mention.core.stop - 1 : mention.base_end + _REACH]:
        depth += _BRACKETS.get(word.form, 0)
        end = word.index + 1
        if depth < 0:
            return
        splits_token = end < len(words) and words[end].token == word.token
        closes = word.tag in CONTENT_TAGS or word.features.get("VerbForm") == "Part" or word.form == ")"
        if closes and not (depth or splits_token or end == mention.base_end):
            yield end


def _features(
    mention: Mention, words: list[Word], below: set[Word], end: int, said: bool, repeated: int
) -> list[str]:
    """`below` is the head's subtree, and `said` whether the text has had this head before.

    `repeated` is the end of its longest wording that the text has twice, or 0.
    """

    def shape(place: int) -> str:
        if not 0 <= place < len(words):
            return _NOTHING
        return words[place].lower if words[place].tag in _FUNCTION_TAGS else words[place].tag.name

    base = mention.base_end
    added = words[base:end]
    link, last, following = shape(base), shape(end - 1), shape(end)
    # The word by which the added ones hang on the phrase, and the first that hangs on something else.
    attached = next((w.label for w in added if w.head and mention.start <= w.head.index < base), "")
    loose = next((w.label for w in added if not (w.head and mention.start <= w.head.index < end)), "")
    features = [
        f"whole {end == mention.end} {end > mention.end}",
        f"whole {end == mention.end} {link} {following}",
        f"last {last} {following}",
        f"next {following}",
        f"next-two {following} {shape(end + 1)}",
        f"next-role {words[end].label if end < len(words) else _NOTHING}",
        f"link {link} {said}",
        f"link-two {link} {shape(base + 1)}",
        f"link-form {link} {mention.form}",
        f"link-role {link} {mention.head.label}",
        f"opening {mention.determiner} {said} {mention.end > base}",
        f"around {shape(mention.start - 1)} {following}",
        f"kind {mention.kind}",
        f"length {min(len(added) // 2, 8)}",
        f"commas {sum(word.form == ',' for word in added)} {following}",
        f"attached {attached}",
        f"loose {loose}",
        f"below {words[end - 1] in below} {end < len(words) and words[end] in below}",
        f"strangers {min(sum(word not in below for word in added), 3)}",
        f"prepositions {min(sum(word.tag == Tag.ADP for word in added), 3)}",
        f"last-role {words[end - 1].label}",
        f"said {said}",
        f"repeated {bool(repeated)} {end == repeated} {end < repeated}",
        f"repeated-whole {end == repeated} {end < repeated} {end == mention.end} {said}",
    ]
    sort = "base" if end == base else "longer" if end > base else "shorter"
    return [f"{sort} {feature}" for feature in features]
