"""A corpus from OPUS, read from its Moses zip a portion at a time, as it is fetched."""

import hashlib
import re
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlencode

from pydantic import Field, model_validator

from nebel.collect.downloads import PORTION_BYTES, PORTION_PAIRS, RemoteFile, line_text, read_line
from nebel.collect.failures import PageError, SourceError
from nebel.collect.http import Url
from nebel.collect.source import Context, WebOptions
from nebel.documents import Bitext, Document, Unreadable
from nebel.settings import Seconds
from nebel.tasks import Data, Task
from nebel.text.languages import Language, identify

CATALOGUE = "catalogue"
CATALOGUE_BYTES = 64 * 2**20
OPEN_CORPORA = {"europarl", "tatoeba", "wikimatrix", "wikimedia", "wikipedia"}
PT_MEANS_PORTUGAL = {"opensubtitles", "ted2020"}  # they keep Brazilian Portuguese apart, as pt_br

_FILM = re.compile(rb"[^/]+/[^/]+/(\d+)[^/]*/[^/]+\.xml")  # <language>/<year>/<IMDb id>/<subtitle>.xml.gz


class OpusOptions(WebOptions):
    corpus: str = Field(pattern=r"^[\w.-]+$")
    version: str = "latest"
    pairs: list[str] = Field(default=[])  # as OPUS spells them; with a version, no catalogue is needed
    catalogue: Url = "https://opus.nlpl.eu/opusapi/"
    url: Url = "https://object.pouta.csc.fi"
    every: Seconds = 30 * 24 * 3600

    @model_validator(mode="after")
    def _pairs_are_pairs(self) -> Self:
        if any(pair.count("-") != 1 for pair in self.pairs):
            raise ValueError('Write `pairs` as OPUS does, such as ["en-pt_BR"]')
        return self

    def default_name(self) -> str:
        return self.corpus.lower()


class _Row(NamedTuple):
    source: bytes  # empty after the file's end
    target: bytes
    ids: bytes

    @property
    def files(self) -> list[bytes]:
        """The two subtitle files that the line comes from, if the release says."""
        return self.ids.split(maxsplit=2)[:2] if _FILM.match(self.ids) else []


class _Archive:
    """Reads the zip's members side by side. `offsets` is where the next portion starts in each."""

    def __init__(self, file: RemoteFile, url: str, codes: list[str], offsets: list[int]) -> None:
        self.url, self.offsets = url, offsets
        archive = zipfile.ZipFile(file)
        members = {Path(name).suffix.lower(): name for name in archive.namelist()}
        names = [members.get(f".{suffix.lower()}") for suffix in (*codes, "ids")]
        if None in names[:2]:
            raise PageError(f"{url} holds no files that end in .{codes[0]} and .{codes[1]}.")
        self._streams = [archive.open(name) for name in names if name]
        for stream, offset in zip(self._streams, offsets, strict=False):
            stream.seek(offset)
        self.next = self._row()

    def _row(self) -> _Row:
        return _Row(*[*(read_line(stream, self.url) for stream in self._streams), b""][:3])

    def portion(self) -> list[_Row]:
        """One film, or a bounded run of lines."""
        rows, size, files = list[_Row](), 0, self.next.files
        while self.next.source and self.next.target and self.next.files == files:
            rows.append(self.next)
            size += len(self.next.source) + len(self.next.target)
            self.offsets = [offset + len(line) for offset, line in zip(self.offsets, self.next, strict=True)]
            self.next = self._row()
            if len(rows) == PORTION_PAIRS or size > PORTION_BYTES:
                break
        return rows


class OpusSource:
    """One task looks for releases. Each archive is a task whose data says how far it has been read."""

    Options = OpusOptions

    def __init__(self, options: OpusOptions, context: Context) -> None:
        self._options, self._context = options, context
        self._client = context.web.client([options.catalogue, options.url], options.delay, robots=False)
        self._archive: _Archive | None = None

    def step(self) -> list[Document] | None:
        self._context.memory.add(CATALOGUE, every=self._options.every)
        if not (task := self._context.memory.take()):
            return None
        if task.key == CATALOGUE:
            task.every = self._options.every
            self._queue_archives()
            return []
        blocks = self._context.cache / hashlib.sha256(task.key.encode()).hexdigest()[:16]
        if not self._is_wanted(task.data):
            return []  # the settings have changed since it was queued
        try:
            documents = self._read(task, blocks)
        except (zipfile.BadZipFile, zlib.error, EOFError, FileNotFoundError, ValueError) as error:
            shutil.rmtree(blocks, ignore_errors=True)
            raise SourceError(f"{task.key} is damaged ({error}), and is fetched again.") from None
        if not task.unfinished:
            task.every = None
            shutil.rmtree(blocks, ignore_errors=True)
        return documents

    def _queue_archives(self) -> None:
        releases = [release for release in self._releases() if self._is_wanted(release)]
        if not releases:
            raise SourceError(
                f"OPUS lists no {self._context.languages} release of {self._options.corpus}."
                " Check `corpus`, whose letter case counts, `version` and `pairs`."
            )
        for release in releases:
            progress = {name: release[name] for name in ("corpus", "version", "source", "target")}
            progress |= {"line": 0, "offsets": [0, 0, 0]}
            self._context.memory.add(release["url"], progress, every=self._options.every)

    def _releases(self) -> list[Data]:
        options = self._options
        wanted = {"corpus": options.corpus, "preprocessing": "moses", "version": options.version}
        if options.pairs and options.version != "latest":
            folder = f"{options.url.rstrip('/')}/OPUS-{options.corpus}/{options.version}/moses"
            return [
                wanted | {"source": source, "target": target, "url": f"{folder}/{source}-{target}.txt.zip"}
                for source, target in (pair.split("-") for pair in options.pairs)
            ]
        # Releases spell language codes in different ways, so all pairs are listed and sifted here.
        reply = self._client.get(f"{options.catalogue}?{urlencode(wanted)}", limit=CATALOGUE_BYTES)
        return [release for release in reply.json()["corpora"] if release["preprocessing"] == "moses"]

    def _is_wanted(self, release: Data) -> bool:
        options, codes = self._options, [release["source"], release["target"]]
        return (
            release["corpus"] == options.corpus
            and options.version in ("latest", release["version"])
            and (not options.pairs or "-".join(codes).lower() in map(str.lower, options.pairs))
            and {self._language(code).code for code in codes} == set(self._context.languages)
        )

    def _language(self, code: str) -> Language:
        if code == "pt" and self._options.corpus.lower() in PT_MEANS_PORTUGAL:
            return Language("pt", "pt-PT")
        return identify(code) or Language(code)

    def _read(self, task: Task, blocks: Path) -> list[Document]:
        url, progress, origin = task.key, task.data, self._context.name
        codes = [progress["source"], progress["target"]]
        if self._language(codes[0]).code != self._context.languages.source:
            codes.reverse()
        # A reader that raises is spoilt, so it is kept only when the portion is whole.
        archive, self._archive = self._archive, None
        if not archive or (archive.url, archive.offsets) != (url, progress["offsets"]):
            archive = _Archive(RemoteFile(self._client, url, blocks), url, codes, progress["offsets"])
        if not (rows := archive.portion()):
            if archive.next.source.strip() or archive.next.target.strip():
                reason = (
                    f"its two files differ in length after line {progress['line']:,}, so pairs may be wrong"
                )
                return [Document(url, Unreadable(reason), origin)]
            return []
        self._archive, task.unfinished = archive, True
        first = progress["line"] + 1
        progress.update(line=progress["line"] + len(rows), offsets=archive.offsets)
        film = _FILM.match(rows[0].ids)
        bitext = Bitext(
            [line_text(row.source) for row in rows], [line_text(row.target) for row in rows], bool(film)
        )
        return [
            Document(
                f"{url}#{first}-{progress['line']}",
                bitext,
                origin,
                variety=self._language(codes[1]).variety,
                work=f"imdb:{int(film[1])}" if film else None,
                copyrighted=self._options.corpus.lower() not in OPEN_CORPORA,
            )
        ]
