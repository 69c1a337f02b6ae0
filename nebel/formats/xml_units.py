"""What TMX and XLIFF share: streamed XML whose text is mixed with inline codes."""

from collections.abc import Iterator, Sequence
from typing import IO, TypeAlias

from lxml import etree

from nebel.documents import LanguagePair
from nebel.errors import UnusableDocumentError
from nebel.formats.bitext import single_spaced
from nebel.formats.streams import text_blocks

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_TAGS_BETWEEN_UNITS = 2_000_000  # they are held in memory until the next unit ends

# These hold or stand for the original file's formatting. The first kind often stands between words.
_SPACING_CODES = frozenset({"ph", "x", "ut", "cp"})
_PAIRED_CODES = frozenset({"bpt", "ept", "it"})

Element: TypeAlias = etree._Element


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def units(stream: IO[bytes], names: Sequence[str], languages: LanguagePair) -> Iterator[Element]:
    """Each complete element called one of `names`, in any namespace. It is freed after use."""
    parser = etree.XMLPullParser(
        events=["end"],
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",  # editors save in another encoding and leave the declaration as it was
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    tags = 0
    try:
        for number, block in enumerate(text_blocks(stream, languages)):
            if number == 0 and "<!ENTITY" in block:
                raise UnusableDocumentError(
                    "it declares XML entities, which are never expanded; export it again"
                )
            parser.feed((block if number else block.lstrip()).encode())
            tags += block.count("<")
            for _, unit in parser.read_events():
                yield unit
                _free(unit)
                tags = 0
            if tags > MAX_TAGS_BETWEEN_UNITS:
                raise UnusableDocumentError(
                    f"it has more than the limit of {MAX_TAGS_BETWEEN_UNITS:,} tags without a translation; "
                    "check that its suffix fits its format"
                )
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = single_spaced(error.msg)
        raise UnusableDocumentError(f"its XML is malformed ({cause}); export it again") from error


def _free(unit: Element) -> None:
    """With all that came before it, since some tools wrap each unit in a group of its own."""
    unit.clear()
    while (parent := unit.getparent()) is not None:
        while unit.getprevious() is not None:
            del parent[0]
        unit = parent


def plain_text(element: Element | None) -> str:
    """The words of a segment, without its inline codes."""
    if element is None:
        return ""
    pieces = [element.text or ""]
    for child in element:
        if local_name(child) in _SPACING_CODES or child.tag is etree.Entity:
            pieces.append(" ")
        elif local_name(child) not in _PAIRED_CODES:
            pieces.append(plain_text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)
