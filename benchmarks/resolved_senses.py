"""Do subjects and objects resolved through coreference improve Portuguese-to-English sense choice?

Run `python -m benchmarks.resolved_senses WORKSPACE` on a learnt en-pt workspace. The most frequent verbs are
cross-validated by work, with the sense model's own facts, and again with what their arguments stand for.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from nebel.analyst import Analyst
from nebel.disambiguation.corpus import Corpus, Sample
from nebel.disambiguation.resources import Resources
from nebel.discourse import stages
from nebel.discourse.relations import Resolver
from nebel.discourse.roles import antecedent_of_relative
from nebel.identity import TARGET
from nebel.senses.learning import learnable
from nebel.senses.linear import fit_weights
from nebel.senses.table import Table
from nebel.store.sense_examples import SenseExamples
from nebel.store.sense_models import SenseModels
from nebel.workspace import Workspace

FOLDS = 5
WORDS = 200
LONGEST_DOCUMENT = 5000


def resolved_facts(texts: list[str], analyst: Analyst) -> dict[tuple[int, int], list[str]]:
    """By sentence and token: the noun behind a verb's pronoun, relative pronoun or unsaid subject."""
    reading = stages.read(texts, stages.Models("pt"))
    chains = stages.link(reading, analyst.translations((mention.key for mention in reading.mentions), "pt"))
    resolver = Resolver(reading.sentences, reading.mentions, chains, reading.lists)
    noun_of = {mention.head: mention for mention in reading.mentions if mention.form != "pronoun"}
    for chain in chains:
        for before, mention in pairwise(chain):
            if mention.form == "pronoun" and before.head in noun_of:
                noun_of[mention.head] = noun_of[before.head]
    facts: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for frame in stages.frames_of(reading):
        agent = frame.arg0 or (resolver.unsaid_subject(frame.verb) if frame.hidden_subject else None)
        for role, word, said in (("subject", agent, frame.arg0), ("object", frame.arg1, frame.arg1)):
            noun = noun_of.get(antecedent_of_relative(word, reading.lists) or word) if word else None
            if noun and noun.head is not said:
                own = facts[frame.verb.sentence, frame.verb.token]
                own += [f"has_rel {role} {noun.head.lemma}", f"has_rel {role} kind_{noun.kind}"]
    return dict(facts)


def right_answers(facts: Sequence[list[str]], senses: Sequence[str], works: Sequence[int]) -> list[bool]:
    fold_of = {work: rank % FOLDS for rank, work in enumerate(sorted(set(works)))}
    right = [False] * len(senses)
    for fold in range(FOLDS):
        known = [row for row, work in enumerate(works) if fold_of[work] != fold]
        choices = learnable([senses[row] for row in known])
        known = [row for row in known if senses[row] in choices]
        if len(choices) > 1:
            labels = np.array([choices.index(senses[row]) for row in known])
            weights = fit_weights(Table.of([facts[row] for row in known]), labels)
            for row, work in enumerate(works):
                if fold_of[work] == fold:
                    best = weights.scores(weights.rows(facts[row])[1], None).argmax()
                    right[row] = choices[best] == senses[row]
    return right


def _verbs(corpus: Corpus, workspace: Workspace) -> Iterator[Sample]:
    for group in corpus.samples(SenseModels(workspace.database).frequent_words(TARGET, 30)[:WORDS]):
        for sample in group:
            tags = Counter(each.sentence.tags[each.position] for each in sample.occurrences)
            if 2 * tags["VERB"] > tags.total() and len(learnable(sample.senses)) > 1:
                yield sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    workspace = Workspace(parser.parse_args().workspace)
    resources = Resources(workspace.languages, workspace.settings)
    corpus, store, analyst = (
        Corpus(workspace.database, resources.readers),
        SenseExamples(workspace.database),
        Analyst(workspace),
    )
    corpus.catch_up()
    samples = list(_verbs(corpus, workspace))
    resolved: dict[tuple[int, ...], list[str]] = {}
    for serial in sorted({place.serial for sample in samples for place in sample.places}):
        if excerpt := store.excerpt(serial, list(range(LONGEST_DOCUMENT))):
            numbers = sorted(excerpt.pairs)
            found = resolved_facts([excerpt.pairs[number].target for number in numbers], analyst)
            resolved |= {
                (serial, numbers[sentence], token): facts for (sentence, token), facts in found.items()
            }

    plain, enriched, touched = [], [], []
    for sample in samples:
        labelled = [place for place, label in zip(sample.places, sample.labels, strict=True) if label]
        contexts, works = sample.contexts, [each.work for each, _ in sample.examples]
        corpus.add_trees(
            TARGET, {place: context.sentence for place, context in zip(labelled, contexts, strict=True)}
        )
        facts = [resources.facts(context, TARGET, True) for context in contexts]
        extra = [
            resolved.get((*place, context.position), [])
            for place, context in zip(labelled, contexts, strict=True)
        ]
        plain += right_answers(facts, sample.senses, works)
        enriched += right_answers(
            [list(dict.fromkeys(a + b)) for a, b in zip(facts, extra, strict=True)], sample.senses, works
        )
        touched += [bool(own) for own in extra]
    before, after = np.array(plain), np.array(enriched)
    print(f"{len(samples)} verbs")
    for name, rows in (
        ("all examples", np.ones(len(before), bool)),
        ("with something resolved", np.array(touched)),
    ):
        gained, lost = int((after & ~before)[rows].sum()), int((before & ~after)[rows].sum())
        chance = binomtest(gained, gained + lost).pvalue if gained + lost else 1
        print(
            f"{name}: {rows.sum():,}; accuracy {before[rows].mean():.4f} without, "
            f"{after[rows].mean():.4f} with; {gained} gained, {lost} lost, sign test p = {chance:.2f}"
        )


if __name__ == "__main__":
    main()
