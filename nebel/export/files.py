"""Where exports go: files that are replaced whole or not at all, pipes, and zip archives."""

import os
import secrets
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from nebel.errors import NebelError

STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))


def is_stream(path: Path) -> bool:
    """Standard output, a pipe or a device, none of which can be replaced."""
    if path in STANDARD_OUTPUT or path.parent == Path("/dev/fd"):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def spoken(path: Path) -> str:
    return "standard output" if path in STANDARD_OUTPUT else str(path)


def _open(file: Path | int, mode: str) -> TextIO:
    return open(file, mode, encoding="utf-8", newline="", closefd=isinstance(file, Path))  # type: ignore[return-value]


@contextmanager
def replacing(paths: Sequence[Path]) -> Iterator[list[TextIO]]:
    """UTF-8 files that take the place of `paths` once all of them are complete."""
    if is_stream(paths[0]):
        with _open(sys.stdout.fileno() if paths[0] in STANDARD_OUTPUT else paths[0], "a") as stream:
            yield [stream]
        return
    if folder := next((path for path in paths if path.is_dir()), None):
        raise NebelError(f"{folder} is a folder. Name a file.")
    finals = [path.resolve() for path in paths]  # a symbolic link stays one
    drafts = [final.with_name(f".nebel-{secrets.token_hex(6)}.part") for final in finals]
    try:
        with ExitStack() as stack:
            finals[0].parent.mkdir(parents=True, exist_ok=True)
            files = []
            for draft, final in zip(drafts, finals, strict=True):
                stack.callback(draft.unlink, missing_ok=True)
                files.append(stack.enter_context(_open(draft, "x")))
                if final.exists():
                    shutil.copymode(final, draft)
            yield files
            for file in files:
                file.flush()
                os.fsync(file.fileno())
                file.close()
            for draft, final in zip(drafts, finals, strict=True):
                draft.replace(final)
    except OSError as error:
        raise NebelError(
            f"{paths[0]} was not written: {error.strerror}. Check that its folder is writable and has space,"
            " and that no program holds the file open."
        ) from error


@contextmanager
def zipping(path: Path, names: Sequence[str]) -> Iterator[list[TextIO]]:
    """UTF-8 files that become the members of one archive."""
    with replacing([path]) as (outer,), tempfile.TemporaryDirectory() as folder:
        members = [Path(folder, name) for name in names]
        with ExitStack() as stack:
            yield [stack.enter_context(_open(member, "x")) for member in members]
        with zipfile.ZipFile(outer.buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for member in members:
                archive.write(member, member.name)
