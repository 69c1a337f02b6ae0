"""Large text files, read a block at a time."""

from collections.abc import Iterable, Iterator
from typing import IO

from nebel.errors import UnusableDocumentError
from nebel.formats.decoding import decode

MAX_LINE_LENGTH = 1_000_000
MAX_TEXT_BYTES = 20_000_000  # of subtitles or prose
MAX_WHOLE_FILE_BYTES = 64_000_000  # of any other file that cannot be streamed
_BLOCK_BYTES = 1 << 21


def read_whole(stream: IO[bytes], limit: int | None = None) -> bytes:
    limit = limit or MAX_WHOLE_FILE_BYTES
    return within(stream.read(limit + 1), limit)


def within(content: bytes, limit: int) -> bytes:
    if len(content) > limit:
        raise UnusableDocumentError(
            f"it is larger than the limit of {limit // 10**6} MB for its format; split it"
        )
    return content


def text_blocks(stream: IO[bytes], languages: Iterable[str]) -> Iterator[str]:
    while block := stream.read(_BLOCK_BYTES):
        # End on a whole character: at a line's end, and in UTF-16 or UTF-32 at a whole code unit.
        block += stream.readline(4 * MAX_LINE_LENGTH)
        if b"\0" in block[-4:]:
            block += stream.read(-len(block) % 4)
        yield decode(block, languages)


def text_lines(stream: IO[bytes], languages: Iterable[str], *, lone_cr: bool = False) -> Iterator[str]:
    """Lines without their LF. U+2028 and the like never end one, and CR only with `lone_cr`."""
    unfinished = ""
    for block in text_blocks(stream, languages):
        *lines, unfinished = (unfinished + block).split("\r" if lone_cr and "\n" not in block else "\n")
        if max(map(len, [unfinished, *lines])) > MAX_LINE_LENGTH:
            raise UnusableDocumentError(
                f"a line is longer than the limit of {MAX_LINE_LENGTH:,} characters; "
                "save it as text with one sentence a line"
            )
        yield from lines
    if unfinished:
        yield unfinished
