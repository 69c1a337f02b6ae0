"""Entities, roles, coreference, description classes and speed of the Portuguese analysis.

Run `python -m benchmarks.discourse DATA [PART...]`. Coreference is scored by scorch, from the `bench` extra.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from scorch import scores
from sklearn.metrics import classification_report

from nebel.analyst import Analyst
from nebel.discourse.coreference import PairClassifier, find_chains
from nebel.discourse.descriptions import class_descriptions
from nebel.discourse.endings import choose_endings, with_sure_spans
from nebel.discourse.pairs import Translations
from nebel.discourse.results import Proposition
from tools import train_coreference as training
from tools.train_entities import read_iob2

FOLDS = 5


def _f1(gold: Collection[object], found: Collection[object]) -> str:
    right = len(set(gold) & set(found))
    precision, recall = right / max(len(found), 1), right / len(gold)
    return (
        f"P {precision:.3f} R {recall:.3f} F1 {2 * right / (len(gold) + len(found)):.3f} ({len(gold):,} gold)"
    )


def _lines(sentences: Sequence[Sequence[str]]) -> str:
    return "\n".join(map(" ".join, sentences))


def entities(data: Path) -> None:
    gold, found = [], []
    analyst = Analyst()
    for document, group in groupby(read_iob2(data / "entities/pt-bosque-test.iob2.gz"), lambda s: s.document):
        sentences = list(group)
        result = analyst.analyze(
            _lines([sentence.tokens for sentence in sentences]), language="pt", tokenized=True
        )
        found += [(document, e.sentence, e.start, e.end, e.type) for e in result.entities]
        gold += [
            (document, n, *span, kind) for n, s in enumerate(sentences) for span, kind in s.entities.items()
        ]
    print("entities, exact span and type:", _f1(gold, found))


def roles(data: Path) -> None:
    """Each block is one gold predicate, and only that verb's arguments are scored.

    The gold's tree makes a preposition the head of its phrase and an auxiliary that of its clause, where
    Nebel's has the noun and the main verb. The second figure lets that gold head stand for its content word.
    """
    blocks = (data / "roles/propbank-br-dev.conll").read_text(encoding="utf-8").strip().split("\n\n")
    tables = [[line.split() for line in block.strip().split("\n")] for block in blocks]
    result = Analyst().analyze(
        _lines([[row[1] for row in rows] for rows in tables]), language="pt", tokenized=True
    )
    proposed: dict[tuple[int, int], Proposition] = {(p.sentence, p.predicate): p for p in result.roles}
    for role in ("0", "1"):
        exact, content, found = [], [], []
        for sentence, rows in enumerate(tables):
            predicates = [place for place, row in enumerate(rows) if row[8] != "-"]
            for column, predicate in enumerate(predicates, 9):
                heads = [place for place, row in enumerate(rows) if row[column].startswith(f"(A{role}*")]
                exact += [(sentence, predicate, head) for head in heads]
                content += [(sentence, predicate, _content_word(rows, head)) for head in heads]
                if argument := getattr(proposed.get((sentence, predicate)), f"arg{role}", None):
                    found.append((sentence, predicate, argument.head))
        print(f"Arg{role}, the gold's own head token:", _f1(exact, found))
        print(f"Arg{role}, its content word:", _f1(content, found))


def _content_word(rows: list[list[str]], head: int) -> int:
    while below := [
        n for n, row in enumerate(rows) if int(row[5]) == head + 1 and row[6] in ("P<", "MV", "AUX")
    ]:
        head = below[0]
    return head


def _conll(texts: Sequence[training.Text], responses: Sequence[list[set[training.Place]]]) -> str:
    """The documents are scored as one, which sums their counts as the reference scorer does."""

    def pooled(chains: Sequence[list[set[training.Place]]]) -> list[set[object]]:
        return [{(text, place) for place in chain} for text, own in enumerate(chains) for chain in own]

    key, response = pooled([text.chains for text in texts]), pooled(responses)
    muc, b_cubed, ceaf = (metric(key, response)[2] for metric in (scores.muc, scores.b_cubed, scores.ceaf_e))
    return f"MUC {muc:.3f}, B-cubed {b_cubed:.3f}, CEAF-e {ceaf:.3f}, mean {(muc + b_cubed + ceaf) / 3:.3f}"


def _held_out(
    texts: list[training.Text], more: list[training.Text], translations: Translations
) -> Iterator[tuple[training.Text, PairClassifier, list[training.Text]]]:
    """Each text with endings and a classifier fitted without its fold, and the texts of the other folds."""
    examples = [training.pair_examples(text, translations) for text in texts + more]
    endings = list(map(training.ending_examples, texts + more))
    for fold in range(FOLDS):
        others = [place for place in range(len(texts)) if place % FOLDS != fold]
        classifier = training.fit_pairs([examples[place] for place in others], examples[len(texts) :])
        chooser = training.fit_endings([endings[place] for place in others], endings[len(texts) :])
        for text in texts[fold::FOLDS]:
            # The endings that it was read with came from the shipped model, which has seen it.
            chosen = choose_endings(text.reading.sentences, text.reading.mentions, chooser)
            unseen = replace(text, reading=replace(text.reading, endings=chosen))
            yield unseen, classifier, [texts[place] for place in others]


def coreference(data: Path) -> None:
    """Five-fold cross-validation on Summ-it, with Corref-PT always among the training texts."""
    folder = data / "coreference"
    texts, more = (
        list(training.read_texts(folder / name)) for name in ("summit-25.conll", "corref-pt.conll.gz")
    )
    for label, translations in (("without", {}), ("with", training.seed_translations(texts + more))):
        scored, exact, by_head, classes = [], [], [], []
        for text, classifier, others in _held_out(texts, more, translations):
            chains = find_chains(text.reading.mentions, text.reading.endings, classifier, translations)
            scored.append(text)
            shown = with_sure_spans(chains, text.reading.endings)
            exact.append([set(map(text.place, chain)) for chain in shown])
            span_of = {text.head(place): place for chain in text.chains for place in sorted(chain)}
            by_head.append(
                [{span_of.get((m.sentence, m.head.token), text.place(m)) for m in c} for c in shown]
            )
            if translations:
                gold = training.gold_statuses(text, folder / "summit-25")
                model = training.fit_descriptions(others, folder / "summit-25")
                said = {
                    text.place(m)[:2]: status
                    for m, status in class_descriptions(text.reading.mentions, chains, model)
                }
                classes += [(status, said.get(place, "missed")) for place, status in gold.items()]
        print(f"coreference {label} the lexicon, exact spans: {_conll(scored, exact)}")
        print(f"coreference {label} the lexicon, mentions matched by head: {_conll(scored, by_head)}")
    truth, answers = zip(*classes, strict=True)
    print(classification_report(truth, answers, labels=list(Counter(truth)), digits=3, zero_division=0))


def speed(data: Path) -> None:
    """Processor time with the models loaded, on more and more of one book."""
    verses = (data / "bitext/bible.pt").read_text(encoding="utf-8").split("\n")
    analyst = Analyst()
    analyst.analyze(_lines([verses[:50]]), language="pt")
    for count in (300, 3000):
        text = "\n".join(verses[-count:])
        started = time.process_time()
        analyst.analyze(text, language="pt")
        words = len(text.split())
        print(f"{words:,} words: {np.round(words / (time.process_time() - started), -1):,.0f} a CPU second")


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (entities, roles, coreference, speed)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds entities/, roles/, coreference/ and bitext/")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default, all")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options.data)


if __name__ == "__main__":
    main()
