"""Translation memories in TMX 1.1 to 1.4."""

from collections.abc import Iterator
from functools import cache
from typing import IO

from nebel.documents import LanguagePair
from nebel.formats.bitext import Segment, other_languages
from nebel.formats.xml_units import XML_LANG, plain_text, units
from nebel.text.languages import Language, identify


def read_tmx(stream: IO[bytes], languages: LanguagePair) -> Iterator[Segment]:
    """A segment for each of a unit's variants in the target language, whichever way it was translated."""
    language_of = cache(lambda tag: identify(tag) or Language(tag or "unnamed"))
    seen: set[str] = set()
    for unit in units(stream, ["tu"], languages):
        variants = [
            (
                language_of(variant.get(XML_LANG) or variant.get("lang", "")),
                plain_text(variant.find("{*}seg")),
            )
            for variant in unit.iterchildren("{*}tuv")
        ]
        seen.update(language.code for language, _ in variants)
        source = next((text for language, text in variants if language.code == languages.source), None)
        for language, text in variants:
            if source is not None and language.code == languages.target:
                yield Segment(source, text, language.variety)
    if seen and not seen.issuperset(languages):
        raise other_languages(sorted(seen), languages)
