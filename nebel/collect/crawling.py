"""What the sources that follow links share: a bounded crawl that pairs each page with its translation."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator
from requests.utils import requote_uri

from nebel.collect.failures import PageError, SourceError
from nebel.collect.http import Url, host_of
from nebel.collect.source import Context, WebOptions
from nebel.collect.transport import Reply
from nebel.documents import Content, Document, Unreadable
from nebel.errors import UnusableDocumentError
from nebel.formats.pages import Page, parse_page
from nebel.settings import Section
from nebel.tasks import Task
from nebel.text.languages import Language, label_of

_LONGEST_ADDRESS = 2000
_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|ico|css|js|json|xml|rss|pdf|epub|docx?|zip|[gx]z|tgz|bz2|7z|rar|exe|dmg|deb"
    r"|iso|mp[34]|m4a|og[gv]|wav|webm|mkv|avi)$",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


class Rule(Section):
    """How a page's address becomes its translation's."""

    replace: str | None = Field(default=None, min_length=1)
    with_: str | None = Field(default=None, alias="with")
    append: str = ""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if (self.replace is None) != (self.with_ is None) or (self.replace == self.with_ and not self.append):
            raise ValueError(
                'Give `replace` and a different `with`, or `append`: { replace = "/en/", with = "/pt/" }'
            )
        return self

    def apply(self, url: str) -> str | None:
        """None for an address that the rule does not cover, or that is a translation already."""
        old, new = self.replace or "", self.with_ or ""
        # A path such as "/" must not match within "https://host".
        origin = "/".join(url.split("/")[:3]) if old.startswith("/") and not old.startswith("//") else ""
        rest = url.removeprefix(origin)
        is_translation = (old and old in new and new in rest) or (self.append and url.endswith(self.append))
        return None if is_translation or old not in rest else origin + rest.replace(old, new, 1) + self.append


class CrawlOptions(WebOptions):
    start: list[Url] = Field(min_length=1)
    translation: Rule | None = None
    hosts: list[Url] = Field(default_factory=list)  # besides those of `start` and its translation
    depth: int = Field(default=30, ge=0)  # links from a start page
    pages: int = Field(default=100_000, gt=0)  # addresses ever queued
    copyrighted: bool = True

    def default_name(self) -> str:
        return host_of(self.start[0]) or self.kind


class Crawl(ABC):
    """One step is one page and its translation. Start pages alone are looked at again, for new links."""

    def __init__(self, options: Any, context: Context) -> None:
        self._options, self._context = options, context
        self._memory, self._languages = context.memory, context.languages
        rule = options.translation
        translated = [rule.apply(url) or url for url in options.start] if rule else []
        self._client = context.web.client([*options.start, *translated, *options.hosts], options.delay)

    @abstractmethod
    def _links(self, page: Page) -> Iterable[str]:
        """The addresses worth visiting."""

    @abstractmethod
    def _translation_of(self, page: Page) -> str | None:
        """Where the page's counterpart in the other language should be."""

    @abstractmethod
    def _read(self, page: Page, translation: Page | Unreadable | None) -> Content | None:
        """What the page teaches. None if it was not meant to teach anything."""

    def step(self) -> list[Document] | None:
        for url in self._options.start:
            self._memory.add(f"page {requote_uri(url)}", {"depth": 0}, every=self._options.every)
        if not (task := self._memory.take()):
            return None
        url = task.key.partition(" ")[2]
        if self._memory.get(f"read {url}") is not None and not task.every:
            return []
        try:
            return self._visit(url, task)
        except UnusableDocumentError as error:
            return [self._document(url, Unreadable(str(error)))]

    def _visit(self, url: str, task: Task) -> list[Document]:
        reply = self._client.get(url, headers=task.data.get("validators"))
        if reply.unchanged or not (page := self._page(reply)):
            return []
        if task.every:
            task.data["validators"] = reply.validators
        other = self._translation_of(page)
        self._queue([link for link in self._links(page) if link != other], task.data["depth"] + 1)
        if any(self._memory.get(f"read {address}") is not None for address in (url, page.url)):
            return []
        try:
            translation = self._fetch_translation(page, other) if other else None
        except SourceError:
            # Trying again as a task of its own keeps this page's links, whatever becomes of the translation.
            if task.key.startswith("again "):
                raise
            self._memory.add(f"again {url}", {"depth": task.data["depth"]})
            return []
        content = self._read(page, translation)
        if isinstance(translation, Page):
            self._queue(self._links(translation), task.data["depth"] + 1)
            self._memory.put(f"read {translation.url}", {})
        for address in (url, page.url):
            self._memory.put(f"read {address}", {})
        if content is None:
            return []
        if other and isinstance(translation, Page):
            declared = [page.alternates().get(url) for url in (other, page.url)]
            variety = self._variety(other, *declared, translation.language, page.language)
            return [self._document(other, content, variety)]
        return [self._document(url, content, self._variety(url, page.language))]

    def _fetch_translation(self, page: Page, url: str) -> Page | Unreadable:
        try:
            translation = self._page(self._client.get(url))
        except PageError as error:
            return Unreadable(f"it has no translation: {error}")
        if translation is None or translation.url == page.url:
            return Unreadable(f"it has no translation: {url} is not a page of its own")
        self._memory.put(f"read {url}", {})
        return translation

    def _is_start(self, page: Page) -> bool:
        return page.url in map(requote_uri, self._options.start)

    def _code_of(self, page: Page) -> str:
        language = page.alternates().get(page.url) or page.language
        return language.code if language else self._languages.source

    def _alternate(self, page: Page) -> str | None:
        """The page's version in the other language of the pair, by `hreflang`."""
        if (code := self._code_of(page)) not in self._languages:
            return None
        wanted = self._languages[code == self._languages.source]
        return next((url for url, tag in page.alternates().items() if tag and tag.code == wanted), None)

    def _variety(self, url: str, *declared: Language | None) -> str | None:
        target = self._languages.target
        tags = [*declared, label_of(url, [target]).language]
        return next((tag.variety for tag in tags if tag and tag.code == target and tag.variety), None)

    def _page(self, reply: Reply) -> Page | None:
        is_page = "html" in reply.headers.get("Content-Type", "html").lower()
        return parse_page(requote_uri(reply.url), reply.content, self._languages) if is_page else None

    def _queue(self, urls: Iterable[str], depth: int) -> None:
        if depth > self._options.depth:
            return
        queued = (self._memory.get("queued") or {"count": 0})["count"]
        for url in dict.fromkeys(urls):
            wanted = len(url) <= _LONGEST_ADDRESS and not _NOT_A_PAGE.search(urlsplit(url).path)
            if wanted and queued < self._options.pages and self._client.allows(url):
                queued += self._memory.add(f"page {url}", {"depth": depth})
                if queued == self._options.pages:
                    log.warning(
                        "%s: reached its limit of %d addresses (`pages`).", self._context.name, queued
                    )
        self._memory.put("queued", {"count": queued})

    def _document(self, name: str, content: Content, variety: str | None = None) -> Document:
        return Document(name, content, self._context.name, variety, copyrighted=self._options.copyrighted)
