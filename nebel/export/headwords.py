"""Formats with one article for each headword: StarDict and Anki."""

import csv
import struct
from collections.abc import Iterator
from html import escape
from itertools import tee
from typing import TextIO

from nebel.export.contents import Contents, Objection, Quotation, by_headword, no_objection
from nebel.store.exports import Order, Pair
from nebel.text.languages import language_name

STARDICT_HEADWORD_BYTES = 255


def _articles(
    contents: Contents, order: Order, objection: Objection = no_objection
) -> Iterator[tuple[list[Pair], list[Quotation]]]:
    """Each headword's pairs, and an example of the first if there is one."""
    groups, ahead = tee(by_headword(contents.pairs(order, objection, records=True)))
    leaders = contents.illustrated((group[0] for group in ahead), 1)
    return ((group, quotations) for group, (_, quotations) in zip(groups, leaders, strict=True))


def write_stardict(contents: Contents, info: TextIO, index: TextIO, body: TextIO, synonyms: TextIO) -> None:
    """Inflected forms go in as synonyms, so that an e-reader finds "give" from "gave"."""

    def objection(pair: Pair) -> str | None:
        too_long = len(pair.source.encode()) > STARDICT_HEADWORD_BYTES
        return f"terms over StarDict's {STARDICT_HEADWORD_BYTES} bytes" if too_long else None

    numbers: dict[str, int] = {}
    offset = index_size = forms = 0
    for pairs, quotations in _articles(contents, Order.HEADWORD, objection):
        article = "; ".join([pair.target for pair in pairs])
        for (source, target), _, _ in quotations:
            article += f"\n\n{source}\n{target}"
        size = body.buffer.write(article.encode())
        index_size += index.buffer.write(pairs[0].source.encode() + struct.pack(">xII", offset, size))
        numbers[pairs[0].source] = len(numbers)
        offset += size
    for form, lemma in contents.inflections():
        if lemma in numbers and len(form.encode()) <= STARDICT_HEADWORD_BYTES:
            synonyms.buffer.write(form.encode() + struct.pack(">xI", numbers[lemma]))
            forms += 1
    title = "-".join(map(language_name, contents.languages))
    info.write(
        f"StarDict's dict ifo file\nversion=3.0.0\nbookname=Nebel {title}\n"
        f"wordcount={len(numbers)}\nsynwordcount={forms}\nidxfilesize={index_size}\nsametypesequence=m\n"
    )


def write_anki(contents: Contents, file: TextIO) -> None:
    """Commonest first, which is the order of study. Anki knows a note again by its front."""
    file.write(f"#separator:Tab\n#html:true\n#deck:Nebel {contents.languages}\n#columns:Front\tBack\n")
    # Unquoted, a front that starts with # would be a comment.
    writer = csv.writer(file, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    for pairs, quotations in _articles(contents, Order.COMMONEST_HEADWORD):
        back = escape("; ".join([pair.target for pair in pairs]), quote=False)
        for (source, target), spans, _ in quotations:
            back += f"<br><br>{_marked(source, *spans[:2])}<br>{_marked(target, *spans[2:])}"
        writer.writerow((escape(pairs[0].source, quote=False), back))


def _marked(sentence: str, start: int, end: int) -> str:
    before, term, after = sentence[:start], sentence[start:end], sentence[end:]
    return f"{escape(before, quote=False)}<b>{escape(term, quote=False)}</b>{escape(after, quote=False)}"
