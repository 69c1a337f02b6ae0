"""Fit the classifiers of coreference, span endings and descriptions. docs/analysis.md has the command.

Chains come from CoNLL files with the token in the second column and its chains in the last. The classes of
definite descriptions come from MMAX files named after the same documents.

Corpora differ in what they link and where they end a span. So each model is told which examples are from the
main corpus, and is saved as it answers for those.
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from nebel.analyst import Analyst
from nebel.arrays import Bools, Floats
from nebel.discourse.coreference import PairClassifier
from nebel.discourse.descriptions import describe
from nebel.discourse.endings import possible_endings
from nebel.discourse.linear import BIAS, LinearModel
from nebel.discourse.mentions import Mention
from nebel.discourse.pairs import Pairs, Translations
from nebel.discourse.stages import Models, Reading, read
from nebel.discourse.words import top_word
from tools.linear import fit_linear
from tools.treebanks import read_corpus

NETWORKS = 4
HIDDEN_UNITS = 24
EPOCHS = 12
KEPT_EASY_PAIRS = 0.06
MAIN_PAIR_WEIGHT = 8.0
MAIN_ENDING_WEIGHT = 3.0
MAIN_MARK = "main: "
ENDING_CLASSES = ["wrong", "right"]

Place = tuple[int, int, int]
"""A sentence, and a range of its tokens."""
PairExamples = dict[str, NDArray[Any]]
EndingExamples = list[tuple[list[str], str]]


@dataclass(frozen=True)
class Text:
    name: str
    tokens: list[list[str]]
    chains: list[set[Place]]
    reading: Reading

    def place(self, mention: Mention) -> Place:
        return mention.sentence, *self.reading.sentences[mention.sentence].token_range(
            mention.start, self.reading.endings[mention].end
        )

    def head(self, place: Place) -> tuple[int, int]:
        sentence, start, end = place
        words = [word for word in self.reading.sentences[sentence].words if start <= word.token < end]
        opening = (m for m in self.reading.mentions if m.sentence == sentence and self.place(m)[1] == start)
        return sentence, next((m.head for m in opening if m.head.token < end), top_word(words)).token


def read_texts(path: Path) -> Iterator[Text]:
    for document in read_corpus(path).split("#begin document")[1:]:
        name, _, body = document.partition("\n")
        blocks = (
            [line.split("\t") for line in block.split("\n") if "\t" in line] for block in body.split("\n\n")
        )
        sentences = list(filter(None, blocks))
        tokens = [["_".join(row[1].split()) or "_" for row in rows] for rows in sentences]
        reading = read([" ".join(line) for line in tokens], Models("pt"), tokenized=True)
        yield Text(name.strip().removesuffix(".xml"), tokens, _chains(sentences), reading)


def _chains(sentences: list[list[list[str]]]) -> list[set[Place]]:
    chain_of: dict[Place, str] = {}
    for sentence, rows in enumerate(sentences):
        opened: defaultdict[str, list[int]] = defaultdict(list)
        for token, row in enumerate(rows):
            for mark in row[-1].strip().split("|"):
                chain = mark.strip("()")
                if mark.startswith("("):
                    opened[chain].append(token)
                if mark.endswith(")") and opened[chain]:
                    chain_of[sentence, opened[chain].pop(), token + 1] = chain
    chains: defaultdict[str, set[Place]] = defaultdict(set)
    for place, chain in chain_of.items():
        chains[chain].add(place)
    return list(chains.values())


def seed_translations(texts: Sequence[Text]) -> Translations:
    return Analyst().translations((mention.key for text in texts for mention in text.reading.mentions), "pt")


def pair_examples(text: Text, translations: Translations) -> PairExamples:
    """The features of a text's pairs, and under `linked` whether their heads are in one gold chain."""
    chain_at = {
        text.head(place): number for number, chain in enumerate(text.chains, 1) for place in sorted(chain)
    }
    chain = np.array([chain_at.get((m.sentence, m.head.token), 0) for m in text.reading.mentions])
    blocks = []
    for first, second, columns in Pairs(text.reading.mentions, translations).blocks():
        linked = (chain[first] > 0) & (chain[first] == chain[second])
        # A pronoun with no antecedent is nearly always one that the corpus passed over.
        kept = (columns["anaphor pronoun"] == 0) | np.isin(second, second[linked])
        blocks.append({name: column[kept] for name, column in (columns | {"linked": linked}).items()})
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def fit_pairs(main: Sequence[PairExamples], more: Sequence[PairExamples]) -> PairClassifier:
    examples = [*main, *more]
    columns = {name: np.concatenate([text[name] for text in examples]) for name in examples[0]}
    linked = columns.pop("linked")
    in_main = np.arange(len(linked)) < sum(len(text["linked"]) for text in main)
    # Nearly all pairs have nothing in common. A sample of them, weighted up, teaches as much.
    easy = ~(linked | columns["same head"] | columns["synonyms"] | columns["shared name word"])
    easy &= columns["anaphor pronoun"] == 0
    kept = ~easy | (np.random.default_rng(0).random(len(easy)) < KEPT_EASY_PAIRS)
    inputs = np.array([column[kept] for column in (*columns.values(), in_main)], np.float32).T
    weight = np.where(in_main, MAIN_PAIR_WEIGHT, 1) * np.where(easy, 1 / KEPT_EASY_PAIRS, 1)
    networks = [_fit_network(inputs, linked[kept], weight[kept], seed) for seed in range(NETWORKS)]
    # Side by side they are one wider network, whose log-odds are the mean of theirs.
    hidden = np.hstack([each.coefs_[0] for each in networks])
    # The last input is 1 from now on, so its row serves as the bias.
    hidden[-1] += np.concatenate([each.intercepts_[0] for each in networks])
    bias = sum(each.intercepts_[1] for each in networks)
    output = np.concatenate([*(each.coefs_[1][:, 0] for each in networks), bias]) / NETWORKS
    return PairClassifier(list(columns), hidden, output)


def _fit_network(inputs: Floats, linked: Bools, weight: Floats, seed: int) -> MLPClassifier:
    network = MLPClassifier(
        (HIDDEN_UNITS,),
        alpha=0.05,
        batch_size=512,
        learning_rate_init=0.003,
        max_iter=EPOCHS,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is the point
        return network.fit(inputs, linked, weight)


def ending_examples(text: Text) -> EndingExamples:
    """The possible endings of the mentions that a gold chain has, each `right` or `wrong`."""
    gold_end = {text.head(place): place[2] for chain in text.chains for place in sorted(chain)}
    sentences = text.reading.sentences
    return [
        (features, ENDING_CLASSES[sentences[mention.sentence].words[end - 1].token + 1 == wanted])
        for mention, options in possible_endings(sentences, text.reading.mentions)
        if (wanted := gold_end.get((mention.sentence, mention.head.token)))
        for end, features in options.items()
    ]


def fit_endings(main: Sequence[EndingExamples], more: Sequence[EndingExamples]) -> LinearModel:
    """The main corpus has a second copy of each feature (Daumé, 2007), whose weight is added to the first."""
    examples = [
        ([*features, *(MAIN_MARK + name for name in (BIAS, *features))], label, MAIN_ENDING_WEIGHT)
        for text in main
        for features, label in text
    ]
    examples += [(features, label, 1) for text in more for features, label in text]
    inputs, labels, weights = zip(*examples, strict=True)
    model = fit_linear(inputs, labels, ENDING_CLASSES, strength=0.1, weights=np.array(weights))
    summed: dict[str, Floats] = {}
    for name, row in model.rows.items():
        plain = name.removeprefix(MAIN_MARK)
        summed[plain] = summed.get(plain, 0) + model.weights[row]
    rows = {name: row for row, name in enumerate(summed)}
    return LinearModel(ENDING_CLASSES, rows, np.array(list(summed.values())))


def gold_statuses(text: Text, folder: Path) -> dict[tuple[int, int], str]:
    """The class of each definite description, by the sentence and token of its article."""
    words = list(etree.parse(folder / f"{text.name}.words.xml").getroot())
    places = [(sentence, token) for sentence, line in enumerate(text.tokens) for token in range(len(line))]
    tokens = [token for line in text.tokens for token in line]
    matches = SequenceMatcher(
        None, [word.text for word in words], tokens, autojunk=False
    ).get_matching_blocks()
    place_of = {words[a + step].get("id"): places[b + step] for a, b, size in matches for step in range(size)}
    statuses = {}
    for markable in etree.parse(folder / f"{text.name}.markables.xml").getroot():
        place = place_of.get(markable.get("span", "").partition("..")[0])
        status = markable.get("is_anaphoric") or markable.get("status")
        definite = markable.get("np_form") in ("def-np", "def-pn")
        if place and definite and status in ("new", "associative", "direct", "indirect"):
            statuses[place] = status
    return statuses


def fit_descriptions(texts: Sequence[Text], folder: Path) -> LinearModel:
    classes, examples, labels = ["new", "associative"], [], []
    for text in texts:
        gold = gold_statuses(text, folder)
        for mention, features in describe(text.reading.mentions):
            if (status := gold.get(text.place(mention)[:2])) in classes:
                examples.append(features)
                labels.append(status)
    # Unbalanced, the model would never choose the rare class.
    return fit_linear(examples, labels, classes, strength=0.1, balanced=True)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="the CoNLL file whose conventions to follow")
    parser.add_argument("markables", type=Path, help="the folder of its MMAX files")
    parser.add_argument(
        "--more", nargs="+", type=Path, default=[], help="further CoNLL files, which weigh less"
    )
    parser.add_argument(
        "--models",
        required=True,
        type=Path,
        help="gets coreference.json, pt-endings.json and descriptions.json",
    )
    options = parser.parse_args(arguments)

    texts = list(read_texts(options.texts))
    more = [text for path in options.more for text in read_texts(path)]
    translations = seed_translations(texts + more)
    pairs = ([pair_examples(text, translations) for text in corpus] for corpus in (texts, more))
    endings = (list(map(ending_examples, corpus)) for corpus in (texts, more))
    options.models.mkdir(parents=True, exist_ok=True)
    fit_pairs(*pairs).save(options.models / "coreference.json")
    fit_endings(*endings).save(options.models / "pt-endings.json")
    fit_descriptions(texts, options.markables).save(options.models / "descriptions.json")
    print(f"{options.models}: fitted on {len(texts) + len(more)} texts")


if __name__ == "__main__":
    main()
