"""Large text files, read a block at a time."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from nebel.errors import UnusableDocumentError
from nebel.formats.decoding import encoding_of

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
    """The encoding is that of the first block that can tell one: English may be ASCII for a long way."""
    blocks = iter(lambda: stream.read(_BLOCK_BYTES), b"")
    for block in blocks:
        if block.isascii() and b"\0" not in block:
            yield block.decode()
        else:
            yield from codecs.iterdecode(chain([block], blocks), encoding_of(block, languages), "replace")


def text_lines(stream: IO[bytes], languages: Iterable[str]) -> Iterator[str]:
    """Lines without their LF. U+2028 and the like never end one, and CR only in a file that has no LF."""
    unfinished = line_end = ""
    for block in text_blocks(stream, languages):
        line_end = line_end or ("\r" if "\n" not in block else "\n")
        *lines, unfinished = (unfinished + block).split(line_end)
        if max(map(len, [unfinished, *lines])) > MAX_LINE_LENGTH:
            raise UnusableDocumentError(
                f"a line is longer than the limit of {MAX_LINE_LENGTH:,} characters; "
                "save it as text with one sentence a line"
            )
        yield from lines
    if unfinished:
        yield unfinished
