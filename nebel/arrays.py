"""Array types, and the one way that loops are compiled and spread over the cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from nebel.cores import worker_count

# The names tell the reader what an array holds; numpy's stubs lose track of that through most arithmetic.
Ints = NDArray[Any]
Floats = NDArray[Any]
Bools = NDArray[Any]

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile once per install. Kernels release the GIL, so plain threads spread them over the cores."""
    compiler = numba.njit(
        cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
    )
    return compiler(function)


def in_threads(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    with ThreadPoolExecutor(worker_count()) as pool:
        return list(pool.map(function, items))


def shares_of_work(offsets: Ints) -> list[tuple[int, int]]:
    """Cut the items whose sizes add up to `offsets` into one range of about equal size for each worker."""
    cuts = np.searchsorted(offsets, np.linspace(0, offsets[-1], worker_count() + 1)[:-1]).tolist()
    return list(zip(cuts, [*cuts[1:], len(offsets) - 1], strict=True))


def offsets_of(sizes: Ints) -> Ints:
    """Where each of some consecutive runs starts, and last where the final one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def run_of_each(offsets: Ints) -> Ints:
    """For each element, the number of the run that holds it."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))
