"""Most of a short command's time goes on imports. This trims them."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nebel.settings import Settings

_ALLOCATIONS_BETWEEN_SCANS = 500_000


class _WithoutTorch:
    """spaCy loads torch wherever it is installed, though the shipped parsers never use it."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "torch":
            raise ModuleNotFoundError("This command does without torch.", name=name)


@contextmanager
def quick_imports(settings: "Settings", pipeline: str | None = None) -> Iterator[None]:
    """Leaves torch out, unless an encoder or a spaCy pipeline may need it.

    It also makes the garbage collector's scans rare, and spares the new modules from the one at the exit.
    """
    finder, thresholds = _WithoutTorch(), gc.get_threshold()
    if not (pipeline or settings.senses.pipelines or settings.neural.enabled):
        sys.meta_path.insert(0, finder)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_SCANS)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)
        if finder in sys.meta_path:
            sys.meta_path.remove(finder)
