"""What the coreference classifier sees of an antecedent and an anaphor.

Vieira, Gonçalves and Souza's eight features are `same head`, `sentences apart`, `antecedent pronoun`,
`anaphor pronoun`, `gender`, `number`, `both subjects` and `synonyms` with `same kind`.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from nebel.arrays import Bools, Floats, Ints
from nebel.discourse.mentions import Mention
from nebel.discourse.results import Form
from nebel.discourse.roles import SUBJECTS
from nebel.text.folding import fold
from nebel.text.tags import Tag
from nebel.text.tokens import number

Translations = Mapping[str, Sequence[str]]
"""Each lemma's translations. Words that share one are near-synonyms."""

NEAREST = 40
_SAME_WORD = 4
# Past this, "o homem" is probably another man. Names carry through a whole book.
_SENTENCES_FOR_NOUNS = 40
_STEM = 5
_BLOCK = 250


def _lemmas(mention: Mention, label: str) -> str:
    return " ".join(word.lemma for word in mention.head.dependents(label))


# What two mentions may have the same, or differ in. An empty value is neither.
_COMPARED: dict[str, Callable[[Mention], str]] = {
    "gender": lambda m: m.gender,
    "number": lambda m: m.number,
    "kind": lambda m: m.kind,
    "wording": lambda m: " ".join((m.determiner, m.head.lower, *sorted(m.modifiers))),
    "head form": lambda m: m.head.lower,
    "adjectives": lambda m: _lemmas(m, "amod"),
    "complements": lambda m: _lemmas(m, "nmod"),
    "count": lambda m: _lemmas(m, "nummod"),
    "preposition": lambda m: _lemmas(m, "case"),
    "governing word": lambda m: m.head.head.lemma if m.head.head else "",
}


class Pairs:
    """Each mention with the nearest before it and the last few that share a word, so work is linear."""

    def __init__(self, mentions: Sequence[Mention], translations: Translations) -> None:
        self._mentions = mentions
        self._translations = [frozenset(() if m.name else translations.get(m.key, ())) for m in mentions]
        self._names = [frozenset(fold(word) for word in m.name if word != word.lower()) for m in mentions]
        self._cores = [frozenset(m.key.split()) for m in mentions]
        self._initials = ["".join(word[0] for word in m.name if word[0].isupper()) for m in mentions]
        self._key = number([m.key for m in mentions])[0]
        self._sentence = self._column(lambda m: m.sentence)
        self._own = self._own_features()
        # An unknown value is numbered 0.
        self._codes = {name: number(["", *map(read, mentions)])[0][1:] for name, read in _COMPARED.items()}

    def blocks(self) -> Iterator[tuple[Ints, Ints, dict[str, NDArray[Any]]]]:
        """Antecedents, anaphors in rising order, and a column for each feature."""
        by_word: defaultdict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_SAME_WORD))
        firsts: list[int] = []
        seconds: list[int] = []
        for place, mention in enumerate(self._mentions):
            earlier = set(range(max(0, place - NEAREST), place))
            if mention.form != "pronoun":
                initials = [self._initials[place].lower()] if len(self._initials[place]) > 1 else []
                for word in {mention.key, *self._names[place], *initials, *self._translations[place]}:
                    earlier.update(far for far in by_word[word] if self._within_reach(far, mention))
                    by_word[word].append(place)
            firsts += sorted(earlier)
            seconds += [place] * len(earlier)
            if firsts and (place % _BLOCK == 0 or place == len(self._mentions) - 1):
                first, second = np.array(firsts), np.array(seconds)
                yield first, second, self._features(first, second)
                firsts, seconds = [], []

    def _within_reach(self, place: int, anaphor: Mention) -> bool:
        antecedent = self._mentions[place]
        both_names = bool(antecedent.name and anaphor.name)
        return both_names or anaphor.sentence - antecedent.sentence <= _SENTENCES_FOR_NOUNS

    def _column(self, read: Callable[[Mention], Any]) -> NDArray[Any]:
        return np.array([read(mention) for mention in self._mentions])

    def _own_features(self) -> dict[str, Floats]:
        seen: Counter[str] = Counter()
        repeats = []
        for mention in self._mentions:
            repeats.append(min(seen[mention.key], 3) / 3)
            seen[mention.key] += 1
        form, determiner, kind, label = (
            self._column(read)
            for read in (lambda m: m.form, lambda m: m.determiner, lambda m: m.kind, lambda m: m.head.label)
        )
        subject, definite = np.isin(label, SUBJECTS), np.isin(determiner, ("definite", "demonstrative"))

        def with_its_head(wanted: Bools | None = None) -> Floats:
            """How many of the text's mentions, or of the wanted ones, have each one's head."""
            return np.bincount(self._key, wanted)[self._key]

        columns = {
            **{sort: form == sort for sort in get_args(Form) if sort != "other"},
            **{sort or "bare": determiner == sort for sort in ("indefinite", "contrasting", "other", "")},
            **{sort: kind == sort for sort in ("PER", "ORG", "LOC")},
            "time or amount": np.isin(kind, ("time", "amount")),
            "subject": subject,
            "oblique": label == "obl",
            "of no kind": kind == "",
            "object": label == "obj",
            "inside a phrase": label == "nmod",
            "apposed": label == "appos",
            "joined": self._column(lambda m: m.head.label == "conj" or bool(m.head.dependent("conj"))),
            "plural": self._column(lambda m: m.number == "Plur"),
            "modifiers": self._column(lambda m: min(len(m.modifiers), 3) / 3),
            "has a clause": self._column(lambda m: bool(m.head.dependent("acl", "acl:relcl"))),
            "has an apposition": self._column(lambda m: bool(m.head.dependent("appos"))),
            "first sentence": self._sentence == 0,
            "repeats": np.array(repeats),
            "returns": np.log(np.minimum(with_its_head(), 12)) / 2,
            "first of its head": np.array(repeats) == 0,
            "often definite": with_its_head(definite) / with_its_head(),
            "often subject": np.minimum(with_its_head(subject), 3) / 3,
            "in the lead": with_its_head(self._sentence == 0) > 0,
            "general": self._column(lambda m: m.general),
            "speaks": self._column(lambda m: m.speaks),
            "after a preposition": self._column(lambda m: bool(m.head.dependent("case"))),
            "counted": self._column(lambda m: bool(m.head.dependent("nummod"))),
            "predicated": self._column(lambda m: bool(m.head.dependent("cop"))),
            "has an adjective": self._column(lambda m: bool(m.head.dependent("amod"))),
            "has a complement": self._column(lambda m: bool(m.head.dependent("nmod"))),
            "bracketed": self._column(lambda m: "(" in _lemmas(m, "punct")),
            "set off": self._column(lambda m: "," in _lemmas(m, "punct")),
            "possessed": self._column(
                lambda m: any(w.features.get("PronType") == "Prs" for w in m.head.children)
            ),
            "in the main clause": self._column(lambda m: bool(m.head.head and m.head.head.head is None)),
            "common noun": self._column(lambda m: m.head.tag == Tag.NOUN),
            "in capitals": self._column(lambda m: m.head.form.isupper()),
            "opens": self._column(lambda m: m.start < 2),
        }
        return {name: column.astype(np.float32) for name, column in columns.items()}

    def _features(self, first: Ints, second: Ints) -> dict[str, NDArray[Any]]:
        columns: dict[str, NDArray[Any]] = {}
        for name, column in self._own.items():
            columns[f"antecedent {name}"], columns[f"anaphor {name}"] = column[first], column[second]
        for name, code in self._codes.items():
            known = (code[first] > 0) & (code[second] > 0)
            columns[f"same {name}"] = known & (code[first] == code[second])
            columns[f"other {name}"] = known & (code[first] != code[second])
        apart = self._sentence[second] - self._sentence[first]
        same_head = self._key[first] == self._key[second]
        agreeing = ~columns["other gender"] & ~columns["other number"]
        columns |= {
            "same head": same_head,
            "sentences apart": np.log1p(np.minimum(apart, 20)) / 2,
            "same sentence": apart == 0,
            "next sentence": apart == 1,
            "mentions apart": np.log(np.minimum(second - first, 2 * NEAREST)) / 3,
            "both subjects": columns["antecedent subject"] * columns["anaphor subject"],
            "nearest same head": _is_last(same_head, second),
            "nearest agreeing": _is_last(agreeing, second),
            "nearest agreeing subject": _is_last(agreeing & (columns["antecedent subject"] > 0), second),
            "nearest speaker": _is_last(agreeing & (columns["antecedent speaks"] > 0), second),
            "nearest person": _is_last(agreeing & (columns["antecedent PER"] > 0), second),
            "nearest of its kind": _is_last(agreeing & columns["same kind"], second),
        }
        rows = list(map(self._compare, first.tolist(), second.tolist()))
        table = np.frombuffer(b"".join(bytes(row.values()) for row in rows), np.bool_).reshape(len(rows), -1)
        return columns | dict(zip(rows[0], table.T, strict=True))

    def _compare(self, first: int, second: int) -> dict[str, bool]:
        old, new = self._mentions[first], self._mentions[second]
        old_name, new_name = self._names[first], self._names[second]
        named, other_head = bool(old_name and new_name), old.key != new.key
        near = old.head.sentence == new.head.sentence
        touching = near and 0 <= new.start - old.end <= 1
        return {
            "synonyms": other_head and not self._translations[first].isdisjoint(self._translations[second]),
            "same stem": other_head and old.key[:_STEM] == new.key[:_STEM] and _akin(old.key, new.key),
            "same modifiers": bool(new.modifiers) and old.modifiers == new.modifiers,
            "shared modifier": not old.modifiers.isdisjoint(new.modifiers),
            "new modifier": not new.modifiers <= old.modifiers,
            "clashing modifiers": not (new.modifiers <= old.modifiers or old.modifiers <= new.modifiers),
            "head among its modifiers": not self._cores[second].isdisjoint(old.modifiers),
            "modifiers hold its head": not self._cores[first].isdisjoint(new.modifiers),
            "name within name": named and (old_name <= new_name or new_name <= old_name),
            "shared name word": named and not old_name.isdisjoint(new_name),
            "same last name word": named and old.name[-1] == new.name[-1],
            "acronym": named and (self._abbreviates(first, second) or self._abbreviates(second, first)),
            "nested": near and new.end <= old.end,
            "apposition": new.head.head is old.head and new.head.label == "appos",
            "adjacent": touching and new.head.label != "conj" and not new.head.dependent("case"),
            "predicate": old.head.head is new.head and old.head.label in SUBJECTS,
            "same governor": near and old.head.head is new.head.head,
        }

    def _abbreviates(self, short: int, long: int) -> bool:
        """As "Inpe" does "Instituto Nacional de Pesquisas Espaciais"."""
        name, initials = self._mentions[short].name, self._initials[long]
        return len(name) == 1 and len(initials) > 1 and name[0].upper() == fold(initials).upper()


def _akin(one: str, other: str) -> bool:
    """Do they start alike for over half their length, as "pesquisa" and "pesquisador" do?"""
    shared = max(_STEM, max(len(one), len(other)) // 2 + 1)
    return one[:shared] == other[:shared]


def _is_last(wanted: Bools, anaphor: Ints) -> Bools:
    """Of each anaphor's wanted pairs, the one with the latest antecedent."""
    places = np.flatnonzero(wanted)
    last = np.zeros(len(wanted), np.bool_)
    last[places[np.diff(anaphor[places], append=-1) != 0]] = True
    return last
