"""Who may ask, and for how much."""

import base64
import ipaddress
import re
import secrets

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 4 * 2**20

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'self';"
        b" frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"private, no-cache"),
]
_PORT = re.compile(r":\d+$")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, f"A request may hold {MAX_BODY_BYTES >> 20} MiB. Send it in parts.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive_within_limit, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        # Another site can point its own name at 127.0.0.1, but its requests then carry that name.
        if not self._token and not is_loopback(_PORT.sub("", headers.get("host", ""))):
            detail = "Nebel answers only as localhost. To serve it under another name, set NEBEL_TOKEN."
            return JSONResponse({"detail": detail}, 403)
        if _is_cross_site(scope["method"], headers):
            return JSONResponse({"detail": "Another site may not use this Nebel. Open its own page."}, 403)
        if self._token and scope["path"] != "/healthz" and not _bears(headers, self._token):
            detail = "Give the token as the password, under any user name, or as a Bearer token."
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": 'Basic realm="Nebel"'})
        return None


def _is_cross_site(method: str, headers: Headers) -> bool:
    """Going by the headers that a browser adds and no page can change. Following a link is allowed."""
    if method == "GET" and headers.get("sec-fetch-dest") == "document":
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    given = credentials.strip().encode("latin-1")
    if scheme.lower() == "basic":
        try:
            given = base64.b64decode(given).partition(b":")[2]
        except ValueError:
            return False
    return secrets.compare_digest(given, token.encode())
