"""Gettext catalogues, as source (PO) or compiled (MO)."""

import io
import struct
from collections.abc import Iterator
from typing import IO

import polib

from nebel.documents import LanguagePair
from nebel.errors import UnusableDocumentError
from nebel.formats.bitext import Segment, other_languages
from nebel.formats.messages import message_segment, oriented
from nebel.formats.streams import read_whole, text_lines
from nebel.text.languages import Language, identify

_MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_CREDITS = frozenset({"translator-credits", "translator_credits", "Your names", "Your emails"})


def read_catalogue(stream: IO[bytes], languages: LanguagePair, named: Language | None) -> Iterator[Segment]:
    """Translated entries that are neither fuzzy nor obsolete. `named` is the language in the file's path."""
    catalogue = _parse(read_whole(stream), languages)
    written = identify(catalogue.metadata.get("X-Source-Language", "")) or Language("en")
    translated = identify(catalogue.metadata.get("Language", "")) or named
    if translated is None:
        translated = Language(languages[written.code == languages.source])
    elif named and named.code == translated.code and not translated.variety:
        translated = named
    if {written.code, translated.code} != set(languages):
        raise other_languages([written.code, translated.code], languages)
    for entry in catalogue:
        if entry.obsolete or "fuzzy" in getattr(entry, "flags", ()) or entry.msgid in _CREDITS:
            continue
        forms = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        originals = [entry.msgid, entry.msgid_plural] if len(forms) > 1 else [entry.msgid]
        for original, translation in zip(originals, forms, strict=False):
            if original and translation:
                yield oriented(message_segment(original, translation), written, translated, languages)


def _parse(content: bytes, languages: LanguagePair) -> polib.POFile | polib.MOFile:
    try:
        if content.startswith(_MO_MAGIC):
            return polib.mofile(content)
        # polib would end a line at U+2028, and would open a text that is only a file's name.
        lines = (" ".join(line.splitlines()) for line in text_lines(io.BytesIO(content), languages))
        return polib.pofile("#\n" + "\n".join(lines))
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise UnusableDocumentError(
            f"it is not a valid gettext catalogue ({error}); check it with msgfmt"
        ) from error
