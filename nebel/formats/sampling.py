"""The languages that the beginning of a file shows, for when its name gives none."""

import re
from itertools import islice, zip_longest

from nebel.errors import UnusableDocumentError
from nebel.formats.archives import StoredFile
from nebel.formats.decoding import decode
from nebel.formats.rows import read_rows
from nebel.text.identification import guess_language
from nebel.text.languages import UNKNOWN, identify, label_of

_SAMPLE_BYTES = 50_000
_SAMPLE_ROWS = 100
_XML_TAG = re.compile(r"""\b(?:lang|source-language|target-language|srcLang|trgLang)=["']([\w-]+)""")
_CATALOGUE_TAG = re.compile(r"Language: ([\w-]+)")


def written_language(file: StoredFile) -> str | None:
    """Of subtitles or plain text."""
    return guess_language(_beginning(file))


def declared_languages(file: StoredFile) -> list[str]:
    """Of TMX, XLIFF or a gettext catalogue."""
    text = _beginning(file)
    tags = _XML_TAG.findall(text) if text.lstrip().startswith("<") else _CATALOGUE_TAG.findall(text)
    return [language.code for tag in dict.fromkeys(tags) if (language := identify(tag))]


def column_languages(file: StoredFile) -> list[str]:
    """Of a table, by its headings or else its text."""
    try:
        rows = [row.values for row in islice(read_rows(_beginning(file).splitlines()), _SAMPLE_ROWS)]
    except UnusableDocumentError:
        return []
    for row in rows[:5]:
        labels = [label_of(cell) for cell in row]
        if len(headed := [label.language.code for label in labels if label.language and not label.words]) > 1:
            return headed
    return [code for column in zip_longest(*rows, fillvalue="") if (code := guess_language(" ".join(column)))]


def _beginning(file: StoredFile) -> str:
    try:
        with file.open() as stream:
            return decode(stream.read(_SAMPLE_BYTES), [UNKNOWN])
    except UnusableDocumentError:  # the fault is reported when the file is read
        return ""
