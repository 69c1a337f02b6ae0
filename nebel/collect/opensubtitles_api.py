"""A session with the OpenSubtitles REST API. Credentials stay in memory, and go to the API's hosts alone."""

import base64
import json
import os
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlencode

from nebel.collect.failures import PageError, SourceError, WaitError
from nebel.collect.http import Web, host_of
from nebel.collect.transport import Reply
from nebel.tasks import Data

KEY, USERNAME, PASSWORD = (f"OPENSUBTITLES_{name}" for name in ("API_KEY", "USERNAME", "PASSWORD"))
DAY = 24 * 3600
CLOCK_MARGIN = 60
LOGIN_INTERVAL = 120  # the service allows 30 logins an hour


class Api:
    def __init__(self, web: Web, url: str, vip_url: str, delay: float) -> None:
        self._home, self._vip = url.rstrip("/"), vip_url.rstrip("/")
        self._url = self._home
        self._client = web.client([url, vip_url], delay, robots=False)
        self._agent = f"Nebel v{web.version}"
        self._token: str | None = None
        self._expires = self._quota_resets = self._next_relogin = 0.0
        self._login_refused = False

    def check(self) -> None:
        """Raise unless the credentials can be tried."""
        key = os.environ.get(KEY, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise SourceError(f"Set {KEY} to a key from opensubtitles.com/consumers, and restart Nebel.")
        if bool(os.environ.get(USERNAME)) != bool(os.environ.get(PASSWORD)):
            raise SourceError(f"Set both {USERNAME} and {PASSWORD}, or neither, and restart Nebel.")
        if self._login_refused:
            raise SourceError(
                f"OpenSubtitles refused the login. Correct {USERNAME} (not an email address) and {PASSWORD},"
                " and restart Nebel."
            )

    def get(self, path: str, **query: str | int) -> Data:
        """The query goes in canonical form, as any other draws a redirect."""
        text = urlencode(sorted(query.items()), safe=",").lower()
        return self._call(f"{path}?{text}").json()

    def download_link(self, file_id: int) -> str:
        """Spends one of the day's downloads."""
        self._wait_for_quota()
        reply = self._call("download", {"file_id": file_id}, accept={406})
        answer = reply.json()
        if answer.get("remaining", 1) <= 0:
            self._quota_resets = _reset_time(answer)
        if reply.status == 406:
            self._wait_for_quota()
            raise PageError(f"OpenSubtitles would not give file {file_id}.")
        return answer["link"]

    def _wait_for_quota(self) -> None:
        if (seconds := self._quota_resets - time.time()) > 0:
            raise WaitError("The day's downloads are spent.", seconds)

    def _call(self, path: str, body: Data | None = None, accept: Collection[int] = ()) -> Reply:
        if os.environ.get(USERNAME) and time.time() >= self._expires:
            self._log_in()
        reply = self._send(path, body, accept)
        if reply.status == 401 and self._token and time.time() >= self._next_relogin:
            self._next_relogin = time.time() + LOGIN_INTERVAL
            self._log_in()
            reply = self._send(path, body, accept)
        if reply.status == 401:
            raise SourceError(f"OpenSubtitles wants a valid login. Check {USERNAME} and {PASSWORD}.")
        return reply

    def _send(self, path: str, body: Data | None, accept: Collection[int] = ()) -> Reply:
        headers = {
            "Api-Key": os.environ[KEY].strip(),
            "User-Agent": self._agent,
            "Accept": "application/json",
        }
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        url, accept = f"{self._url}/{path}", {401, 403, *accept}
        if body is None:
            reply = self._client.get(url, headers=headers, accept=accept)
        else:
            reply = self._client.post(url, body, headers=headers, accept=accept)
        if reply.status == 403:
            raise SourceError(f"OpenSubtitles refused the key. Check {KEY}.")
        return reply

    def _log_in(self) -> None:
        self._token, self._url, self._expires = None, self._home, 0
        reply = self._send(
            "login", {"username": os.environ[USERNAME], "password": os.environ[PASSWORD]}, {400}
        )
        self._login_refused = reply.status in (400, 401)
        self.check()
        answer = reply.json()
        self._token = answer["token"]
        self._expires = max(_expiry(answer["token"]) - CLOCK_MARGIN, time.time() + LOGIN_INTERVAL)
        if answer.get("base_url") == host_of(self._vip):
            self._url = self._vip


def _expiry(token: str) -> float:
    with suppress(IndexError, KeyError, TypeError, ValueError):
        return float(json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["exp"])
    return time.time() + DAY


def _reset_time(answer: Data) -> float:
    now = time.time()
    with suppress(KeyError, TypeError, ValueError):
        stated = datetime.fromisoformat(answer["reset_time_utc"]).timestamp()
        return min(max(stated, now), now + DAY) + CLOCK_MARGIN
    return now - now % DAY + DAY + CLOCK_MARGIN
