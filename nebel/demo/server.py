"""Serves the demo site on loopback, and says how to crawl it."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from nebel.demo.pages import site_pages


def sources_toml(base_url: str) -> str:
    """The `[[sources]]` blocks for the site at `base_url`."""
    return f"""\
[[sources]]
kind = "site"
name = "demo-subtitles"
start = ["{base_url}/en/"]
translation = {{ replace = "/en/", with = "/pt-BR/" }}
delay = 0
copyrighted = false

[[sources]]
kind = "lyrics"
name = "demo-lyrics"
start = ["{base_url}/songs/"]
delay = 0
copyrighted = false
"""


@contextmanager
def serve_site(pages: Mapping[str, bytes] | None = None) -> Iterator[str]:
    """Serve `pages`, by default the demo's, on a free port. Gives the base URL, with no final slash."""
    files = site_pages() if pages is None else pages

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if (body := files.get(self.path)) is None:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header(
                "Content-Type", "text/plain" if self.path.endswith((".srt", ".txt")) else "text/html"
            )
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            """The daemon's own log says what was fetched."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
