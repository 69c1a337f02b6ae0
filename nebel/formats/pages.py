"""Web pages: their links, their other languages, and their text without the furniture."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag
from requests.utils import requote_uri

from nebel.documents import LanguagePair
from nebel.errors import UnusableDocumentError
from nebel.formats.bitext import single_spaced
from nebel.formats.decoding import decode
from nebel.text.languages import Language, identify

MAX_NESTING = 250

_INLINE = re.compile(
    r"a|abbr|acronym|b|bd[io]|big|cite|code|data|dfn|em|font|i|img|ins|kbd|mark|q|ruby|s|samp|small|span"
    r"|strong|su[bp]|time|tt|u|var|wbr"
)
_FURNITURE_TAGS = re.compile(
    r"title|script|style|noscript|template|svg|math|iframe|video|audio|nav|aside|header|footer|dialog|button"
    r"|select|textarea|label|del|rt"
)
_FURNITURE_NAMES = re.compile(  # a whole class, id or role
    r"(?:site|page|main|top|doc|user)?[-_]?(?:nav|navbar|navigation|navheader|navfooter|menu|footer|banner"
    r"|contentinfo|breadcrumbs?|toc|pagination|comments?|comentarios?|ads?|share|button|btn|headerlink"
    r"|cookie[\w-]*)",
    re.IGNORECASE,
)
_CODE_NAMES = frozenset({"pre", "highlight", "programlisting", "literallayout", "sourceCode", "code-block"})
_NOT_PROSE = frozenset({"a", "code", "kbd", "samp", "tt"})
_MOSTLY = 0.8


class Link(NamedTuple):
    url: str
    text: str


class Line(NamedTuple):
    text: str
    ancestors: tuple[Tag, ...]  # down to the block that holds it
    inner: Tag  # the element in which it starts
    after_gap: bool  # an empty line or another block comes before it


@dataclass(frozen=True, eq=False)
class Page:
    url: str
    soup: BeautifulSoup

    @property
    def language(self) -> Language | None:
        return identify(str(self.soup.html.get("lang", ""))) if self.soup.html else None

    def links(self) -> list[Link]:
        """The links and subtitle tracks that a crawler may follow."""
        if self.soup.select_one('meta[name="robots" i][content*="nofollow" i]'):
            return []
        anchors = [tag for tag in self.soup.find_all(["a", "track"]) if "nofollow" not in _values(tag, "rel")]
        return [Link(url, single_spaced(tag.get_text())) for url, tag in self._addresses(anchors)]

    def alternates(self) -> dict[str, Language | None]:
        """The versions of this page that `hreflang` names, by address. `<link>` outranks `<a>`."""
        tags = self.soup.find_all("link", hreflang=True) or self.soup.find_all("a", hreflang=True)
        named = [tag for tag in tags if tag["hreflang"] != "x-default"]
        return {url: identify(str(tag["hreflang"])) for url, tag in self._addresses(named)}

    def paragraphs(self) -> list[str]:
        """The running text of the page's main part, without code blocks and lists of links."""
        root = self.soup.select_one("main, [role=main]") or self.soup
        return [line.text for line in lines_of(root, verse=False)]

    def _addresses(self, tags: list[Tag]) -> Iterator[tuple[str, Tag]]:
        base = self.soup.find("base", href=True)
        for tag in tags:
            if address := tag.get("href") or tag.get("src"):
                with suppress(ValueError):
                    here = urljoin(self.url, str(base["href"])) if base else self.url
                    yield requote_uri(urldefrag(urljoin(here, str(address).strip())).url), tag


def parse_page(url: str, content: bytes, languages: LanguagePair) -> Page:
    # Without its XML declaration, XHTML is read as the HTML that browsers take it for.
    text = re.sub(r"^<\?xml[^>]{0,200}>", "", decode(content, languages))
    return Page(url, _ShallowSoup(text, "lxml"))


class _ShallowSoup(BeautifulSoup):
    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) > MAX_NESTING:
            raise UnusableDocumentError(f"its elements are nested deeper than the limit of {MAX_NESTING}")
        super().pushTag(tag)


def _values(tag: Tag, attribute: str) -> list[str]:
    return tag.get_attribute_list(attribute)


def _is_furniture(tag: Tag, verse: bool) -> bool:
    names = [*_values(tag, "class"), *_values(tag, "id"), *_values(tag, "role")]
    if _FURNITURE_TAGS.fullmatch(tag.name) or (
        tag.name != "body" and any(map(_FURNITURE_NAMES.fullmatch, names))
    ):
        return True
    if verse:  # a translation often waits in a hidden tab, so `hidden` is no reason here
        return bool(re.fullmatch(r"h\d|th", tag.name))
    is_code = not _INLINE.fullmatch(tag.name) and not _CODE_NAMES.isdisjoint([tag.name, *names])
    return is_code or tag.has_attr("hidden")


def lines_of(root: Tag, *, verse: bool) -> list[Line]:
    """Paragraphs or, with `verse`, the lines within them. Blocks of links or code are left out."""
    flow = _Flow(root, verse)
    flow.read(root, (root,), prose=True)
    flow.end_line()
    return [
        line
        for line in flow.lines
        if flow.other[id(line.ancestors[-1])] <= _MOSTLY * flow.characters[id(line.ancestors[-1])]
    ]


class _Flow:
    """Lays text out in lines, as a browser would."""

    def __init__(self, root: Tag, verse: bool) -> None:
        self.lines: list[Line] = []
        self.characters: Counter[int] = Counter()  # by block
        self.other: Counter[int] = Counter()  # of those, in links and code
        self._verse = verse
        self._pieces: list[str] = []
        self._start: tuple[tuple[Tag, ...], Tag] = (root,), root
        self._gap = True

    def read(self, tag: Tag, ancestors: tuple[Tag, ...], prose: bool) -> None:
        for child in tag.children:
            if type(child) is NavigableString:
                self._write(child, tag, ancestors, prose)
            elif not isinstance(child, Tag):
                continue
            elif child.name == "br":
                self._break(child)
            elif _INLINE.fullmatch(child.name):
                if not _is_furniture(child, self._verse):
                    self._read_inline(child, ancestors, prose and child.name not in _NOT_PROSE)
            else:
                self.end_line(gap=True)
                if not _is_furniture(child, self._verse):
                    self.read(child, (*ancestors, child), prose)
                    self.end_line(gap=True)

    def _read_inline(self, tag: Tag, ancestors: tuple[Tag, ...], prose: bool) -> None:
        # Lyric sites make a line of each <span> by style sheet.
        words = " ".join(tag.find_all(string=True, recursive=False)).split() if self._verse else []
        is_line = tag.name == "span" and len(words) > 1
        if is_line:
            self.end_line()
        self.read(tag, ancestors, prose)
        if is_line:
            self.end_line()

    def _break(self, tag: Tag) -> None:
        before: PageElement | None = tag.previous_sibling
        if isinstance(before, NavigableString) and before.isspace():
            before = before.previous_sibling
        doubled = isinstance(before, Tag) and before.name == "br"
        if self._verse or doubled:
            self.end_line(gap=doubled)
        elif self._pieces:
            self._pieces.append(" ")

    def _write(self, text: str, tag: Tag, ancestors: tuple[Tag, ...], prose: bool) -> None:
        preformatted = self._verse and (ancestors[-1].name == "pre" or text.strip().count("\n") > 2)
        for number, piece in enumerate(text.split("\n") if preformatted else [text]):
            if number:
                self.end_line(gap=not piece.strip())
            size = len(piece.strip())
            self.characters[id(ancestors[-1])] += size
            self.other[id(ancestors[-1])] += 0 if prose else size
            if size and not self._pieces:
                self._start = ancestors, tag
            if size or self._pieces:
                self._pieces.append(piece)

    def end_line(self, gap: bool = False) -> None:
        if text := single_spaced("".join(self._pieces)):
            self.lines.append(Line(text, *self._start, self._gap))
            self._gap = False
        self._pieces.clear()
        self._gap |= gap
