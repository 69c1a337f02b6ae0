"""Leave only the words: no markup, labels, adverts or credits."""

import html
import re
from collections import Counter
from functools import cache

from nebel.text.dictionaries import dictionary
from nebel.text.folding import normalise
from nebel.text.resources import load_table

NOTE = "♪"  # opens every sung line that `clean_cues` returns

_BREAK_TAG = re.compile(r"<br ?/?>|\[br\]", re.IGNORECASE)
_TAG = re.compile(r"<(?:rt>[^<\f]{0,99}</rt|/?[a-zA-Z][^<>\n\f]{0,200}|\d[\d:.]{3,12})>")
_OVERRIDE = re.compile(r"\{(?:\\|[a-zA-Z]:)[^{}\n\f]{0,400}\}")
_ENTITY = re.compile(r"&#?\w{2,8};")
# Joiners stay, since Persian and Indic spelling needs them. A terminal's colour code goes with its escape.
_INVISIBLE = re.compile(
    "[\0-\b\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
    r"\ufff9-\ufffc\ufffe\uffff](?:(?<=\x1b)(?:\[[0-9;:?]{0,40}[A-Za-z]|\(B))?"
)
_NOT_A_WORD = re.compile(r"[\W_]+")
# UTF-8 that was read as a Western code page, and letters that could not be read at all.
_GARBLED = re.compile(r"Ã[¡-ª¬-º¼]|â€[™œ¦“”]|Ð[°-¿][ÐÑ]|\w\ufffd|\ufffd\w")


def clean_line(text: str) -> str:
    """Without markup, in NFC, with single spaces as the only white space."""
    if "<" in text or "&" in text or "{" in text:
        text = _strip_markup(text)
    if "  " in text or not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    return normalise(text.strip())


def is_untranslated(source: str, target: str) -> bool:
    """Whether two lines differ in nothing but case, spacing and punctuation."""
    if abs(len(source) - len(target)) > 6:
        return False
    first, second = source[:1].lower(), target[:1].lower()
    if first != second and first.isalnum() and second.isalnum():
        return False
    return _NOT_A_WORD.sub("", source.casefold()) == _NOT_A_WORD.sub("", target.casefold())


def is_garbled(text: str) -> bool:
    """Whether a wrong encoding has spoilt some word, as in `nÃ£o`."""
    return any(mark in text for mark in "Ã€Ð\ufffd") and _GARBLED.search(text) is not None


def _strip_markup(text: str) -> str:
    text = _OVERRIDE.sub("", _TAG.sub("", _BREAK_TAG.sub("\n", text)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\f", " "), text)


# A file's cues are cleaned as one text, which is several times faster than cue by cue. In it every
# line has LF before and after it, a form feed parts the cues, and a vertical tab marks a new speaker.
_NEXT_CUE = "\n\f\n"
_VOICE_TAG = re.compile(r"<v[ .][^<>\n\f]{0,99}>")
_BRACKETED = re.compile(r"\[(?![-\d, ]+\])[^\[\]\f]{0,200}\]:?")
_PARENTHESISED = re.compile(r"\([^()\f]{0,200}\):?")
_STARRED = re.compile(r"\n(?:- ?)?\* ?[^*\f]{1,200}\*(?= *\n)")
_DASH = re.compile(r"\n *+(?:[-–—‐]++(?!\d)|>>+)")
_INLINE_DASH = re.compile(r"([.?!…]) +[-–—] ?(?=[^\W\d]|[¿¡])")
_SPEAKER = re.compile(r"\n\v? *+([^\W\d_][\w.'#&() -]{0,30}+):(?=\s)")
_BARE_ADDRESS = r"[\w.-]{1,60}\.(?:com|org|net|tv)(?:\.\w\w)?\W{0,9}\n"
_WORD_CHARACTER = re.compile(r"[^\W_]")
# Subtitles scanned from a disc have l for I. In these languages no word starts with l and such a consonant.
_SCANNED_LANGUAGES = frozenset({"de", "en", "es", "fr", "it", "nl", "pt"})
_MISREAD_I = re.compile(r"l(?<![\w'’-]l)([bcdfgkmnprstvxz][bcdfghlmnprstv]{0,3}[aeiouà-ú]\w*)")
_MISREAD_ENGLISH = re.compile(r"l(?<![\w'’-]l)(?=(?:t['’]s|['’](?:m|ll|ve|d))\b)")
_DOUBTFUL_ENGLISH = re.compile(r"l(?<![\w'’-]l)(?=(?:[fnst]|sn|ts)?\b)")  # `ln` may be a logarithm


def clean_cues(cues: list[str], language: str = "") -> list[list[str]]:
    """Each cue's speech, as a clean line for each speaker. Adverts and sounds have none."""
    text = "\n" + _NEXT_CUE.join([cue.replace("\f", " ") for cue in cues]).replace("\v", " ") + "\n"
    text = _INVISIBLE.sub("", _strip_markup(_VOICE_TAG.sub("- ", text)))
    text = _mend_scanning(normalise(text).replace("''", '"'), language)
    adverts = _find_adverts(text)
    text = _STARRED.sub("\n\v", _BRACKETED.sub("", text.replace("【", "[").replace("】", "]")))
    text = _PARENTHESISED.sub(_drop_aside, text.replace("（", "(").replace("）", ")"))
    text = _drop_speakers(_INLINE_DASH.sub("\\1\v", _DASH.sub("\n\v", text)))
    text = text.replace("\n# ", "\n" + NOTE).replace("♫", NOTE).replace("♬", NOTE).replace("¶", NOTE)
    speech = [
        [
            _mark_sung(turn) if NOTE in turn else " ".join(turn.split())
            for turn in cue.split("\v")
            if _WORD_CHARACTER.search(turn)
        ]
        for cue in text.split("\f")[: len(cues)]
    ]
    for number in adverts:
        speech[number] = []
    return speech


def _mend_scanning(text: str, language: str) -> str:
    if language == "en":
        text, mended = _MISREAD_ENGLISH.subn("I", text)
        text = _DOUBTFUL_ENGLISH.sub("I", text) if mended >= 3 else text

    def mend(word: re.Match[str]) -> str:
        is_word = any(first + word[1] in dictionary(language) for first in "iI")
        return "I" + word[1] if is_word else word[0]

    return _MISREAD_I.sub(mend, text) if language in _SCANNED_LANGUAGES else text


def _mark_sung(turn: str) -> str:
    return NOTE + " ".join(turn.replace(NOTE, " ").split()).removesuffix(" #")


def _drop_aside(match: re.Match[str]) -> str:
    """Parentheses hold a sound or a speaker, unless they stand within a sentence."""
    before = match.string[max(0, match.start() - 3) : match.start()].rstrip(" ")
    within_sentence = before[-1:].isalnum() or before.endswith(",")
    return match[0] if within_sentence and not match[0].isupper() else ""


def _drop_speakers(text: str) -> str:
    """`ROSS:` is a label. So is `Ross:` where the file has several, since one alone may be speech."""
    found = _SPEAKER.findall(text) if ":" in text else []
    if not found:
        return text
    names = Counter(filter(str.istitle, found))
    lower_case = set(re.findall(r"\w+", text)) if names.total() > 1 else set()
    labels = {name for name in names if name.split()[-1].lower() not in lower_case}
    count = sum(names[name] for name in labels)

    def drop(match: re.Match[str]) -> str:
        name = match[1]
        is_label = name.isupper() or (count > 1 and name in labels) or (count > 9 and name in names)
        return "\n\v" if is_label else match[0]

    return _SPEAKER.sub(drop, text)


def _find_adverts(text: str) -> set[int]:
    """The numbers of the cues that advertise or give credit."""
    lowered = text.lower()
    places = sorted(match.start() for pattern in _advert_patterns() for match in pattern.finditer(lowered))
    suspects, number, previous = set(), 0, 0
    for place in places:
        number += lowered.count("\f", previous, place)
        previous = place
        suspects.add(number)
    cues = text.split("\f") if suspects else []
    return {number for number in suspects if not _is_speech(cues[number])}


def _is_speech(cue: str) -> bool:
    """Tell "translated by a monk" from a credit, which names someone."""
    agency = "|".join(load_table("boilerplate")["agency"])
    rest, phrases = re.subn(rf" (?:{agency}) (?:[a-z]{{1,3}}|[a-z]+ [a-z]+) [a-z]", " _ ", cue)
    return phrases > 0 and not any(pattern.search(rest.lower()) for pattern in _advert_patterns())


@cache
def _advert_patterns() -> list[re.Pattern[str]]:
    table = load_table("boilerplate")
    task, agency, advert = ("|".join(table[key]) for key in ("tasks", "agency", "adverts"))
    credit = rf"(?:{task})(?:[ ,&/]{{1,3}}(?:\w{{1,3}} )?(?:{task})){{0,4}}(?: \w+)??(?: ?:| (?:{agency})\b)"
    # Apart, each pattern starts with a literal, which the engine finds quickly.
    opening = rf"\n[^\w\n]{{0,9}}+(?:{credit}|{advert}|{_BARE_ADDRESS})"
    return [re.compile(pattern) for pattern in (opening, *table["addresses"])]
