"""Tatoeba's weekly exports: two lists of sentences, joined through a list of links."""

import bz2
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nebel.collect.downloads import PORTION_BYTES, PORTION_PAIRS, download, line_text, read_line
from nebel.collect.failures import PageError, SourceError
from nebel.collect.http import Url
from nebel.collect.source import Context, WebOptions
from nebel.documents import Bitext, Document
from nebel.settings import Seconds
from nebel.tasks import Data
from nebel.text.languages import three_letters

EXPORT_BYTES = 512 * 2**20
UNPACKED_BYTES = 2**30

# Where Tatoeba names one member of a family of languages.
_OWN_CODES = {"fa": "pes", "lv": "lvs", "ms": "zsm", "no": "nob", "sw": "swh", "zh": "cmn"}


class TatoebaOptions(WebOptions):
    url: Url = "https://downloads.tatoeba.org/exports/per_language"
    every: Seconds = 7 * 24 * 3600


class TatoebaSource:
    """The task's data holds `newest`, the highest sentence id of the last export that was read."""

    Options = TatoebaOptions

    def __init__(self, options: TatoebaOptions, context: Context) -> None:
        self._options, self._context = options, context
        self._client = context.web.client([options.url], options.delay, robots=False)
        self._joined = context.cache / "joined"

    def step(self) -> list[Document] | None:
        self._context.memory.add("export", every=self._options.every)
        if not (task := self._context.memory.take()):
            return None
        task.every = self._options.every
        if "offset" in task.data and self._joined.exists():
            documents = self._portion(task.data)
            task.unfinished = bool(documents)
            return documents
        task.unfinished = self._prepare(task.data)
        return []

    def _prepare(self, state: Data) -> bool:
        """Download one file or, with all three here, join them. False if the export has not changed."""
        source, target = (_OWN_CODES.get(code) or three_letters(code) for code in self._context.languages)
        names = [
            f"{source}/{source}-{target}_links",
            *(f"{code}/{code}_sentences" for code in (source, target)),
        ]
        links, *sentences = paths = [self._context.cache / f"{Path(name).name}.tsv.bz2" for name in names]
        for name, path in zip(names, paths, strict=True):
            if not path.exists():
                url = f"{self._options.url.rstrip('/')}/{name}.tsv.bz2"
                validators = state.get("validators") if path == links else None
                try:
                    reply = download(self._client, url, path, EXPORT_BYTES, validators)
                except PageError as error:  # not to be put off for a whole week, nor passed over quietly
                    raise SourceError(f"{error} Check that Tatoeba has this pair of languages.") from None
                if path == links and not reply.unchanged:
                    state["next_validators"] = reply.validators
                return not reply.unchanged
        try:
            state["next_newest"] = _join(
                links, sentences[0], sentences[1], self._joined, state.get("newest", 0)
            )
        except (OSError, EOFError, ValueError, PageError) as error:
            shutil.rmtree(self._context.cache)
            raise SourceError(
                f"Tatoeba's export could not be read ({error}), and is fetched again."
            ) from None
        state["offset"] = 0
        return True

    def _portion(self, state: Data) -> list[Document]:
        bitext, ids = Bitext([], []), list[str]()
        with self._joined.open("rb") as joined:
            start = joined.seek(state["offset"])
            while len(ids) < PORTION_PAIRS and joined.tell() - start < PORTION_BYTES:
                if not (line := joined.readline()):
                    break
                link, source, target = line_text(line).split("\t")
                ids.append(link)
                bitext.source.append(source)
                bitext.target.append(target)
            state["offset"] = joined.tell()
        if ids:
            return [Document(f"{self._options.url}#{ids[0]}..{ids[-1]}", bitext, self._context.name)]
        state.update(newest=state.pop("next_newest"), validators=state.pop("next_validators", None))
        del state["offset"]
        shutil.rmtree(self._context.cache)
        return []


def _rows(path: Path, columns: int) -> Iterator[list[bytes]]:
    unpacked = 0
    with bz2.open(path) as stream:
        while line := read_line(stream, path.name):
            if (unpacked := unpacked + len(line)) > UNPACKED_BYTES:
                raise ValueError(
                    f"{path.name} unpacks to more than the limit of {UNPACKED_BYTES // 2**30} GiB"
                )
            row = line.rstrip(b"\r\n").split(b"\t", columns - 1)
            if len(row) == columns and row[0].isdigit():
                yield row


def _join(links: Path, sources: Path, targets: Path, joined: Path, newest: int) -> int:
    """Write the pairs that have a sentence newer than `newest`, and return the highest id among them."""
    partners: defaultdict[int, list[int]] = defaultdict(list)
    for source_id, target_id in (map(int, row) for row in _rows(links, 2)):
        if max(source_id, target_id) > newest:
            partners[source_id].append(target_id)
    wanted = {target_id for target_ids in partners.values() for target_id in target_ids}
    translations = {int(number): text for number, _, text in _rows(targets, 3) if int(number) in wanted}
    with joined.open("wb") as file:
        for number, _, text in _rows(sources, 3):
            for target_id in partners.get(int(number), ()):
                if translation := translations.get(target_id):
                    fields = (b"%b-%d" % (number, target_id), text, translation)
                    file.write(b"\t".join(field.replace(b"\t", b" ") for field in fields) + b"\n")
                    newest = max(newest, int(number), target_id)
    return newest
