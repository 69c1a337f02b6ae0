"""Files on disk and inside archives, behind one interface. Nothing is ever unpacked to disk."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import IO, Any

from nebel.errors import UnusableDocumentError

MAX_MEMBERS = 100_000
MAX_EXPANSION = 200  # text packs about 4 to 1, and wordy XML 30 to 1
_HARMLESS_BYTES = 10_000_000  # up to here any expansion is allowed
_ENCRYPTED = 0x1
_TOO_DENSE = f"it expands to more than the limit of {MAX_EXPANSION} times its size; unpack it first"

_DAMAGE = (
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    UnicodeError,
)

OpenZip = Callable[[Path], zipfile.ZipFile]


@dataclass(frozen=True)
class StoredFile:
    name: str  # the absolute path, then `#member`
    path: PurePath  # where it would lie if unpacked: an archive is a folder
    on_disk: Path
    size: int  # as stored
    opener: Callable[[], AbstractContextManager[IO[bytes]]]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _explained(self.name), self.opener() as stream:
            yield stream


@contextmanager
def _explained(name: str) -> Iterator[None]:
    label = PurePath(name).name
    try:
        yield
    except _DAMAGE as error:
        raise UnusableDocumentError(f"{label} cannot be unpacked ({error}); copy or pack it again") from error
    except OSError as error:
        raise UnusableDocumentError(f"{label} cannot be read: {error.strerror or error}") from error


def stored_file(path: Path) -> StoredFile:
    """A file on disk; `x.gz` is seen as `x`."""
    with _explained(str(path)):
        size = path.stat().st_size
    return _without_gzip(StoredFile(str(path), path, path, size, lambda: path.open("rb")))


def zip_members(archive: Path, open_zip: OpenZip) -> list[StoredFile]:
    """`open_zip` should remember its last results, since each call reads the whole list of members."""
    with _explained(str(archive)):
        members = [member for member in open_zip(archive).infolist() if not member.filename.endswith("/")]
        size = archive.stat().st_size
    if len(members) > MAX_MEMBERS:
        raise UnusableDocumentError(f"it holds more than the limit of {MAX_MEMBERS:,} files; unpack it first")
    if sum(member.file_size for member in members) > _allowance(size):
        raise UnusableDocumentError(_TOO_DENSE)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise UnusableDocumentError("it needs a password; unpack it first")

    def stored(member: zipfile.ZipInfo) -> StoredFile:
        name = member.filename.replace("\\", "/").lstrip("/")
        return StoredFile(
            f"{archive}#{name}",
            archive.with_suffix("") / name,
            archive,
            member.compress_size,
            lambda: open_zip(archive).open(member),
        )

    return [_without_gzip(stored(member)) for member in members]


def _allowance(packed_bytes: int) -> int:
    return max(_HARMLESS_BYTES, MAX_EXPANSION * packed_bytes)


def _without_gzip(file: StoredFile) -> StoredFile:
    if file.path.suffix.lower() != ".gz":
        return file

    @contextmanager
    def unpack() -> Iterator[IO[bytes]]:
        with file.opener() as packed, gzip.GzipFile(fileobj=packed) as unpacked:
            yield io.BufferedReader(_Capped(unpacked, lambda: _allowance(min(packed.tell(), file.size))))

    return replace(file, path=file.path.with_suffix(""), opener=unpack)


class _Capped(io.RawIOBase):
    """Gzip does not state its full size in advance, so each part read is held against what it came from."""

    def __init__(self, stream: gzip.GzipFile, limit: Callable[[], int]) -> None:
        self._stream = stream
        self._limit = limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        if self._stream.tell() > self._limit():
            raise UnusableDocumentError(_TOO_DENSE)
        return count
