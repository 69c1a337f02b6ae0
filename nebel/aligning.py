"""Align two files without learning from them. A workspace, if there is one, only lends its seed."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from nebel.documents import FilePair, LanguagePair, SentencePair, TextFile
from nebel.errors import NebelError, UnusableDocumentError
from nebel.seed import BUILTIN, SeedEntry, load_seed
from nebel.text.languages import UNKNOWN, language_of, parse_pair
from nebel.workspace import StrPath, Workspace, workspace_folder

if TYPE_CHECKING:
    from nebel.align.words.lines import LineLinks

log = logging.getLogger(__name__)


def align_sentences(
    first: StrPath, second: StrPath, *, languages: str | None = None, state: StrPath | None = None
) -> list[SentencePair]:
    """The sentence pairs of two subtitle, lyric or text files, whose names give their languages."""
    from nebel.align import reading
    from nebel.align.glossary import Glossary
    from nebel.formats.archives import stored_file
    from nebel.formats.streams import MAX_TEXT_BYTES, read_whole

    def text_file(path: Path) -> TextFile:
        with stored_file(path).open() as stream:
            return TextFile(path.name, read_whole(stream, MAX_TEXT_BYTES))

    paths, pair, seed = _prepare(first, second, languages, state)
    glossary = Glossary((entry.source, entry.target) for entry in seed)
    try:
        return reading.align_sentences(FilePair([text_file(paths[0])], [text_file(paths[1])]), pair, glossary)
    except UnusableDocumentError as error:
        raise NebelError(f"{first} and {second}: {error}") from error


def align_words(
    first: StrPath,
    second: StrPath,
    *,
    languages: str | None = None,
    state: StrPath | None = None,
    tokenized: bool = False,
) -> Iterator["LineLinks"]:
    """The word links of two line-parallel files, in portions of consecutive lines."""
    from nebel.align.words.corpus import MAX_TOKENS
    from nebel.align.words.lines import link_lines
    from nebel.formats.archives import stored_file
    from nebel.formats.bitext import parallel_segments, single_spaced

    paths, pair, seed = _prepare(first, second, languages, state)
    too_long = 0
    try:
        segments = parallel_segments(stored_file(paths[0]), stored_file(paths[1]), pair)
        lines = ((single_spaced(segment.source), single_spaced(segment.target)) for segment in segments)
        for links in link_lines(lines, pair, seed, tokenized=tokenized):
            too_long += links.too_long
            yield links
    except UnusableDocumentError as error:
        raise NebelError(f"{first} and {second}: {error}") from error
    if too_long:
        log.warning("%d lines are over the limit of %d tokens, and have no links.", too_long, MAX_TOKENS)


def _prepare(
    first: StrPath, second: StrPath, languages: str | None, state: StrPath | None
) -> tuple[list[Path], LanguagePair, list[SeedEntry]]:
    paths = [Path(first), Path(second)]
    for path in paths:
        if not path.is_file():
            raise NebelError(f"{path}: no such file. Check the path.")
    named = [language.code if (language := language_of(path)) else UNKNOWN for path in paths]
    pair = LanguagePair(*named)
    if languages and set(given := parse_pair(languages)) != set(named):
        pair = given
    return paths, pair, _seed(workspace_folder(state), pair)


def _seed(folder: Path, pair: LanguagePair) -> list[SeedEntry]:
    """A workspace's own lists are in its languages and their order, which need not be the files'."""
    if not (folder / "nebel.toml").exists():
        return load_seed([BUILTIN], pair)
    from nebel.settings import load_settings

    settings = load_settings(folder)
    own = pair
    if set(settings.seed) - {BUILTIN} and (settings.languages or (folder / "nebel.db").exists()):
        own = Workspace(folder).languages
    if own == pair[::-1]:
        return [SeedEntry(target, source, count) for source, target, count in load_seed(settings.seed, own)]
    return load_seed([name for name in settings.seed if name == BUILTIN or own == pair], pair)
