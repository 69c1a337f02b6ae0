"""robots.txt by RFC 9309. Protego parses; status handling and caching are here."""

import time
from collections.abc import Callable
from urllib.parse import urljoin

from protego import Protego

from nebel.collect.failures import PageError, SourceError, UnreachableError
from nebel.collect.transport import Reply

PRODUCT = "Nebel"
FRESH_SECONDS = 24 * 3600
PARSED_BYTES = 512 * 1024
LONGEST_DELAY = 600


class Robots:
    def __init__(self, fetch: Callable[[str], Reply]) -> None:
        self._fetch = fetch
        self._rules: dict[str, tuple[float, Protego]] = {}

    def admit(self, url: str) -> float:
        """The delay that the site asks for between requests. Raises if `url` may not be fetched."""
        address = urljoin(url, "/robots.txt")
        if address not in self._rules or time.time() - self._rules[address][0] > FRESH_SECONDS:
            self._rules[address] = time.time(), Protego.parse(self._text(address))
        rules = self._rules[address][1]
        if not rules.can_fetch(url, PRODUCT):
            raise PageError(f"{url} is forbidden by the site's robots.txt.")
        delay = rules.crawl_delay(PRODUCT) or 0
        if delay > LONGEST_DELAY:
            raise SourceError(f"{address} asks for a delay above the limit of {LONGEST_DELAY} s.")
        return delay

    def _text(self, address: str) -> str:
        try:
            reply = self._fetch(address)
        except PageError as error:
            raise SourceError(f"{error} Nothing there is crawled until robots.txt can be read.") from None
        if reply.status >= 500:
            raise UnreachableError(f"{address} answered {reply.status}, which forbids crawling for now.")
        if reply.status >= 300:
            return ""
        return reply.content[:PARSED_BYTES].decode("utf-8-sig", errors="replace")
