"""The files under the paths that a user gives, archives opened and clutter left out."""

import os
import zipfile
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from nebel.errors import UnusableDocumentError
from nebel.formats.archives import StoredFile, stored_file, zip_members

# Hidden files, Office's lock files, and the resource forks in zips made on a Mac.
_CLUTTER_PREFIXES = (".", "~$", "__MACOSX")


class Problem(NamedTuple):
    name: str
    on_disk: Path
    reason: str


def list_files(paths: Sequence[Path]) -> tuple[list[StoredFile], list[Problem]]:
    """Each file once, in the order of `paths` and then of names; and what could not be listed."""
    files: list[StoredFile] = []
    problems: list[Problem] = []
    open_zip = lru_cache(maxsize=2)(zipfile.ZipFile)
    for path in dict.fromkeys(found for given in paths for found in _walk(absolute(given), problems)):
        try:
            if path.suffix.lower() == ".zip":
                files += [member for member in zip_members(path, open_zip) if not _is_clutter(member)]
            else:
                files.append(stored_file(path))
        except UnusableDocumentError as error:
            problems.append(Problem(str(path), path, str(error)))
    pictures = {file.path.with_suffix("") for file in files if file.path.suffix.lower() == ".idx"}  # VobSub
    return [
        f for f in files if f.path.suffix.lower() != ".sub" or f.path.with_suffix("") not in pictures
    ], problems


def absolute(path: Path) -> Path:
    """Links are not followed, since a link's own name may be what gives the language."""
    return Path(os.path.normpath(path.absolute()))


def _is_clutter(member: StoredFile) -> bool:
    inside = PurePath(member.name.removeprefix(f"{member.on_disk}#"))
    return any(part.startswith(_CLUTTER_PREFIXES) and part != ".." for part in inside.parts)


def _walk(root: Path, problems: list[Problem]) -> Iterator[Path]:
    def report(error: OSError) -> None:
        problems.append(
            Problem(error.filename, Path(error.filename), f"it cannot be listed: {error.strerror}")
        )

    if not os.path.isdir(root):  # noqa: PTH112 (unlike Path.is_dir, this never raises)
        yield root
        return
    visited = set()
    for folder, subfolders, names in os.walk(root, onerror=report, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(_CLUTTER_PREFIXES))
        for name in sorted(names):
            path = Path(folder, name)
            if not name.startswith(_CLUTTER_PREFIXES) and os.path.isfile(path):  # noqa: PTH113
                yield path
