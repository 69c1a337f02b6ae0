"""Tag and lemma accuracy on the Universal Dependencies test files, and tokens a second.

Run `python -m benchmarks.tagging DATA`. Lemmas are scored on nouns, verbs and adjectives, since Nebel
departs from the treebanks on purpose for pronouns, adverbs and contractions.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from nebel.text.analysis import analyse
from nebel.text.features import OPEN_TAGS
from nebel.text.tokens import tokenize
from tools.treebanks import read_treebank

TREEBANKS = {"en": "en-ewt", "pt": "pt-bosque"}


def accuracy(path: Path, language: str, models: Path | None) -> str:
    sentences = list(read_treebank(path))
    lines = [" ".join(word.form for word in sentence) for sentence in sentences]
    analysis = analyse(lines, language, models=models, pretokenized=True)
    gold = [word for sentence in sentences for word in sentence]
    tags = np.array([word.tag for word in gold])
    lemmas = np.array([word.lemma.lower() for word in gold]) == np.array(analysis.lemmas)[analysis.lemma]
    return (
        f"{path.name}: {len(gold):,} tokens, tags {np.mean(tags == analysis.tag):.4f}, "
        f"content lemmas {lemmas[np.isin(tags, OPEN_TAGS)].mean():.4f}, all lemmas {lemmas.mean():.4f}"
    )


def speed(folder: Path, language: str, models: Path | None) -> str:
    """Per second of processor time, with the model and the dictionary already loaded."""
    paths = sorted(folder.glob(f"*.{language}"))
    lines = [
        " ".join(line.split()) for path in paths for line in path.read_text(encoding="utf-8").splitlines()
    ]
    rates = []
    for step in (tokenize, analyse, analyse):
        started = time.process_time()
        step(lines, language, models=models)
        rates.append(1 / (time.process_time() - started))
    size = len(tokenize(lines, language, models=models).form)
    tokenising, first, again = (f"{size * rate / 1e6:.2f}" for rate in rates)
    return (
        f"{language}: {size:,} tokens; millions a second: tokenising {tokenising}, "
        f"whole analysis {first}, and {again} once the words are cached"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds treebanks/ and bitext/")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--models", type=Path, help="a folder of models to score instead of the shipped ones")
    options = parser.parse_args()
    for language, name in TREEBANKS.items():
        print(
            accuracy(
                options.data / "treebanks" / f"{name}-{options.split}.conllu.gz", language, options.models
            )
        )
        print(speed(options.data / "bitext", language, options.models))


if __name__ == "__main__":
    main()
