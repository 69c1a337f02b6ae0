"""Large files: saved whole or a block at a time, and read a bounded portion at a time."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from nebel.collect.failures import PageError
from nebel.collect.http import Client
from nebel.collect.transport import Reply

PORTION_PAIRS, PORTION_BYTES = 5000, 4 * 2**20
LINE_BYTES = 4 * 2**20
BLOCK_BYTES = 2 * 2**20
ARCHIVE_BYTES = 64 * 2**30


def download(
    client: Client, url: str, path: Path, limit: int, headers: Mapping[str, str] | None = None
) -> Reply:
    """Save `url` as `path`, which appears only when it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.part")
    try:
        with partial.open("wb") as file:
            headers = {"Accept-Encoding": "identity", **(headers or {})}
            reply = client.get(url, headers=headers, limit=limit, file=file)
        if not reply.unchanged:
            partial.replace(path)
        return reply
    finally:
        partial.unlink(missing_ok=True)


def read_line(stream: IO[bytes], name: str) -> bytes:
    """Up to and with the next line feed. Empty at the end."""
    line = stream.readline(LINE_BYTES)
    if len(line) == LINE_BYTES:
        raise PageError(f"{name} has a line longer than the limit of {LINE_BYTES // 2**20} MiB.")
    return line


def line_text(line: bytes) -> str:
    return line.decode(errors="replace").rstrip("\r\n")


class RemoteFile(io.RawIOBase):
    """A file on a server, fetched by `Range` as it is read and kept in `folder`, so no part comes twice.

    A server that ignores `Range` sends the whole file as the first block, which serves as well.
    """

    def __init__(self, client: Client, url: str, folder: Path) -> None:
        self._client, self._url, self._folder = client, url, folder
        self._position = 0
        note = folder / "size"
        if not note.exists() or not note.stat().st_size:  # a crash or a full disk can leave it empty
            reply = self._fetch(0, 0, BLOCK_BYTES)
            total = reply.headers.get("Content-Range", "").rpartition("/")[2]
            note.write_text(total if reply.status == 206 else str((folder / "0").stat().st_size))
        self._size = int(note.read_text())
        self._block_bytes = (folder / "0").stat().st_size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = self._size if size < 0 else min(self._size, self._position + size)
        pieces = []
        while self._position < end:
            number, offset = divmod(self._position, self._block_bytes)
            with self._block(number).open("rb") as block:
                block.seek(offset)
                piece = block.read(end - self._position)
            if not piece:
                raise EOFError("a part of it is missing")
            pieces.append(piece)
            self._position += len(piece)
        return b"".join(pieces)

    def _block(self, number: int) -> Path:
        path = self._folder / str(number)
        if not path.exists():
            start = number * self._block_bytes
            end = min(start + self._block_bytes, self._size)
            if (
                self._fetch(number, start, end).headers.get("Content-Range")
                != f"bytes {start}-{end - 1}/{self._size}"
            ):
                raise EOFError("it changed while it was being read")
        return path

    def _fetch(self, number: int, start: int, end: int) -> Reply:
        span = {"Range": f"bytes={start}-{end - 1}"}
        return download(self._client, self._url, self._folder / str(number), ARCHIVE_BYTES, span)
