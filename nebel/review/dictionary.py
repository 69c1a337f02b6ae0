"""Look-up in either language. A form that has been seen needs no numpy, pydantic or language model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from nebel.documents import LanguagePair
from nebel.errors import UsageError
from nebel.identity import MAX_TERM_LENGTH, SOURCE, TARGET, entry_id, term_id, tidy_term
from nebel.lexicon import Entry, Example, Kind, kind_of
from nebel.review.spelling import LOOSENESS, Guess, Match, Speller
from nebel.review.wordlist import WordList, seed_list
from nebel.store import lookup
from nebel.store.database import Database
from nebel.store.lookup import Event
from nebel.store.sentences import examples_of

_HEADWORDS, _TRANSLATIONS, _EXAMPLES, _EVENTS, _PHRASES = 5, 12, 3, 5, 16
_PHRASES_SIFTED = 100  # for those that hold all of several words
_PLAUSIBLE = 0.25  # the confidence from which a candidate is shown beside better translations
_LIKELIER_AS_TYPED = 30  # how many times commoner a word must be to outrank one that needs no accents added
_PUNCTUATION = ' .,;:!?¿¡…"“”«»()'

# `seed` is a pair from the seed that this workspace's text has not shown.
Standing = Literal["accepted", "believed", "candidate", "seed"]


@dataclass(frozen=True)
class Equivalent:
    translation: str
    source: str  # the pair, in the workspace's direction, as verdicts name it
    target: str
    kind: Kind
    standing: Standing
    confidence: float | None  # None for `seed`
    share: float  # of the sightings of all the translations shown
    sightings: int
    works: int
    varieties: tuple[str, ...]
    examples: list[Example]
    history: list[Event]  # latest first


@dataclass(frozen=True)
class Headword:
    term: str
    language: str
    match: Match  # how it differs from what was typed
    translations: list[Equivalent]
    rejected: list[Entry]


@dataclass(frozen=True)
class Phrase:
    phrase: str
    language: str
    translation: str
    confidence: float
    sightings: int


@dataclass(frozen=True)
class Lookup:
    query: str
    headwords: list[Headword]  # likeliest first
    phrases: list[Phrase]  # beliefs that contain the words, commonest first


class Dictionary:
    def __init__(self, database: Database, languages: LanguagePair) -> None:
        self._database, self._languages = database, languages

    @cached_property
    def _seed(self) -> WordList:
        return seed_list(self._database.path.parent, self._languages)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._database, self._languages, self._seed)

    def lookup(self, term: str) -> Lookup:
        """Find a word or phrase in either language, through inflection, missing accents and typos."""
        if len(term) > MAX_TERM_LENGTH:
            raise UsageError(f"A term may have up to {MAX_TERM_LENGTH} characters. Look up fewer words.")
        query = tidy_term(term.encode(errors="replace").decode().replace("\0", " "))
        typed = query.lower()
        if not typed:
            raise UsageError("Give a word or phrase to look up.")
        headwords: list[Headword] = []
        if (bare := typed.strip(_PUNCTUATION)) != typed:  # an entry of one's own may hold punctuation
            headwords = self._headwords([Guess(side, typed, "exact") for side in (SOURCE, TARGET)])
        if bare and not headwords:
            typed = bare
            headwords = next(filter(None, map(self._headwords, self._speller.guesses(typed))), [])
        phrases = self._phrases(typed, headwords)
        if not phrases and headwords and headwords[0].match != "exact":
            phrases = self._phrases(headwords[0].term.lower(), headwords)
        return Lookup(query, headwords, phrases)

    def _headwords(self, guesses: list[Guess]) -> list[Headword]:
        closest: dict[int, Guess] = {}
        for guess in sorted(guesses, key=lambda guess: LOOSENESS.index(guess.match)):
            closest.setdefault(term_id(guess.term, guess.side), guess)
        stored = set().union(
            *(lookup.terms_with_entries(self._database, side, closest) for side in (SOURCE, TARGET))
        )

        def likelihood(term: int) -> int:
            as_typed = closest[term].match in ("exact", "inflection")
            return (1 + lookup.occurrences_of(self._database, term)) * (_LIKELIER_AS_TYPED if as_typed else 1)

        known = [term for term, guess in closest.items() if term in stored or self._seed.pairs_of(*guess[:2])]
        ranked = sorted(known, key=likelihood, reverse=True)[:_HEADWORDS]
        found = [self._headword(closest[term]) for term in ranked]
        # A stray lemma with nothing but a feeble candidate is shown only for want of better.
        return [headword for headword in found if _is_convincing(headword)] or [
            headword for headword in found if headword.translations
        ]

    def _headword(self, guess: Guess) -> Headword:
        side, term, match = guess
        seeded = {entry_id(*pair): pair for pair in self._seed.pairs_of(side, term)}
        entries = {
            entry.id: entry
            for entry in (
                *lookup.entries_of(self._database, side, term_id(term, side)),
                *lookup.entries_by_id(self._database, seeded),
            )
        }
        standing = [entry for entry in entries.values() if entry.verdict is not False]
        offered = [e for e in standing if e.believed or e.confidence >= _PLAUSIBLE or e.id in seeded]
        offered = sorted(offered or standing, key=lambda e: (not e.verdict, -e.sightings * e.confidence))
        offered = sorted(offered[:_TRANSLATIONS], key=lambda entry: (not entry.believed, -entry.sightings))
        total = sum(entry.sightings for entry in offered)
        translations = [self._translation(entry, side, total) for entry in offered] + [
            Equivalent(pair[1 - side], *pair, kind_of(*pair), "seed", None, 0, 0, 0, (), [], [])
            for entry, pair in seeded.items()
            if entry not in entries
        ]
        written = next(((e.source, e.target)[side] for e in entries.values()), term)
        rejected = [entry for entry in entries.values() if entry.verdict is False]
        return Headword(written, self._languages[side], match, translations, rejected)

    def _translation(self, entry: Entry, side: int, total: int) -> Equivalent:
        return Equivalent(
            (entry.target, entry.source)[side],
            entry.source,
            entry.target,
            entry.kind,
            "accepted" if entry.verdict else "believed" if entry.believed else "candidate",
            entry.confidence,
            entry.sightings / (total or 1),
            entry.sightings,
            entry.works,
            entry.varieties,
            examples_of(self._database, entry.id, _EXAMPLES),
            lookup.history_of(self._database, entry.id, _EVENTS),
        )

    def _phrases(self, typed: str, headwords: list[Headword]) -> list[Phrase]:
        """Each phrase once, with its commonest translation."""
        shown = {(headword.language, headword.term) for headword in headwords}
        phrases: dict[tuple[str, str], Phrase] = {}
        for side, language in enumerate(self._languages):
            if headwords and all(headword.language != language for headword in headwords):
                continue
            # Long words are rare ones, so their few phrases are the ones to sift.
            words = sorted(typed.split(), key=len)
            *others, rarest = (self._speller.forms(side, word) for word in words)
            limit = _PHRASES_SIFTED if others else 2 * _PHRASES
            for entry in lookup.phrases_with(self._database, side, rarest, limit):
                phrase, translation = (entry.target, entry.source) if side else (entry.source, entry.target)
                parts = phrase.lower().split()
                if (language, phrase) not in shown and not any(forms.isdisjoint(parts) for forms in others):
                    found = Phrase(phrase, language, translation, entry.confidence, entry.sightings)
                    phrases.setdefault((language, phrase), found)
        return sorted(phrases.values(), key=lambda phrase: -phrase.sightings)[:_PHRASES]


def _is_convincing(headword: Headword) -> bool:
    return bool(headword.rejected) or any(
        one.confidence is None or one.confidence >= _PLAUSIBLE for one in headword.translations
    )
