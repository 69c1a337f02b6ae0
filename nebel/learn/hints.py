"""What the sentence aligner is told: the seed, beliefs and verdicts."""

from nebel.align.glossary import Glossary
from nebel.seed import SeedEntry
from nebel.store.scores import Scores

_BELIEFS, _INFLECTED_BELIEFS = 20_000, 2000


def build_glossary(seed: list[SeedEntry], scores: Scores) -> Glossary:
    pairs = [(entry.source, entry.target) for entry in seed]
    pairs += scores.commonest_beliefs(_BELIEFS) + scores.inflected_beliefs(_INFLECTED_BELIEFS)
    verdicts = {(source, target): accepted for source, target, accepted in scores.judged_pairs()}
    return Glossary(pair for pair in dict.fromkeys([*pairs, *verdicts]) if verdicts.get(pair, True))
