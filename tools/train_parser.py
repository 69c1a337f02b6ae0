"""Train a compact spaCy parser from Universal Dependencies treebanks. docs/analysis.md has the commands.

The network reads Nebel's tags and lemmas beside the words, so the language needs its tagger first. It sees
each sentence both as the treebank splits it and as Nebel's tokeniser does, with contractions whole.
"""

import argparse
import random
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, minibatch_by_words
from spacy.training.converters.conllu_to_docs import conllu_to_docs
from thinc.api import NumpyOps, fix_random_seed, set_current_ops

from nebel.syntax.pipelines import sentence_doc
from nebel.text.analysis import Analysis, analyse
from nebel.text.tags import Tag
from nebel.text.tokens import tokenize
from tools.train_tagger import without
from tools.treebanks import Word, read_corpus, read_treebank

WIDTH = 96
LEARNING_RATE = 0.004
DROPOUT = 0.15
BATCH_WORDS = 800
KEPT_FEATURES = ("Definite", "Gender", "Mood", "Number", "Person", "PronType", "VerbForm")
# The tagger is nearly perfect on its own treebank, so its usual mistakes are put back at about their rate.
MISTAGGED = 0.05
MISTAKES = {
    Tag.NOUN: (Tag.PROPN, Tag.ADJ, Tag.VERB),
    Tag.PROPN: (Tag.NOUN, Tag.NOUN, Tag.ADJ),
    Tag.ADJ: (Tag.NOUN, Tag.VERB, Tag.ADV),
    Tag.VERB: (Tag.NOUN, Tag.ADJ, Tag.AUX),
    Tag.AUX: (Tag.VERB,),
    Tag.PRON: (Tag.DET, Tag.SCONJ),
    Tag.SCONJ: (Tag.ADP, Tag.PRON),
    Tag.ADV: (Tag.ADP, Tag.ADJ),
}

_LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": WIDTH}
_ENCODER = {
    "@architectures": "spacy.Tok2Vec.v2",
    "embed": {
        "@architectures": "spacy.MultiHashEmbed.v2",
        "width": WIDTH,
        "attrs": ["LOWER", "LEMMA", "TAG", "SUFFIX", "SHAPE"],
        "rows": [3000, 3000, 100, 1000, 200],
        "include_static_vectors": False,
    },
    "encode": {
        "@architectures": "spacy.MaxoutWindowEncoder.v2",
        "width": WIDTH,
        "depth": 4,
        "window_size": 1,
        "maxout_pieces": 2,
    },
}
_PARSER = {
    "@architectures": "spacy.TransitionBasedParser.v2",
    "state_type": "parser",
    "extra_state_tokens": False,
    "hidden_width": 96,
    "maxout_pieces": 2,
    "use_upper": True,
    "tok2vec": _LISTENER,
}


def read_trees(path: Path, excluded: list[str]) -> list[tuple[Doc, list[Word]]]:
    """Each sentence as a spaCy document, and as the words that tell where its contractions are."""
    docs = conllu_to_docs(read_corpus(path), n_sents=1, no_print=True)
    sentences = list(read_treebank(path))
    kept = set(map(id, without(sentences, excluded)))
    return [(doc, words) for doc, words in zip(docs, sentences, strict=True) if id(words) in kept]


def as_written(doc: Doc, words: list[Word], language: str, models: Path | None) -> Doc:
    """Join the contractions that Nebel's tokeniser keeps whole. Each takes its highest part's relation."""
    joined = doc.copy()
    forms = [word.form for word in words]
    with joined.retokenize() as retokenizer:
        for first, word in enumerate(words):
            if word.written and len(tokenize([word.written], language, models=models).form) == 1:
                parts = joined[first : first + word.size]
                retokenizer.merge(parts, {"MORPH": str(parts[-1].morph)})
                forms[parts.start : parts.end] = [word.written] + [""] * (word.size - 1)
    return _respelt(joined, list(filter(None, forms)))


def _respelt(doc: Doc, forms: list[str]) -> Doc:
    return Doc(
        doc.vocab,
        words=forms,
        heads=[token.head.i for token in doc],
        deps=[token.dep_ for token in doc],
        pos=[token.pos_ for token in doc],
        morphs=[
            "|".join(feature for feature in token.morph if feature.startswith(KEPT_FEATURES)) for token in doc
        ],
    )


def both_ways(
    trees: list[tuple[Doc, list[Word]]], language: str, models: Path | None
) -> tuple[list[Doc], list[Doc]]:
    """The trees with their contractions split, and with them whole."""
    return (
        [_respelt(doc, [word.form for word in words]) for doc, words in trees],
        [as_written(doc, words, language, models) for doc, words in trees],
    )


def tagged(docs: list[Doc], language: str, models: Path | None) -> Analysis:
    lines = [" ".join(token.text for token in doc) for doc in docs]
    return analyse(lines, language, models=models, pretokenized=True)


def _examples(nlp: Language, docs: list[Doc], analysis: Analysis, chance: random.Random) -> list[Example]:
    tags = [
        chance.choice(MISTAKES[tag]) if tag in MISTAKES and chance.random() < MISTAGGED else tag
        for tag in analysis.tag.tolist()
    ]
    noisy = replace(analysis, tag=np.array(tags, np.uint8))
    examples = []
    for sentence, doc in enumerate(docs):
        inputs = sentence_doc(nlp.vocab, noisy, sentence)
        gold = {
            "heads": [token.head.i for token in doc],
            "deps": [token.dep_ for token in doc],
            "pos": [token.pos_ for token in doc],
            "morphs": [str(token.morph) for token in doc],
        }
        examples.append(Example.from_dict(inputs, gold))
    return examples


def train(trees: list[tuple[Doc, list[Word]]], language: str, models: Path, epochs: int) -> Language:
    # numpy's matrix product is up to three times as fast as the one that spaCy brings.
    set_current_ops(NumpyOps(use_blis=False))
    fix_random_seed(0)
    chance = random.Random(0)
    # The multi-language class loads fastest, and Nebel does the tokenising.
    nlp = spacy.blank("xx")
    nlp.add_pipe("tok2vec", config={"model": _ENCODER})
    nlp.add_pipe(
        "morphologizer", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": _LISTENER}}
    )
    nlp.add_pipe("parser", config={"model": _PARSER, "min_action_freq": 20})
    ways = [(docs, tagged(docs, language, models)) for docs in both_ways(trees, language, models)]
    versions = list(
        zip(*(_examples(nlp, docs, analysis, chance) for docs, analysis in ways * 2), strict=True)
    )

    optimizer = nlp.initialize(lambda: [example for examples in versions for example in examples[:2]])
    for epoch in range(epochs):
        chance.shuffle(versions)
        batches = list(minibatch_by_words(map(chance.choice, versions), BATCH_WORDS))
        losses: dict[str, float] = {}
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epochs
            optimizer.learn_rate = LEARNING_RATE * min(0.1 + 30 * progress, 1 - progress)
            nlp.update(batch, drop=DROPOUT, sgd=optimizer, losses=losses)
        print(
            f"epoch {epoch + 1}: loss {losses['parser']:,.0f}, {time.process_time():.0f} s", file=sys.stderr
        )
    return nlp


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", help="a code such as es")
    parser.add_argument("treebanks", nargs="+", type=Path, help="CoNLL-U files, plain or gzipped")
    parser.add_argument("--models", required=True, type=Path, help="gets the folder LANGUAGE-parser")
    parser.add_argument("--exclude", type=Path, help="sentences to leave out, one a line")
    parser.add_argument("--epochs", type=int, default=15)
    options = parser.parse_args(arguments)

    excluded = read_corpus(options.exclude).splitlines() if options.exclude else []
    trees = [tree for path in options.treebanks for tree in read_trees(path, excluded)]
    nlp = train(trees, options.language, options.models, options.epochs)
    nlp.meta |= {
        "name": f"nebel_{options.language}_parser",
        "description": f"Trained on {len(trees):,} sentences",
    }
    folder = options.models / f"{options.language}-parser"
    shutil.rmtree(folder, ignore_errors=True)
    options.models.mkdir(parents=True, exist_ok=True)
    # The vocabulary is only the treebank's words, which the hashed embeddings do not need.
    nlp.to_disk(folder, exclude=["vocab", "tokenizer"])
    print(f"{folder}: trained on {len(trees):,} sentences")


if __name__ == "__main__":
    main()
