"""Formats of one entry or sentence a line, for translation tools and models."""

from typing import TextIO

from nebel.export.contents import Contents, by_headword
from nebel.store.exports import Order, Pair

DEEPL_TERM_BYTES = 1024
DEEPL_GLOSSARY_BYTES = 10 * 2**20


def write_omegat(contents: Contents, file: TextIO) -> None:
    def objection(pair: Pair) -> str | None:
        return "terms that start with #, which OmegaT takes for comments" if pair.source[0] == "#" else None

    file.writelines(
        f"{pair.source}\t{pair.target}\t{pair.status}, confidence {pair.confidence:.2f}\n"
        for pair in contents.pairs(Order.MOST_USED, objection)
    )


def write_deepl(contents: Contents, file: TextIO) -> None:
    """Most used first, so each source gets its usual translation and the size limit cuts the rarest."""
    taken: set[str] = set()
    room = DEEPL_GLOSSARY_BYTES

    def objection(pair: Pair) -> str | None:
        nonlocal room
        if pair.source.lower() in taken:
            return "less used translations, since DeepL takes one for each term"
        sizes = len(pair.source.encode()), len(pair.target.encode())
        if max(sizes) > DEEPL_TERM_BYTES:
            return f"terms over DeepL's {DEEPL_TERM_BYTES:,} bytes"
        if room >= 0:
            taken.add(pair.source.lower())
            if pair.status != "accepted" and contents.is_function_word(pair):
                return "function words, whose one translation DeepL would force on every sentence"
        room -= sum(sizes) + len("\t\n")
        return "entries past DeepL's 10 MiB" if room < 0 else None

    file.writelines(f"{pair.source}\t{pair.target}\n" for pair in contents.pairs(Order.MOST_USED, objection))


def _is_phrase(pair: Pair) -> str | None:
    return "phrases, since this format holds single words" if " " in pair.source + pair.target else None


def write_muse(contents: Contents, file: TextIO) -> None:
    file.writelines(
        f"{pair.source} {pair.target}\n".lower() for pair in contents.pairs(Order.MOST_USED, _is_phrase)
    )


def write_moses_lex(contents: Contents, f2e: TextIO, e2f: TextIO) -> None:
    """P(translation | headword), from the sightings of the exported pairs. The headword stands second."""
    for file, pairs in (
        (f2e, contents.pairs(Order.HEADWORD, _is_phrase)),
        (e2f, contents.pairs_turned(Order.HEADWORD, _is_phrase)),
    ):
        for group in by_headword(pairs):
            total = sum([pair.sightings or 1 for pair in group])
            for pair in group:
                file.write(f"{pair.target} {pair.source} {(pair.sightings or 1) / total:.7f}\n".lower())


def write_moses(contents: Contents, first: TextIO, second: TextIO) -> None:
    for _, pairs in contents.sentences():
        first.writelines(f"{source}\n" for source, _ in pairs)
        second.writelines(f"{target}\n" for _, target in pairs)
