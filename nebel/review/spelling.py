"""From what a person typed to the terms that they may mean."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from string import ascii_lowercase
from typing import Literal, NamedTuple, get_args

from nebel.documents import LanguagePair
from nebel.identity import SOURCE, TARGET, term_id
from nebel.review.wordlist import WordList
from nebel.store import lookup
from nebel.store.database import Database
from nebel.text.dictionaries import dictionary
from nebel.text.folding import fold

Match = Literal["exact", "inflection", "accents", "typo"]
LOOSENESS = get_args(Match)

_MOST_WORDINGS = 200  # of a phrase, on each side
_LONGEST_TYPO = 40  # letters
_NEIGHBOURS = 150
_OWN_PAIRS = 20_000


class Guess(NamedTuple):
    side: int
    term: str
    match: Match


class _WordLists:
    """Gives simplemma the learner's lists, which load in milliseconds where its own take a second."""

    get_dictionary = staticmethod(dictionary)


class Speller:
    def __init__(self, database: Database, languages: LanguagePair, seed: WordList) -> None:
        self._database, self._languages, self._seed = database, languages, seed

    def guesses(self, typed: str) -> Iterator[list[Guess]]:
        """Rounds of guesses, each slower and looser than the last. `typed` is tidy and in lower case."""
        words = typed.split()
        seen = [self._seen(word) for word in words]
        yield [*self._listed(self._seed, typed), *self._wordings(words, seen)]
        own = WordList(lookup.own_pairs(self._database, _OWN_PAIRS))
        yield self._listed(own, typed)
        if all(seen):  # their lemmas are known, so they have no entry: a lemmatiser would only take time
            return
        for read in (self._contracted, self._inflected, partial(self._mended, own=own)):
            yield self._wordings(
                words, [known or read(word) for word, known in zip(words, seen, strict=True)]
            )

    def forms(self, side: int, word: str) -> set[str]:
        """Every way in which the lemmas of this word are written."""
        lemmas = {word, *(guess.term for guess in self._seen(word) if guess.side == side)}
        return lemmas.union(lookup.forms_of(self._database, (term_id(lemma, side) for lemma in lemmas)))

    def _seen(self, word: str) -> list[Guess]:
        """Accents may be left out, but one who types them means them, unless nothing is written so."""
        forms = sorted(lookup.forms_spelt(self._database, [fold(word)]), key=lambda form: -form.occurrences)
        if fold(word) != word:
            forms = [form for form in forms if form.form == word] or forms
        return [
            Guess(side, term, "accents" if form != word else "exact" if term == word else "inflection")
            for side, form, lemma, _ in forms
            for term in dict.fromkeys((lemma, form))
        ]

    @staticmethod
    def _listed(pairs: WordList, typed: str) -> list[Guess]:
        terms = pairs.terms_spelt(fold(typed))
        exact = [Guess(side, term, "exact") for side, term in terms if term.lower() == typed]
        if exact and fold(typed) != typed:
            return exact
        return exact + [Guess(side, term, "accents") for side, term in terms if term.lower() != typed]

    def _contracted(self, word: str) -> list[Guess]:
        """The tokeniser cuts "cannot" and "disse-lhe" apart, so that `forms` has only their pieces."""
        from nebel.text.grammar import load_grammar

        guesses = []
        for side, grammar in enumerate(map(load_grammar, self._languages)):
            hosts = [split.split()[0] for split in grammar.splits if split.replace(" ", "") == word]
            for clitic in (*grammar.enclitics, *(f"-{clitic}" for clitic in grammar.hyphen_clitics)):
                if word.endswith(clitic):
                    hosts.append(word.removesuffix(clitic))
                elif word.endswith(bare := clitic.replace("'", "")):
                    guesses.append(Guess(side, word.removesuffix(bare) + clitic, "accents"))
            guesses += (
                guess._replace(match="inflection")
                for host in hosts
                for guess in self._seen(host)
                if guess.side == side
            )
        return guesses

    def _inflected(self, word: str) -> list[Guess]:
        from simplemma import Lemmatizer
        from simplemma.strategies import DefaultStrategy

        lemmatise = Lemmatizer(
            lemmatization_strategy=DefaultStrategy(dictionary_factory=_WordLists())
        ).lemmatize
        return [
            Guess(side, lemmatise(word, language).lower(), "inflection")
            for side, language in enumerate(self._languages)
        ]

    def _mended(self, word: str, own: WordList) -> list[Guess]:
        """The nearest spellings: any that is one slip away, and those two away that begin alike."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        spelling = fold(word)
        if not 3 <= len(spelling) <= _LONGEST_TYPO:
            return []
        around = lookup.spellings_around(self._database, spelling, _NEIGHBOURS)
        alphabet = set(ascii_lowercase).union(spelling, "".join(around)[:2000])
        slips = lookup.forms_spelt(self._database, _slips(spelling, sorted(alphabet)[:80]))
        pool = {*around, *(fold(form.form) for form in slips), *self._seed.spellings, *own.spellings}
        near = process.extract(
            spelling, sorted(pool), scorer=OSA.distance, score_cutoff=1 + (len(spelling) > 5), limit=20
        )
        return [
            guess._replace(match="typo")
            for other, distance, _ in near
            if distance == near[0][1]
            for guess in (*self._seen(other), *self._listed(self._seed, other), *self._listed(own, other))
        ]

    @staticmethod
    def _wordings(words: list[str], readings: list[list[Guess]]) -> list[Guess]:
        """Each way of putting one reading of every word in a row."""
        wordings = []
        for side in (SOURCE, TARGET):
            choices = [
                dict.fromkeys([Guess(side, word, "exact"), *(g for g in guesses if g.side == side)])
                for word, guesses in zip(words, readings, strict=True)
            ]
            for parts in islice(product(*choices), _MOST_WORDINGS):
                match = max((part.match for part in parts), key=LOOSENESS.index)
                wordings.append(Guess(side, " ".join(part.term for part in parts), match))
        return wordings


def _slips(word: str, alphabet: list[str]) -> set[str]:
    """All that is one deletion, swap, change or insertion away."""
    slips = set()
    for place in range(len(word) + 1):
        head, tail = word[:place], word[place:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips.update(head + letter + rest for letter in alphabet for rest in (tail, tail[1:]))
    return slips
