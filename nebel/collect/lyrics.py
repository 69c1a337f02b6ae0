"""Lyric sites: a song and its translation, then the songs that its page links to."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import soupsieve
from pydantic import AfterValidator, Field, model_validator

from nebel.collect.crawling import Crawl, CrawlOptions
from nebel.collect.source import Context
from nebel.documents import Content, Unreadable
from nebel.formats.pages import Page
from nebel.formats.verses import best_pair, verse_blocks
from nebel.text.languages import identify, language_name, words_of

PRESETS = Path(__file__).with_name("lyric_sites.toml")

_TRANSLATION = re.compile(r"translat|tradu[cztk]|ubersetz|vertal")
_LONGEST_LABEL = 5  # words in a link to the translation
_TEXT_BESIDE_A_LIST = 200  # characters


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"Not a regular expression: {error}") from None
    return text


def _selector(text: str) -> str:
    try:
        soupsieve.compile(text)
    except soupsieve.SelectorSyntaxError:
        raise ValueError(f"{text!r} is not a CSS selector") from None
    return text


class LyricsOptions(CrawlOptions):
    preset: str | None = None
    songs: Annotated[str, AfterValidator(_pattern)] | None = None  # the paths of songs
    lists: Annotated[str, AfterValidator(_pattern)] | None = None  # other paths to follow, given `songs`
    verses: list[Annotated[str, AfterValidator(_selector)]] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _with_preset(cls, block: dict[str, Any]) -> dict[str, Any]:
        if "preset" not in block:
            return block
        presets = tomllib.loads(PRESETS.read_text(encoding="utf-8"))
        if (name := str(block["preset"]).lower()) not in presets:
            raise ValueError(f"Unknown preset `{block['preset']}`. Use one of: {', '.join(presets)}")
        return presets[name] | block

    def default_name(self) -> str:
        return self.preset.lower() if self.preset else super().default_name()


class LyricsSource(Crawl):
    Options = LyricsOptions

    def __init__(self, options: LyricsOptions, context: Context) -> None:
        super().__init__(options, context)
        self._blocks = lru_cache(1)(
            partial(verse_blocks, selectors=options.verses, languages=context.languages)
        )

    def _links(self, page: Page) -> Iterable[str]:
        urls = [link.url for link in page.links()]
        songs, lists = self._options.songs, self._options.lists
        if not songs:
            return urls
        plain = [url.partition("?")[0] for url in urls]  # a query only tracks where the click came from
        return [url for pattern in (songs, lists) for url in plain if _fits(pattern, url)]

    def _translation_of(self, page: Page) -> str | None:
        if not self._is_song(page):
            return None
        if rule := self._options.translation:
            return rule.apply(page.url)
        return self._alternate(page) or self._linked_translation(page)

    def _read(self, page: Page, translation: Page | Unreadable | None) -> Content | None:
        if not self._is_song(page):
            return None if self._is_list(page) else _NO_VERSES
        blocks = self._blocks(page)
        more = self._blocks(translation) if isinstance(translation, Page) else []
        if pair := best_pair([*blocks, *more], self._languages):
            return pair
        found = {block.language for block in [*blocks, *more]}
        if found == {self._languages.target} and not more:
            return None  # a site does not translate the songs that are in its own language
        if not found:
            return _NO_VERSES
        if isinstance(translation, Unreadable):
            return translation
        return Unreadable(f"it has no matching verses in {' and '.join(map(language_name, self._languages))}")

    def _is_song(self, page: Page) -> bool:
        return _fits(self._options.songs, page.url) if self._options.songs else bool(self._blocks(page))

    def _is_list(self, page: Page) -> bool:
        """Of a site with no `songs` pattern, a page that has more than links should have had verses."""
        if self._options.songs:
            return True
        linked = sum(len(link.text) for link in page.links())
        return linked > 0 and sum(map(len, page.paragraphs())) < linked + _TEXT_BESIDE_A_LIST

    def _linked_translation(self, page: Page) -> str | None:
        """Of the links that say "translation" or name a language, the one most like this page's address."""
        if best_pair(self._blocks(page), self._languages):
            return None
        own = set(words_of(page.url))
        offers = [
            link.url
            for link in page.links()
            if link.url != page.url and self._client.allows(link.url) and self._offers_translation(link.text)
        ]
        return max(offers, key=lambda url: len(own.intersection(words_of(url))), default=None)

    def _offers_translation(self, label: str) -> bool:
        words = words_of(label)
        named = [identify(word) for word in words if len(word) > 3 or len(words) == 1]
        return len(words) <= _LONGEST_LABEL and (
            any(map(_TRANSLATION.match, words)) or any(tag and tag.code in self._languages for tag in named)
        )


_NO_VERSES = Unreadable(
    "no verses were found on it; if the site has changed, give the source `verses` selectors"
)


def _fits(pattern: str | None, url: str) -> bool:
    return bool(pattern and re.search(pattern, urlsplit(url).path))
