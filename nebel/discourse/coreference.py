"""Chains of mentions, from a pair classifier. tools/train_coreference.py fits it with scikit-learn."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nebel.arrays import Floats
from nebel.discourse.endings import Ending
from nebel.discourse.mentions import Mention
from nebel.discourse.pairs import Pairs, Translations
from nebel.discourse.roles import SUBJECTS

THRESHOLD = 0.16
# A pronoun nearly always has an antecedent, even when no one candidate stands out.
PRONOUN_THRESHOLD = 0.1

Link = tuple[float, int, int]
"""A score, an antecedent and an anaphor."""


@dataclass(frozen=True, eq=False)
class PairClassifier:
    """A network with one small layer of rectifiers. The last row of each matrix is the bias."""

    features: list[str]
    hidden: Floats
    output: Floats

    def probabilities(self, columns: Mapping[str, NDArray[Any]]) -> Floats:
        inputs = np.array([columns[name] for name in self.features], np.float32).T
        units = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return 1 / (1 + np.exp(-np.clip(units @ self.output[:-1] + self.output[-1], -30, 30)))

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name).astype(float).round(3).tolist() for name in ("hidden", "output")}
        text = json.dumps({"features": self.features} | arrays, separators=(",", ":"))
        path.write_text(text.replace("],", "],\n") + "\n", encoding="utf-8")


@lru_cache(maxsize=4)
def load_classifier(path: Path) -> PairClassifier:
    saved = json.loads(path.read_bytes())
    return PairClassifier(
        saved["features"], *(np.array(saved[name], np.float32) for name in ("hidden", "output"))
    )


def find_chains(
    mentions: Sequence[Mention],
    endings: Mapping[Mention, Ending],
    classifier: PairClassifier,
    translations: Translations,
) -> list[list[Mention]]:
    sureness = np.array([endings[mention].sureness for mention in mentions])
    return join(mentions, _likely_links(Pairs(mentions, translations), sureness, classifier))


def _likely_links(pairs: Pairs, sureness: Floats, classifier: PairClassifier) -> Iterator[Link]:
    for first, second, columns in pairs.blocks():
        odds = classifier.probabilities(columns)
        pronoun = columns["anaphor pronoun"] > 0
        # A link is worth less when the bounds of its spans are in doubt.
        discounted = odds * np.sqrt(sureness[first] * sureness[second])
        likely = np.where(pronoun, odds >= PRONOUN_THRESHOLD, discounted >= THRESHOLD)
        # Nouns may disagree ("os cientistas... a equipe"), but a pronoun may not.
        likely &= ~(pronoun & (columns["other gender"] | columns["other number"]))
        yield from zip(
            discounted[likely].tolist(), first[likely].tolist(), second[likely].tolist(), strict=True
        )


def join(mentions: Sequence[Mention], links: Iterable[Link]) -> list[list[Mention]]:
    """Give each anaphor its likeliest antecedent that does not make two people one. No chain is of one."""
    chain_of = [[place] for place in range(len(mentions))]
    person = {place: set(m.name) for place, m in enumerate(mentions) if m.name and m.kind == "PER"}
    subject_of = {m.head.head: place for place, m in enumerate(mentions) if m.head.label in SUBJECTS}
    resolved: set[int] = set()
    for _, first, second in sorted(links, reverse=True):
        small, large = sorted((chain_of[first], chain_of[second]), key=len)
        if second in resolved or small is large:
            continue
        # Unless it is reflexive, a verb's object is not its subject.
        anaphor = mentions[second].head
        subject = subject_of.get(anaphor.head) if anaphor.label in ("obj", "iobj") else None
        if subject is not None and chain_of[subject] is chain_of[first]:
            continue
        one, other = person.get(small[0], set()), person.get(large[0], set())
        if not (one <= other or other <= one):
            continue
        resolved.add(second)
        person[large[0]] = one | other
        large += small
        for place in small:
            chain_of[place] = large
    chains = sorted(
        sorted(chain) for place, chain in enumerate(chain_of) if chain[0] == place and len(chain) > 1
    )
    return [[mentions[place] for place in chain] for chain in chains]
