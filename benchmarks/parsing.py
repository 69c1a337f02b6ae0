"""Attachment scores of the parsers on the Universal Dependencies test files, with Nebel's own tags.

Run `python -m benchmarks.parsing DATA`. Punctuation counts, and relation subtypes do not, as in CoNLL 2018.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.tagging import TREEBANKS
from nebel.syntax.parser import parse
from tools.train_parser import both_ways, read_trees, tagged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds treebanks/")
    parser.add_argument("--languages", nargs="+", choices=TREEBANKS, default=list(TREEBANKS))
    parser.add_argument("--models", type=Path, help="a folder of models to score instead of the shipped ones")
    options = parser.parse_args()
    for language in options.languages:
        trees = read_trees(options.data / "treebanks" / f"{TREEBANKS[language]}-test.conllu.gz", [])
        for way, docs in zip(("split", "whole"), both_ways(trees, language, options.models), strict=True):
            analysis = tagged(docs, language, options.models)
            started = time.process_time()
            parsed = parse(analysis, language, models=options.models)
            seconds = time.process_time() - started
            gold = [token for doc in docs for token in doc]
            attached = parsed.head - np.arange(len(gold)) == [token.head.i - token.i for token in gold]
            found = np.array([label.partition(":")[0] for label in parsed.labels])[parsed.label]
            labelled = attached & (found == [token.dep_.lower().partition(":")[0] for token in gold])
            print(
                f"{language}, contractions {way}: UAS {attached.mean():.3f}, LAS {labelled.mean():.3f}; "
                f"{len(gold) / seconds:,.0f} tokens and {len(docs) / seconds:,.0f} sentences a CPU second"
            )


if __name__ == "__main__":
    main()
