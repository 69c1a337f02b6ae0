"""How figures, times and names are put to a reader: the templates' filters."""

import re
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from markupsafe import Markup, escape

from nebel.text.languages import language_name

_UNITS = (("year", 31_557_600), ("month", 2_629_800), ("day", 86_400), ("hour", 3600), ("minute", 60))

# Any other measure goes by its own name.
_MEASURES = {
    "co_occurrence": "Seen together",
    "cognate": "Alike in spelling",
    "exclusive_links": "Linked to nothing else",
    "explained_by_phrase": "Explained by a phrase",
    "frequency_ratio": "Equally common",
    "kin_of_belief": "Akin to a belief",
    "lead_for_source": "Lead over other translations",
    "lead_for_target": "Lead in the other direction",
    "link_dice": "Share of both terms' links",
    "link_posterior": "The aligner's certainty",
    "links": "Number of links",
    "literal_sentences": "Literal translations",
    "same_tag": "Same part of speech",
    "seed": "In the seed",
    "sentence_confidence": "Well-matched sentences",
    "source_given_target": "Share of the target's uses",
    "support_and_share": "Links and their share",
    "tag_pair": "Parts of speech",
    "target_given_source": "Share of the source's uses",
}


def percent(share: float) -> str:
    """Only certainty is 100%, and only nothing is 0%."""
    return "<1%" if 0 < share < 0.005 else f"{min(share, 0.99) if share < 1 else share:.0%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def when(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in _UNITS:
        if abs(seconds) >= length:
            amount = counted(int(abs(seconds) // length), unit)
            return f"{amount} ago" if seconds > 0 else f"in {amount}"
    return "just now" if seconds > 0 else "in a moment"


def short_name(document: str) -> str:
    """The last part of a path or URL."""
    return re.split(r"[/\\]", document.rstrip("/"))[-1]


def measure_label(name: str) -> str:
    return _MEASURES.get(name.replace(" ", "_")) or name.replace("_", " ").capitalize()


def with_code(text: str) -> Markup:
    """A docstring, with what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]*)`", r"<code>\1</code>", escape(text)))


FILTERS: dict[str, Callable[..., Any]] = {
    "counted": counted,
    "language": cache(language_name),
    "measure": measure_label,
    "number": "{:,}".format,
    "percent": percent,
    "short_name": short_name,
    "when": when,
    "with_code": with_code,
}
