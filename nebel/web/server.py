"""Serving the page: in the foreground, or in a process beside the learner."""

import errno
import logging
import multiprocessing
import os
import secrets
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from nebel.errors import NebelError
from nebel.web.guard import is_loopback
from nebel.workspace import Workspace

if TYPE_CHECKING:
    import uvicorn

TOKEN_FILE = "review.token"

log = logging.getLogger(__name__)


def serve(workspace: Workspace, host: str | None = None, port: int | None = None) -> None:
    """Serve until Ctrl-C or SIGTERM. What is not given comes from the settings."""
    settings = workspace.settings.review
    with _listen(host or settings.host, settings.port if port is None else port) as listener:
        _run(workspace, listener, _announce(listener, workspace.folder))


@contextmanager
def serving(workspace: Workspace) -> Iterator[None]:
    """Serve while the caller learns, if the settings ask for it. A page that cannot start stops nothing.

    It has a process of its own, since a thread would wait for the learner's lock on the interpreter
    at every row that it reads.
    """
    process = None
    if workspace.settings.review.enabled:
        try:
            process = _start(workspace)
        except (NebelError, OSError) as error:
            log.warning("Learning without the review page. %s", error)
    try:
        yield
    finally:
        if process:
            process.terminate()
            process.join()


def access_token(address: str, folder: Path) -> str | None:
    """$NEBEL_TOKEN if set; else none on loopback, and elsewhere the workspace's own, made on first use."""
    if token := os.environ.get("NEBEL_TOKEN", "").strip():
        return token
    if is_loopback(address):
        return None
    path = folder / TOKEN_FILE
    path.touch(mode=0o600)
    if not (token := path.read_text(encoding="utf-8-sig").strip()):
        token = secrets.token_urlsafe(24)
        path.write_text(f"{token}\n", encoding="utf-8")
    log.info("The page asks for a password: the token in %s", path)
    return token


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        if error.errno == errno.EADDRINUSE:
            reason += ". If `nebel run` is running, it serves the page there already"
        raise NebelError(
            f"Cannot serve on {host}, port {port}: {reason}. Choose another with --port or --host,"
            " or under [review] in nebel.toml."
        ) from error
    # asyncio sets this only on sockets of its own making. Without it, replies wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(listener: socket.socket, folder: Path) -> str | None:
    """Log the address, and return the token that it needs."""
    address, port = listener.getsockname()[:2]
    token = access_token(address, folder)
    log.info("The review page is at http://%s:%d/", f"[{address}]" if ":" in address else address, port)
    return token


def _start(workspace: Workspace) -> multiprocessing.process.BaseProcess:
    settings = workspace.settings.review
    try:
        listener = _listen(settings.host, settings.port)
    except NebelError:
        listener = _listen(settings.host, 0)
        log.warning("Port %d is not free, so the review page takes another.", settings.port)
    with listener:
        arguments = workspace.folder, listener, _announce(listener, workspace.folder)
        process = multiprocessing.get_context("spawn").Process(target=_run_child, args=arguments)
        process.start()
    return process


def _run_child(folder: Path, listener: socket.socket, token: str | None) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=end_with_parent, daemon=True).start()
    _run(Workspace(folder), listener, token)


def _run(workspace: Workspace, listener: socket.socket, token: str | None) -> None:
    # A plain exit, unlike SIGTERM's default, lets the last answers reach the store.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _server(workspace, token).run([listener])


def _server(workspace: Workspace, token: str | None) -> "uvicorn.Server":
    import uvicorn  # with FastAPI, half a second that the learner's process is spared

    from nebel.web.app import create_app

    config = uvicorn.Config(
        create_app(workspace, token),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
