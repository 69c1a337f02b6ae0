"""Which language a text is in, judged by its frequent words."""

import re
from collections import Counter
from functools import cache

from nebel.text.resources import load_table

_SAMPLE_CHARACTERS = 2400
_SAMPLE_PLACES = 12
# A kana, ideograph or Hangul syllable stands alone. `\w` lacks the vowel signs of Indic scripts.
_WORD = re.compile(r"[\u3040-\ud7af]|(?:[^\W\d_\u3040-\ud7af]|[\u0900-\u0963])+")
_LEAST_HITS = 4
_CLEAR_LEAD = 1.3
# Running text is a third frequent words; a list of names or titles has next to none.
_LEAST_SHARE = 0.12
_WORDS_TO_PROVE_ABSENCE = 150
_SHARE_OF_ABSENCE = 0.03


def guess_language(text: str) -> str | None:
    """The ISO 639 code of a listed language that clearly leads, else None, as for most short lines."""
    hits, words = _count_hits(text)
    (best, most), (_, second) = [*hits.most_common(2), ("", 0), ("", 0)][:2]
    return best if most >= max(2, _CLEAR_LEAD * second, _LEAST_SHARE * words) else None


def is_language(text: str, language: str) -> bool:
    """False only on clear evidence, so short texts and languages with no word list pass."""
    if language not in load_table("frequent_words"):
        return True
    hits, words = _count_hits(text)
    own, most = hits[language], max(hits.values(), default=0)
    if most >= max(own + _LEAST_HITS, _CLEAR_LEAD * own, _LEAST_SHARE * words):
        return False
    return max(words, text.count(" ")) < _WORDS_TO_PROVE_ABSENCE or own >= _SHARE_OF_ABSENCE * words


def _count_hits(text: str) -> tuple[Counter[str], int]:
    """Frequent words by language, and all words, in a sample from the whole length of the text."""
    if len(text) > _SAMPLE_CHARACTERS:
        width, step = _SAMPLE_CHARACTERS // _SAMPLE_PLACES, len(text) // _SAMPLE_PLACES
        text = " ".join(text[place * step : place * step + width] for place in range(_SAMPLE_PLACES))
    words = Counter(_WORD.findall(text.lower()))
    # A refrain such as "la la la" must not decide alone.
    words = Counter({word: min(count, 2 + len(words) // 25) for word, count in words.items()})
    users = _languages_by_word()
    hits: Counter[str] = Counter()
    for word in filter(users.__contains__, words):
        for language in users[word]:
            hits[language] += words[word]
    return hits, words.total()


@cache
def _languages_by_word() -> dict[str, set[str]]:
    users: dict[str, set[str]] = {}
    for language, words in load_table("frequent_words").items():
        for word in words.split():
            users.setdefault(word, set()).add(language)
    return users
