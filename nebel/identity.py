"""Terms and entries are known by a 63-bit hash of their text, so no stage has to ask the store for ids.

Stored workspaces depend on these values. The arithmetic gives the same result on Python's integers and
on wrapping 64-bit ones, so kernels compile these very functions.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

from nebel.text.folding import normalise

MAX_TERM_LENGTH = 200  # characters, of a term that a person gives
SOURCE, TARGET = 0, 1
SIDE_SEEDS = (0x4BF29CE484222325, 0x2C62272E07BB0142)
_MASK = (1 << 63) - 1


def extend_hash(value: int, data: Iterable[int]) -> int:
    """FNV-1a, which can be continued piece by piece."""
    for byte in data:
        value = ((value ^ byte) * 0x100000001B3) & _MASK
    return value


def tidy_term(text: str) -> str:
    """A term as typed, with the spacing, apostrophes and accents that the lexicon uses."""
    return " ".join(normalise(text).replace("’", "'").split())


def term_id(text: str, side: int) -> int:
    return extend_hash(SIDE_SEEDS[side], text.lower().encode())


def pair_id(source_id: Any, target_id: Any) -> Any:
    """Takes two ids, or two arrays of them."""
    return (source_id * 0x5851F42D4C957F2D + target_id) & _MASK


def entry_id(source: str, target: str) -> int:
    return pair_id(term_id(source, SOURCE), term_id(target, TARGET))


def digest(data: bytes) -> int:
    """A hash for whole sentences and files."""
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest()) & _MASK
