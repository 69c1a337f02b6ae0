"""Most of a short command's time goes on imports. This trims them."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _WithoutTorch:
    """spaCy loads torch wherever it is installed, though the shipped parsers never use it."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "torch":
            raise ModuleNotFoundError("This command does without torch.", name=name)


@contextmanager
def quick_imports(*, with_torch: bool) -> Iterator[None]:
    """Also spares the new modules from the garbage collector's scans, until and at the exit."""
    finder = _WithoutTorch()
    if not with_torch:
        sys.meta_path.insert(0, finder)
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        if not with_torch:
            sys.meta_path.remove(finder)
