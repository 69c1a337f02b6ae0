"""Train the entity model from Universal NER's IOB2 files. docs/analysis.md has the command.

The language needs its tagger and parser first, since the model reads their output.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nebel.discourse.candidates import Describer
from nebel.discourse.entities import TYPES
from nebel.discourse.linear import LinearModel
from nebel.discourse.words import Sentence, read_sentences
from nebel.text.tags import Tag
from tools.linear import fit_linear
from tools.train_tagger import without
from tools.treebanks import Word, read_corpus

STRENGTH = 2.0
NO_ENTITY = "O"


class Annotated(NamedTuple):
    document: int
    tokens: list[str]
    entities: dict[tuple[int, int], str]


def read_iob2(path: Path) -> Iterator[Annotated]:
    document = 0
    for block in read_corpus(path).split("\n\n"):
        document += "# newdoc" in block
        rows = [line.split("\t") for line in block.split("\n") if line and not line.startswith("#")]
        entities = {}
        for start, row in enumerate(rows):
            if row[2].startswith("B-") and row[2][2:] in TYPES:
                end = start + 1
                while end < len(rows) and rows[end][2].startswith("I-"):
                    end += 1
                entities[start, end] = row[2][2:]
        if rows:
            yield Annotated(document, [row[1].replace(" ", "_") for row in rows], entities)


def train(
    gold: list[Annotated], sentences: list[Sentence], language: str, models: Path | None
) -> LinearModel:
    describer = Describer(language, models)
    examples, labels = [], []
    for annotated, sentence in zip(gold, sentences, strict=True):
        for candidate in describer.candidates(sentence):
            examples.append(candidate.features)
            labels.append(
                annotated.entities.get(sentence.token_range(candidate.start, candidate.end), NO_ENTITY)
            )
    return fit_linear(examples, labels, [NO_ENTITY, *TYPES], strength=STRENGTH)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", help="a code such as es")
    parser.add_argument("files", nargs="+", type=Path, help="IOB2 files, plain or gzipped")
    parser.add_argument("--models", required=True, type=Path, help="gets LANGUAGE-entities.json")
    parser.add_argument("--exclude", type=Path, help="sentences to leave out, one a line")
    options = parser.parse_args(arguments)

    read = [sentence for path in options.files for sentence in read_iob2(path)]
    words = [[Word(token, token, Tag.X) for token in sentence.tokens] for sentence in read]
    excluded = read_corpus(options.exclude).splitlines() if options.exclude else []
    kept = set(map(id, without(words, excluded)))
    gold = [sentence for sentence, own in zip(read, words, strict=True) if id(own) in kept]
    texts = [" ".join(sentence.tokens) for sentence in gold]
    sentences, _ = read_sentences(texts, options.language, tokenized=True, models=options.models)
    options.models.mkdir(parents=True, exist_ok=True)
    path = options.models / f"{options.language}-entities.json"
    train(gold, sentences, options.language, options.models).save(path)
    print(f"{path}: trained on {len(gold):,} sentences; {len(read) - len(gold):,} were excluded")


if __name__ == "__main__":
    main()
