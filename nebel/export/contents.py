"""What a format is given to write, and the count of what it leaves out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby, islice, pairwise

import numpy as np

from nebel.documents import LanguagePair
from nebel.identity import SOURCE, TARGET
from nebel.selection import Selection
from nebel.store.documents import StoredDocument
from nebel.store.exports import Order, Pair, Snapshot, example_slots, start_of
from nebel.text.tags import FUNCTION_TAGS, Tag

# Why a format cannot hold a pair, worded to follow a number, or None if it can.
Objection = Callable[[Pair], str | None]
# A sentence pair, the start and end of the term in each of its sentences, and its document.
Quotation = tuple[tuple[str, str], list[int], int]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_BATCH = 200  # larger batches live long enough to set off full garbage collections
_COPYRIGHTED = "{} from copyrighted sources, which leave only when asked for"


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

    def pairs(
        self, order: Order = Order.SUREST, objection: Objection = no_objection, *, records: bool = False
    ) -> Iterator[Pair]:
        for pair in self._snapshot.pairs(self._selection, order, reverse=self._reverse, records=records):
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
        """Add to pairs with `records` their best examples from the selected documents that may be quoted."""
        is_selected, is_quotable = np.zeros((2, max(self.documents, default=0) + 2), bool)
        is_selected[list(self.documents)] = True
        is_quotable[list(self.documents)] = list(map(self._may_quote, self.documents.values()))
        while batch := list(islice(pairs, _BATCH)):
            slots = example_slots(batch)
            selected, usable = (
                table.take(slots["document"], mode="clip") & (slots["quality"] > 0)
                for table in (is_selected, is_quotable)
            )
            if withheld := int((selected.any(axis=1) & ~usable.any(axis=1)).sum()):
                self.left_out[_COPYRIGHTED.format("entries' examples")] += withheld
            usable &= usable.cumsum(axis=1) <= limit
            chosen = slots[usable]
            sentences = self._turned(self._snapshot.sentences_at(chosen))
            spans = np.roll(chosen["spans"], 2 * self._reverse, axis=1).tolist()
            quotations = list(zip(sentences, spans, chosen["document"].tolist(), strict=True))
            bounds = pairwise([0, *usable.sum(axis=1).cumsum().tolist()])
            yield from zip(batch, [quotations[start:end] for start, end in bounds], strict=True)

    def is_function_word(self, pair: Pair) -> bool:
        """Of the headword. The tags are one sighting's, so a noun on the other side overrules them."""
        tags = () if " " in pair.source else self._snapshot.tags_of(pair.id, reverse=self._reverse)
        return bool(tags) and tags[0] in FUNCTION_TAGS and tags[1] not in (Tag.NOUN, Tag.PROPN)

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
