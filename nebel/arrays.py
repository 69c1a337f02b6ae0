"""Array types, and the one way that loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile once per install. Kernels release the GIL, so plain threads spread them over the cores."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
