"""A measure is a function from a table of candidates to one number for each, registered with `@measure`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nebel.arrays import Floats
from nebel.measures.table import CandidateTable

FAMILIES = ("simple", "linguistic", "edit_distance", "statistical", "neural")

# NaN means "not measured", and counts neither for nor against. None says so of every candidate.
MeasureFunction = Callable[[CandidateTable], NDArray[Any] | None]


class Measure(NamedTuple):
    name: str
    family: str
    function: MeasureFunction
    categorical: bool  # its values are small codes, not amounts
    uses_beliefs: bool


_MEASURES: dict[str, Measure] = {}


def measure(
    *, categorical: bool = False, uses_beliefs: bool = False
) -> Callable[[MeasureFunction], MeasureFunction]:
    """Register a function under its own name, in the family that its module is named after."""

    def register(function: MeasureFunction) -> MeasureFunction:
        family = function.__module__.rpartition(".")[2]
        _MEASURES[function.__name__] = Measure(function.__name__, family, function, categorical, uses_beliefs)
        return function

    return register


def all_measures() -> dict[str, Measure]:
    for family in FAMILIES:
        import_module(f"nebel.measures.{family}")
    return dict(sorted(_MEASURES.items()))


def compute(table: CandidateTable, *, from_beliefs: bool) -> dict[str, Floats]:
    """The values of the measures that use beliefs, or of the others."""
    values = {
        name: known.function(table)
        for name, known in all_measures().items()
        if known.uses_beliefs == from_beliefs
    }
    return {name: np.asarray(column, np.float32) for name, column in values.items() if column is not None}
