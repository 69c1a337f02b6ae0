"""Add a sense feature to a translation system's n-best list, and rank it again (section 6.4.3.1)."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nebel.documents import LanguagePair
from nebel.errors import NebelError, UnusableDocumentError
from nebel.formats.streams import text_lines
from nebel.identity import tidy_term
from nebel.senses.sentences import Reader, Sentence

FEATURE = "Senses0"
_SEPARATOR = "|||"
_FLOOR = 0.01  # the probability of a word none of whose senses is in the hypothesis
_STEPS = np.geomspace(0.01, 30, 22)


class Hypothesis(NamedTuple):
    sentence: int
    text: str
    features: str
    score: float
    rest: tuple[str, ...]  # such as word alignments
    senses: float = 0.0

    def total(self, weight: float) -> float:
        return self.score + weight * self.senses

    def line(self, weight: float) -> str:
        features = f"{self.features} {FEATURE}= {self.senses:.4f}".lstrip()
        fields = str(self.sentence), self.text, features, f"{self.total(weight):.6f}", *self.rest
        return f" {_SEPARATOR} ".join(fields)


class Reranking(NamedTuple):
    """`lists` has each source sentence's hypotheses, best first. BLEU is given if the weight was tuned."""

    lists: list[list[Hypothesis]]
    weight: float
    bleu_before: float | None = None
    bleu_after: float | None = None


def _lines(path: Path, languages: LanguagePair) -> Iterator[str]:
    try:
        with path.open("rb") as file:
            yield from map(str.strip, text_lines(file, languages))
    except UnusableDocumentError as error:
        raise NebelError(f"{path}: {error}.") from error


def read_sentences(path: Path, languages: LanguagePair, expected: int) -> list[str]:
    """A sentence a line. Empty lines count, except after the last that is expected."""
    lines = list(_lines(path, languages))
    if len(lines) < expected or any(lines[expected:]):
        raise NebelError(
            f"{path} has {len(lines):,} lines, and the n-best list is of {expected:,} sentences."
            " Give one sentence a line, in the list's order."
        )
    return lines[:expected]


def read_nbest(path: Path, languages: LanguagePair) -> dict[int, list[Hypothesis]]:
    lists: dict[int, list[Hypothesis]] = {}
    for number, line in enumerate(_lines(path, languages), 1):
        if not line:
            continue
        try:
            sentence, text, features, score, *rest = map(str.strip, line.split(_SEPARATOR))
            hypothesis = Hypothesis(int(sentence), text, features, float(score), tuple(rest))
            if hypothesis.sentence < 0 or not math.isfinite(hypothesis.score):
                raise ValueError(line)
        except ValueError:
            raise NebelError(
                f"{path}, line {number}: expected `sentence number ||| translation ||| features ||| score`,"
                " as Moses writes with -n-best-list."
            ) from None
        lists.setdefault(hypothesis.sentence, []).append(hypothesis)
    if not lists:
        raise NebelError(f"{path} is empty. Give an n-best list in Moses's format.")
    return lists


def with_senses(
    hypotheses: Sequence[Hypothesis], words: Sequence[Mapping[str, float]], reader: Reader
) -> list[Hypothesis]:
    """`words` has the probabilities of each ambiguous word of the source sentence."""
    sentences = reader.read([tidy_term(each.text) for each in hypotheses])
    return [
        each._replace(senses=_feature(words, own)) for each, own in zip(hypotheses, sentences, strict=True)
    ]


def _feature(words: Sequence[Mapping[str, float]], hypothesis: Sentence) -> float:
    """The summed log-probabilities of its senses for the ambiguous words. Each term serves one word."""
    terms = Counter([*hypothesis.lemmas, *(phrase.text for phrase in hypothesis.phrases)])
    offers = [
        (p, word, sense) for word, senses in enumerate(words) for sense, p in senses.items() if sense in terms
    ]
    given: dict[int, float] = {}
    for probability, word, sense in sorted(offers, reverse=True):
        if word not in given and terms[sense]:
            given[word] = probability
            terms[sense] -= 1
    return sum(math.log(max(given.get(word, 0), _FLOOR)) for word in range(len(words)))


def rerank(lists: Sequence[Sequence[Hypothesis]], weight: float) -> Reranking:
    return Reranking([sorted(own, key=lambda each: -each.total(weight)) for own in lists], weight)


def tune(lists: Sequence[Sequence[Hypothesis]], references: Sequence[str]) -> Reranking:
    """Choose the least weight that gives the best BLEU. It is 0 if the feature does not help."""
    from sacrebleu.metrics.bleu import BLEU

    metric = BLEU(references=[list(map(tidy_term, references))], force=True)

    def bleu(weight: float) -> float:
        best = [max(own, key=lambda each: each.total(weight)).text if own else "" for own in lists]
        return metric.corpus_score(list(map(tidy_term, best)), None).score

    # Systems score on any scale, so the steps follow the spread of this one's scores.
    spread = float(np.mean([np.ptp([each.score for each in own]) for own in lists if own])) or 1.0
    scores = {weight: bleu(weight) for weight in (0.0, *(float(f"{step * spread:.2g}") for step in _STEPS))}
    weight = max(scores, key=scores.__getitem__)
    return Reranking(rerank(lists, weight).lists, weight, scores[0.0], scores[weight])
