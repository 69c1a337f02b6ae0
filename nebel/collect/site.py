"""Any bilingual site: pages, and subtitle files, paired by a rule for addresses or by `hreflang`."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from pydantic import Field

from nebel.collect.crawling import Crawl, CrawlOptions
from nebel.collect.failures import PageError
from nebel.collect.pairing import kind_of
from nebel.documents import Content, Document, FilePair, Passages, TextFile, Unreadable
from nebel.formats.pages import Page
from nebel.tasks import Task
from nebel.text.identification import guess_language
from nebel.text.languages import language_name

_EDGE = 5  # paragraphs at each end of a page in which to look for the site's boilerplate


class SiteOptions(CrawlOptions):
    patience: int = Field(default=100, ge=0)  # whole sections of a site are often untranslated


class SiteSource(Crawl):
    Options = SiteOptions

    def _links(self, page: Page) -> Iterable[str]:
        urls = [link.url for link in page.links()]
        if rule := self._options.translation:
            return filter(rule.apply, urls)
        if self._code_of(page) != self._languages.source and not self._is_start(page):
            return []
        alternates = page.alternates()
        return [url for url in urls if url not in alternates and not _is_subtitles(url)]

    def _translation_of(self, page: Page) -> str | None:
        rule = self._options.translation
        return rule.apply(page.url) if rule else self._alternate(page)

    def _read(self, page: Page, translation: Page | Unreadable | None) -> Content | None:
        if isinstance(translation, Page):
            swapped = not self._options.translation and self._code_of(page) == self._languages.target
            return self._passages(*((translation, page) if swapped else (page, translation)))
        if translation or not self._is_start(page):
            return translation
        if not self._options.translation:
            return Unreadable(
                f"it names no {language_name(self._languages.target)} version by hreflang; "
                "if no page does, give the source a `translation` rule"
            )
        if any(self._links(page)):
            return None
        return Unreadable("the source's `translation` rule fits neither it nor any of its links")

    def _visit(self, url: str, task: Task) -> list[Document]:
        rule = self._options.translation
        if not (_is_subtitles(url) and rule and (other := rule.apply(url))):
            return super()._visit(url, task)
        try:
            target = self._download(other)
        except PageError as error:
            return [self._document(url, Unreadable(f"it has no translation: {error}"))]
        return [self._document(other, FilePair([self._download(url)], [target]), self._variety(other))]

    def _download(self, url: str) -> TextFile:
        return TextFile(_path(url).name, self._client.get(url).content)

    def _passages(self, original: Page, translation: Page) -> Content | None:
        source, target = original.paragraphs(), translation.paragraphs()
        if not source:
            return None
        untranslated = set(source) & set(target)
        source = [text for text in source if text not in untranslated]
        target = [t for t in target if t not in untranslated and guess_language(t) != self._languages.source]
        if not source or not target:
            return Unreadable(
                f"its text has not been translated into {language_name(self._languages.target)}"
            )
        source, target = self._fresh(source), self._fresh(target)
        return Passages(source, target) if source and target else None

    def _fresh(self, paragraphs: list[str]) -> list[str]:
        """Without the notices that every page repeats, which would pass for many independent works."""
        edges = dict.fromkeys([*paragraphs[:_EDGE], *paragraphs[-_EDGE:]])
        keys = {text: f"seen {sha256(text.encode()).hexdigest()[:16]}" for text in edges}
        repeated = {text for text, key in keys.items() if self._memory.get(key) is not None}
        for key in keys.values():
            self._memory.put(key, {})
        return [text for text in paragraphs if text not in repeated]


def _path(url: str) -> PurePosixPath:
    return PurePosixPath(unquote(urlsplit(url).path))


def _is_subtitles(url: str) -> bool:
    return kind_of(_path(url), ()) == "timed"
