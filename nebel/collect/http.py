"""The one HTTP client: honest, paced, obedient to robots.txt and kept to its hosts."""

import threading
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from fnmatch import fnmatchcase
from importlib.metadata import version
from typing import Annotated, Any, BinaryIO
from urllib.parse import urljoin

import requests
from pydantic import AfterValidator
from urllib3.util import parse_url

from nebel.collect.failures import PageError, SourceError, Stopped, WaitError
from nebel.collect.robots import PRODUCT, Robots
from nebel.collect.transport import Reply, Transport

PAGE_BYTES = 16 * 2**20
MOST_REDIRECTS = 10
REDIRECTS = {301, 302, 303, 307, 308}
DEFAULT_PAUSE = 60
LONGEST_PAUSE = 7 * 24 * 3600


def host_of(url: str) -> str | None:
    """The host without `www.`, and any unusual port. None unless `url` is a plain web address."""
    # The parser that makes the connection decides, since parsers disagree about odd addresses.
    with suppress(ValueError):
        parts = parse_url(url)
        if parts.scheme in ("http", "https") and parts.host and not parts.auth:
            port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
            return parts.host.removeprefix("www.") + port
    return None


def _web_address(url: str) -> str:
    if not host_of(url):
        raise ValueError("Give an address that starts with http:// or https:// and holds no password")
    return url


Url = Annotated[str, AfterValidator(_web_address)]


class Web:
    """What all sources share: the user agent, the deadline, the signal to stop and each host's pace."""

    def __init__(
        self, contact: str | None = None, timeout: float = 60, stop: threading.Event | None = None
    ) -> None:
        self.version = version("nebel")
        self.agent = f"{PRODUCT}/{self.version} ({contact or 'a bilingual lexicon learner'})"
        self.timeout = timeout
        self.stop = stop or threading.Event()
        self._lock = threading.Lock()
        self._last_request: dict[str | None, float] = {}
        self._paused_until: dict[str | None, float] = {}

    def client(self, urls: Iterable[str], delay: float, *, robots: bool = True) -> "Client":
        """A client for the hosts of `urls`, where `https://*.example.org` stands for its subdomains.

        Documented APIs and downloads have policies of their own, and pass `robots=False`.
        """
        return Client(self, urls, delay, robots)

    def wait_for_turn(self, url: str, delay: float) -> None:
        host = host_of(url)
        with self._lock:
            if (pause := self._paused_until.get(host, 0) - time.time()) > 0:
                raise WaitError(f"{host} asked for a pause.", pause)
            now = time.monotonic()
            turn = self._last_request[host] = max(now, self._last_request.get(host, now - delay) + delay)
        if self.stop.wait(turn - now):
            raise Stopped

    def pause(self, reply: Reply, at_least: float = 0) -> WaitError:
        """Keep every source off the reply's host for as long as its Retry-After says."""
        seconds = min(max(at_least, _retry_after(reply.headers.get("Retry-After", ""))), LONGEST_PAUSE)
        self._paused_until[host_of(reply.url)] = time.time() + seconds
        return WaitError(f"{host_of(reply.url)} asked for a pause of {seconds:.0f} s.", seconds)


def _retry_after(value: str) -> float:
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return DEFAULT_PAUSE


class Client:
    """One source's way to its hosts. Every failure is one of `nebel.collect.failures`."""

    def __init__(self, web: Web, urls: Iterable[str], delay: float, robots: bool) -> None:
        self._web, self._delay = web, delay
        self._hosts = {host for url in urls if (host := host_of(url))}
        self._transport = Transport(web.agent, web.timeout, web.stop)
        self._robots = Robots(self._fetch_robots) if robots else None

    def allows(self, url: str) -> bool:
        """Whether `url` is on this client's hosts."""
        host = host_of(url)
        return host is not None and any(
            host == known or (known.startswith("*.") and fnmatchcase(f".{host}", known))
            for known in self._hosts
        )

    def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        accept: Collection[int] = (),
        limit: int = PAGE_BYTES,
        file: BinaryIO | None = None,
    ) -> Reply:
        """A successful reply, an `unchanged` one if `headers` held validators, or one in `accept`."""
        request = requests.Request("GET", url, headers=headers)
        return _checked(self._follow(request, limit, file), accept)

    def post(self, url: str, body: Any, *, headers: Mapping[str, str], accept: Collection[int] = ()) -> Reply:
        """Send JSON. A redirect is never followed, as the body may hold a password."""
        request = requests.Request("POST", url, headers=headers, json=body)
        return _checked(self._follow(request, PAGE_BYTES), accept)

    def _fetch_robots(self, url: str) -> Reply:
        return self._follow(requests.Request("GET", url), PAGE_BYTES, is_robots=True)

    def _follow(
        self, request: requests.Request, limit: int, file: BinaryIO | None = None, is_robots: bool = False
    ) -> Reply:
        first = request.url
        for _ in range(MOST_REDIRECTS + 1):
            url = request.url
            # RFC 9309 lets robots.txt, alone, redirect to another host.
            if not (host_of(url) if is_robots else self.allows(url)):
                route = url if url == first else f"{first} redirects to {url}, which"
                raise PageError(f"{route} is not on this source's hosts.")
            asked_delay = self._robots.admit(url) if self._robots and not is_robots else 0
            self._web.wait_for_turn(url, max(self._delay, asked_delay))
            reply = self._transport.send(request, limit, file)
            if reply.status == 429 or (reply.status >= 400 and "Retry-After" in reply.headers):
                raise self._web.pause(reply)
            if reply.status not in REDIRECTS or "Location" not in reply.headers or request.method != "GET":
                return reply
            request = _redirected(request, reply.headers["Location"])
        raise PageError(f"{first} redirects more than {MOST_REDIRECTS} times.")


def _redirected(request: requests.Request, location: str) -> requests.Request:
    try:
        # Headers arrive as Latin-1, but a server that sends more than ASCII here means UTF-8.
        url = urljoin(request.url, location.encode("latin-1").decode(errors="replace"))
        same_origin = urljoin(url, "/") == urljoin(request.url, "/")
    except ValueError:
        raise PageError(f"{request.url} redirects to a malformed address.") from None
    kept = {
        name: value
        for name, value in request.headers.items()
        if same_origin or name.startswith(("If-", "Range", "Accept"))  # any other may be a credential
    }
    return requests.Request("GET", url, headers=kept)


def _checked(reply: Reply, accept: Collection[int]) -> Reply:
    if reply.status < 300 or reply.unchanged or reply.status in accept:
        return reply
    if reply.status in (401, 403):
        raise SourceError(f"{reply.url} refused Nebel ({reply.status}). Check the site's terms.")
    may_pass = reply.status >= 500 or reply.status == 408
    raise (SourceError if may_pass else PageError)(f"{reply.url} answered {reply.status}.")
