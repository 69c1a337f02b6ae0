"""The export formats, and how a file's name tells which is meant."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nebel.documents import LanguagePair
from nebel.errors import UsageError
from nebel.export import headwords, json_lines, lines, markup
from nebel.export.spreadsheets import write_entries

ZIP = ".zip"
_TEXT, _TABBED, _CSV, _XML = "text/plain", "text/tab-separated-values", "text/csv", "application/xml"


@dataclass(frozen=True)
class Format:
    """A format of several files has the suffix and media type of their zip archive."""

    name: str
    label: str
    suffix: str
    media_type: str
    write: Callable[..., None]  # takes `Contents`, then a text file for each part
    parts: tuple[str, ...] = ()  # the suffixes of several files; {0} and {1} stand for the languages
    also: tuple[str, ...] = ()  # other suffixes that mean this format
    holds_sentences: bool = False

    def files(self, path: Path, languages: LanguagePair) -> list[Path]:
        """The files that `path`, which is one of them or their common stem, stands for."""
        parts = [part.format(*languages) for part in self.parts]
        stem = path.stem if path.suffix.lower() in (*parts, f".{self.name}") else path.name
        return [path.with_name(stem + part) for part in parts] or [path]


def _several(
    name: str, label: str, write: Callable[..., None], parts: str, *also: str, sentences: bool = False
) -> Format:
    return Format(
        name, label, f".{name}{ZIP}", "application/zip", write, tuple(parts.split()), also, sentences
    )


FORMATS = {
    format.name: format
    for format in (
        Format("tsv", "TSV", ".tsv", _TABBED, partial(write_entries, "\t")),
        Format("csv", "CSV", ".csv", _CSV, partial(write_entries, ",")),
        Format("csv-semicolon", "CSV with semicolons", ".semicolon.csv", _CSV, partial(write_entries, ";")),
        Format(
            "jsonl",
            "JSON Lines with evidence",
            ".jsonl",
            "application/jsonl",
            json_lines.write_json_lines,
            also=(".ndjson",),
        ),
        Format("tbx", "TBX term base", ".tbx", _XML, markup.write_tbx),
        Format("omegat", "OmegaT glossary", ".omegat.txt", _TEXT, lines.write_omegat, also=(".utf8",)),
        Format("deepl", "DeepL glossary", ".deepl.tsv", _TABBED, lines.write_deepl),
        Format("muse", "MUSE dictionary", ".muse.txt", _TEXT, lines.write_muse),
        _several(
            "moses-lex", "Moses lexical tables", lines.write_moses_lex, ".f2e .e2f", ".f2e", ".e2f", ".lex"
        ),
        Format("apertium", "Apertium dictionary", ".dix", _XML, markup.write_dix),
        _several("stardict", "StarDict dictionary", headwords.write_stardict, ".ifo .idx .dict .syn", ".ifo"),
        Format("anki", "Anki notes", ".anki.txt", _TEXT, headwords.write_anki),
        Format("tmx", "Sentences as TMX", ".tmx", _XML, markup.write_tmx, holds_sentences=True),
        _several("moses", "Sentences as Moses files", lines.write_moses, ".{0} .{1}", sentences=True),
    )
}
_BY_SUFFIX = {
    suffix: format
    for format in FORMATS.values()
    for suffix in (f".{format.name}", format.suffix.removesuffix(ZIP), *format.also)
}


def format_named(name: str) -> Format:
    """A format's suffix, such as `dix`, names it too."""
    if format := _BY_SUFFIX.get("." + name.lower().lstrip(".")):
        return format
    raise UsageError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")


def format_of(path: Path) -> Format:
    name = path.name.lower().removesuffix(ZIP)
    if suffixes := [suffix for suffix in _BY_SUFFIX if name.endswith(suffix)]:
        return _BY_SUFFIX[max(suffixes, key=len)]
    choices = [
        format.name for format in FORMATS.values() if not name.endswith(".txt") or format.media_type == _TEXT
    ]
    raise UsageError(f"The name {path.name!r} does not tell the format. Give one of: {', '.join(choices)}.")
