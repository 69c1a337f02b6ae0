"""What a format is given to write, and the count of what it leaves out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from nebel.documents import LanguagePair
from nebel.identity import SOURCE, TARGET
from nebel.selection import Selection
from nebel.store.documents import StoredDocument
from nebel.store.exports import Order, Pair, Snapshot, start_of

# Why a format cannot hold a pair, worded to follow a number, or None if it can.
Objection = Callable[[Pair], str | None]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_BATCH = 2000
_COPYRIGHTED = "{} from copyrighted sources, which leave only when asked for"


class Quotation(NamedTuple):
    source: str
    target: str
    spans: list[int]  # the start and end of the source term, then of the target term
    document: int


def no_objection(pair: Pair) -> None:
    return None


def headword_of(pair: Pair) -> bytes:
    """Equal for the pairs that `Order` puts under one headword."""
    return pair.source.encode().lower()


def by_headword(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    return (list(group) for _, group in groupby(pairs, headword_of))


def credit(document: StoredDocument) -> str:
    """A document's address, or its file's name: the folders of this computer are no one else's business."""
    return document.name if "://" in document.name else re.split(r"[/\\]", document.name)[-1]


def printable(text: str) -> str:
    """With spaces for the characters that break lines or XML, so that offsets hold."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


class Contents:
    """`documents` are those of the selected sources and variety. `languages` are in the order of writing."""

    def __init__(
        self,
        snapshot: Snapshot,
        selection: Selection,
        documents: list[StoredDocument],
        languages: LanguagePair,
        *,
        reverse: bool,
    ) -> None:
        self.languages = languages
        self.tags = [
            selection.variety if (selection.variety or "").startswith(f"{code}-") else code
            for code in languages
        ]
        self.documents = {document.id: document for document in documents}
        self.varieties = cache(
            lambda mask: [name for name, bit in snapshot.varieties.items() if mask >> bit & 1]
        )
        self.written = 0
        self.left_out: Counter[str] = Counter()
        self._snapshot, self._selection, self._reverse = snapshot, selection, reverse

    def pairs(self, order: Order = Order.SUREST, objection: Objection = no_objection) -> Iterator[Pair]:
        for pair in self._snapshot.pairs(self._selection, order, reverse=self._reverse):
            if reason := _unprintable(pair) or objection(pair):
                self.left_out[reason] += 1
            else:
                self.written += 1
                yield pair

    def pairs_turned(self, order: Order, objection: Objection) -> Iterator[Pair]:
        """The same pairs again, in the other direction. They are not counted twice."""
        turned = self._snapshot.pairs(self._selection, order, reverse=not self._reverse)
        return (pair for pair in turned if not (_unprintable(pair) or objection(pair)))

    def illustrated(self, pairs: Iterator[Pair], limit: int) -> Iterator[tuple[Pair, list[Quotation]]]:
        """Each pair with its best examples, from the selected documents that may be quoted."""
        selected = np.fromiter(self.documents, np.int64)
        quotable = np.array([key for key in self.documents if self._may_quote(self.documents[key])], np.int64)
        while batch := list(islice(pairs, _BATCH)):
            slots = self._snapshot.example_slots([pair.id for pair in batch])
            held, usable = (
                np.isin(slots["document"], ids) & (slots["quality"] > 0) for ids in (selected, quotable)
            )
            if withheld := int((held.any(axis=1) & ~usable.any(axis=1)).sum()):
                self.left_out[_COPYRIGHTED.format("entries' examples")] += withheld
            usable &= usable.cumsum(axis=1) <= limit
            chosen = slots[usable]
            sentences = self._snapshot.sentences_at(chosen)
            spans = np.roll(chosen["spans"], 2 * self._reverse, axis=1).tolist()
            quotations: list[list[Quotation]] = [[] for _ in batch]
            for owner, (source, target), span, document in zip(
                usable.nonzero()[0].tolist(),
                self._turned(sentences),
                spans,
                chosen["document"].tolist(),
                strict=True,
            ):
                quotations[owner].append(Quotation(source, target, span, document))
            yield from zip(batch, quotations, strict=True)

    def inflections(self) -> Iterator[tuple[str, str]]:
        """The headwords' language's forms, with their lemmas."""
        return self._snapshot.inflections(TARGET if self._reverse else SOURCE)

    def sentences(self) -> Iterator[tuple[StoredDocument, list[tuple[str, str]]]]:
        since = start_of(self._selection)
        for document in self.documents.values():
            if document.learnt_at < since:
                continue
            if self._may_quote(document):
                pairs = self._snapshot.sentence_pairs(document.id, self._selection.min_confidence)
                self.written += len(pairs)
                yield (
                    document,
                    [(printable(source), printable(target)) for source, target in self._turned(pairs)],
                )
            else:
                self.left_out[_COPYRIGHTED.format("sentence pairs")] += document.sentence_pairs

    def _may_quote(self, document: StoredDocument) -> bool:
        return self._selection.copyrighted or not document.copyrighted

    def _turned(self, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        return [(target, source) for source, target in pairs] if self._reverse else pairs


def _unprintable(pair: Pair) -> str | None:
    text = pair.source + pair.target
    return None if printable(text) == text else "entries with control characters"
