"""Bilingual files in XLIFF 1.2 and 2."""

from collections.abc import Iterator
from functools import cache
from typing import IO

from nebel.documents import LanguagePair
from nebel.formats.bitext import Segment, other_languages
from nebel.formats.messages import message_segment, oriented
from nebel.formats.xml_units import XML_LANG, Element, plain_text, units
from nebel.text.languages import Language, identify

_UNFINISHED_STATES = ("new", "needs-")


def read_xliff(stream: IO[bytes], languages: LanguagePair) -> Iterator[Segment]:
    """Finished translations only: no suggestions, and nothing that is marked as needing work."""
    language_of = cache(lambda tag: identify(tag) or Language(tag))
    seen = set()
    for unit in units(stream, ["trans-unit", "unit"], languages):
        context = {
            key: value for above in reversed([unit, *unit.iterancestors()]) for key, value in above.items()
        }
        if context.get("translate") == "no":
            continue
        for source, target in _translations(unit):
            source_tag = context.get("source-language") or context.get("srcLang") or languages.source
            target_tag = context.get("target-language") or context.get("trgLang") or target.get(XML_LANG)
            written = language_of(source_tag)
            translated = language_of(target_tag or languages[written.code == languages.source])
            seen.update([written.code, translated.code])
            if {written.code, translated.code} == set(languages):
                segment = message_segment(plain_text(source), plain_text(target))
                yield oriented(segment, written, translated, languages)
    if seen and not seen.issuperset(languages):
        raise other_languages(sorted(seen), languages)


def _translations(unit: Element) -> Iterator[tuple[Element, Element]]:
    for holder in unit.findall("{*}segment") or [unit]:
        source, target = holder.find("{*}source"), holder.find("{*}target")
        if source is None or target is None or target.get("state", "").startswith(_UNFINISHED_STATES):
            continue
        sources, targets = _sentences(holder.find("{*}seg-source")), _sentences(target)
        if sources and targets:
            yield from ((sources[key], targets[key]) for key in sources if key in targets)
        else:
            yield source, target


def _sentences(side: Element | None) -> dict[str, Element]:
    """The sentences that a tool has marked within a paragraph, by their ids."""
    marks = [] if side is None else side.iter("{*}mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}
