"""One HTTP exchange that ends in time and within its size, whatever the server does."""

import io
import json
import socket
import threading
import time
import weakref
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

import requests
import urllib3
from requests.adapters import HTTPAdapter

from nebel.collect.failures import PageError, SourceError, Stopped, UnreachableError

CONNECT_SECONDS = 10
SLOWEST_BYTES_PER_SECOND = 10_000  # what arrives extends the deadline at this rate
CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # names in any case
    content: bytes  # empty if it went to a file

    @property
    def unchanged(self) -> bool:
        return self.status == 304

    @property
    def validators(self) -> dict[str, str]:
        """The headers that make the next request for this address conditional."""
        names = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
        return {ask: self.headers[told] for told, ask in names.items() if told in self.headers}

    def json(self) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(self.content), dict):
                return found
        raise SourceError(f"{self.url} did not answer in JSON. Check the source's address.")


class _Adapter(HTTPAdapter):
    """Knows its connections, to cut one whose headers never end."""

    def __init__(self) -> None:
        super().__init__()
        self.connections: weakref.WeakSet[Any] = weakref.WeakSet()

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        kind, connections = type(pool).ConnectionCls, self.connections

        def connect(**settings: Any) -> Any:
            connections.add(connection := kind(**settings))
            return connection

        pool.ConnectionCls = connect
        return pool

    def cut(self) -> None:
        for connection in list(self.connections):
            with suppress(OSError, AttributeError):
                connection.sock.shutdown(socket.SHUT_RDWR)


class _Session(requests.Session):
    def resolve_redirects(self, *_: Any, **__: Any) -> Any:
        """Even when told not to follow a redirect, requests would read its body without limit."""
        return iter(())


@dataclass
class _Progress:
    received: int = 0
    abandoned: bool = False
    result: Reply | Exception | None = None


class Transport:
    """Sends one request at a time, each on a thread that can be left behind. It keeps no cookies."""

    def __init__(self, agent: str, timeout: float, stop: threading.Event) -> None:
        self._timeout, self._stop = timeout, stop
        self._adapter = _Adapter()
        self._session = _Session()
        self._session.mount("http://", self._adapter)
        self._session.mount("https://", self._adapter)
        self._session.headers.update({"User-Agent": agent, "Accept-Encoding": "gzip"})
        self._session.auth = lambda request: request  # else passwords from ~/.netrc are sent

    def send(self, request: requests.Request, limit: int, file: BinaryIO | None = None) -> Reply:
        """`limit` counts bytes after decompression. Only a successful reply is written to `file`."""
        progress = _Progress()
        worker = threading.Thread(target=self._work, args=(request, limit, file, progress), daemon=True)
        deadline = time.monotonic() + self._timeout
        worker.start()
        while worker.is_alive() and not self._stop.is_set():
            if time.monotonic() > deadline + progress.received / SLOWEST_BYTES_PER_SECOND:
                break
            worker.join(0.05)
        result, progress.result = progress.result, None
        if isinstance(result, Reply):
            return result
        progress.abandoned = True
        self._adapter.cut()
        if self._stop.is_set():
            raise Stopped
        raise result or SourceError(f"{request.url} did not finish answering within {self._timeout:g} s.")

    def _work(
        self, request: requests.Request, limit: int, file: BinaryIO | None, progress: _Progress
    ) -> None:
        try:
            progress.result = self._exchange(request, limit, file, progress)
        except Exception as error:
            progress.result = _explained(error, request.url)

    def _exchange(
        self, request: requests.Request, limit: int, file: BinaryIO | None, progress: _Progress
    ) -> Reply:
        self._session.cookies.clear()
        with self._session.request(
            request.method,
            request.url,
            headers=request.headers,
            json=request.json,
            stream=True,
            allow_redirects=False,
            timeout=(min(CONNECT_SECONDS, self._timeout / 2), self._timeout),
        ) as response:
            body = io.BytesIO()
            sink = file if file and response.status_code < 300 else body
            while not progress.abandoned and (chunk := response.raw.read1(CHUNK_BYTES, decode_content=True)):
                progress.received += len(chunk)
                if progress.received > limit:
                    raise PageError(f"{request.url} is larger than the limit of {limit / 2**20:g} MiB.")
                sink.write(chunk)
            return Reply(request.url, response.status_code, response.headers, body.getvalue())


def _explained(error: Exception, url: str) -> SourceError:
    """A new error with no traceback, and none of the request's headers in its text."""
    if isinstance(error, SourceError):
        return type(error)(str(error))
    causes = list(_causes(error))
    reason = getattr(causes[-1], "strerror", None) or type(causes[-1]).__name__
    no_connection = (urllib3.exceptions.ConnectTimeoutError, urllib3.exceptions.ProxyError)
    if any(isinstance(cause, no_connection) for cause in causes):
        return UnreachableError(f"Cannot connect to {urllib3.util.parse_url(url).netloc} ({reason}).")
    return SourceError(f"{url} could not be fetched ({reason}).")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
