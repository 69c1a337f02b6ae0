"""The noun phrases and pronouns that coreference links."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nebel.discourse.entities import Name
from nebel.discourse.results import Form
from nebel.discourse.wordlists import Wordlists
from nebel.discourse.words import Sentence, Word, parse_features, top_word
from nebel.text.tags import Tag

_NAME_PARTS = ("flat", "flat:name", "flat:foreign", "compound", "fixed")
_BEFORE_HEAD = ("det", "amod", "nummod", "nmod:poss", *_NAME_PARTS)
_AFTER_HEAD = ("amod", "nummod", "nmod", "det", *_NAME_PARTS)
CONTENT_TAGS = (Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.NUM)
_LONGEST_PHRASE = 30


@dataclass(frozen=True, eq=False)
class Mention:
    head: Word
    start: int
    end: int
    base_end: int
    """Where it ends without its prepositional phrases."""
    core: slice
    """The words of its head, or of the name at its head."""
    form: Form
    determiner: str
    key: str
    """The head's lemma, or the whole name."""
    name: tuple[str, ...]
    """The words of the name at its head, as written, if it has one."""
    kind: str
    """PER, ORG, LOC, another class of the word lists, or nothing."""
    gender: str
    number: str
    general: bool
    """Its noun often takes up a more exact one."""
    speaks: bool
    """The text quotes it: "disse ele", "segundo o ministro"."""
    modifiers: frozenset[str]
    """The lemmas of its other content words."""

    @property
    def sentence(self) -> int:
        return self.head.sentence

    def fits(self, other: "Mention") -> bool:
        """Links between different nouns are the least sure, and only those in full agreement are acted on."""
        agreeing = (self.gender, self.number) == (other.gender, other.number)
        return agreeing and (self.key == other.key or self.kind == other.kind != "")


def find_mentions(sentences: Sequence[Sentence], names: Sequence[Name], lists: Wordlists) -> list[Mention]:
    """In the order of the text, a phrase before those inside it."""
    names_in: list[list[Name]] = [[] for _ in sentences]
    for name in names:
        names_in[name.sentence].append(name)
    mentions = []
    for sentence, own in zip(sentences, names_in, strict=True):
        found = {sentence.token_range(m.start, m.end): m for m in _Finder(sentence, own, lists).mentions()}
        mentions += sorted(found.values(), key=lambda mention: (mention.start, -mention.end))
    return mentions


class _Finder:
    def __init__(self, sentence: Sentence, names: list[Name], lists: Wordlists) -> None:
        self._words = sentence.words
        self._lists = lists
        # A name, or a multiword that the caller joined, is one unit with no mention inside.
        self._units: dict[Word, tuple[range, str]] = {}
        spans = [(range(name.start, name.end), name.type) for name in names]
        spans += [(joined, "") for joined in _joined_words(sentence)]
        for span, kind in spans:
            parts = self._words[span.start : span.stop]
            kind = kind or next((self._units[word][1] for word in parts if word in self._units), "")
            self._units |= dict.fromkeys(parts, (span, kind))

    def mentions(self) -> Iterator[Mention]:
        for word in self._words:
            if word in self._units:
                span, kind = self._units[word]
                parts = self._words[span.start : span.stop]
                if word is top_word(parts) and (kind or parts[0].tag in CONTENT_TAGS):
                    yield self._phrase(word, span, kind)
            elif word.tag == Tag.PRON and word.lower in self._lists.pronouns:
                # The "o" of "o que" and "a de Lisboa" is no personal pronoun.
                if word.label not in ("det", "fixed", "case") and not word.dependent(
                    "acl:relcl", "nmod", "fixed"
                ):
                    yield self._pronoun(word, parse_features(self._lists.pronouns[word.lower]))
            elif not self._lists.pronouns and word.features.get("Person") == "3" and word.tag == Tag.PRON:
                if word.features.get("PronType") == "Prs":
                    yield self._pronoun(word, word.features)
            elif self._heads_phrase(word):
                last = max(part.index for part in (word, *word.dependents(*_NAME_PARTS)))
                yield self._phrase(word, range(word.index, last + 1), "")

    def _heads_phrase(self, word: Word) -> bool:
        if (
            word.label in (*_NAME_PARTS, "case", "mark", "amod", "det", "nummod", "punct")
            or len(word.form) < 2
        ):
            return False
        if word.tag in (Tag.NOUN, Tag.PROPN):
            return True
        if word.tag == Tag.NUM:  # "os dois", "um dos autores"
            return word.dependent("det", "nmod") is not None
        return word.tag == Tag.ADJ and word.dependent("det") is not None

    def _pronoun(self, word: Word, features: dict[str, str]) -> Mention:
        gender, number = features.get("Gender", ""), features.get("Number", "")
        core = slice(word.index, word.index + 1)
        return Mention(
            word,
            core.start,
            core.stop,
            core.stop,
            core,
            "pronoun",
            "",
            word.lower,
            (),
            "",
            gender,
            number,
            False,
            self._speaks(word),
            frozenset(),
        )

    def _phrase(self, head: Word, core: range, kind: str) -> Mention:
        lists, parts = self._lists, self._words[core.start : core.stop]
        start, end = self._extent(parts)
        own = self._words[start:end]
        articles = [word for word in own[: core.start - start] if word.tag in (Tag.DET, Tag.PRON, Tag.NUM)]
        determiner = next(
            (
                sort
                for sort in ("contrasting", "demonstrative", "indefinite", "definite")
                if any(lists.is_a(sort, word.lower) for word in articles)
            ),
            "other" if articles else "",
        )
        named = bool(kind) or (parts[0].form != parts[0].lower and (head.tag == Tag.PROPN or core.start > 0))
        form: Form = "other"
        if named:
            form = "name"
        elif determiner == "definite":
            form = "definite"
        elif determiner == "demonstrative":
            form = "demonstrative"
        # An article shows gender and number more surely than a rare noun does.
        features = head.features | (articles[0].features if articles else {})
        return Mention(
            head,
            start,
            end,
            next((word.index for word in self._words[core.stop : end] if self._opens_phrase(word)), end),
            slice(core.start, core.stop),
            form,
            determiner,
            " ".join(word.lower for word in parts) if named else head.lemma,
            tuple(word.form for word in parts) if named else (),
            kind or lists.nouns.get(head.lemma, ""),
            features.get("Gender", ""),
            features.get("Number", ""),
            lists.is_a("general", head.lemma),
            self._speaks(head),
            frozenset(word.lemma for word in own if word.tag in CONTENT_TAGS and word.index not in core),
        )

    def _opens_phrase(self, word: Word) -> bool:
        return word.tag == Tag.ADP and not self._continues_unit(word.index)

    def _speaks(self, word: Word) -> bool:
        if word.label == "appos" and word.head:
            word = word.head
        marker = word.dependent("case")
        if marker and self._lists.is_a("according_to", marker.lower):
            return True
        return word.label in ("nsubj", "obj") and bool(
            word.head and self._lists.verb_is("saying", word.head.lemma)
        )

    def _extent(self, core: list[Word]) -> tuple[int, int]:
        """Determiners, adjectives and prepositional phrases belong; clauses and appositions do not."""
        inside = set(core)
        frontier = core.copy()
        for word in frontier:
            for child in word.children:
                near = abs(child.index - core[0].index) < _LONGEST_PHRASE
                if near and child not in inside and self._belongs(child, word, word in core):
                    inside.add(child)
                    frontier.append(child)
        start, end = core[0].index, core[-1].index + 1
        while start and self._words[start - 1] in inside and not self._continues_unit(start - 1):
            start -= 1
        while end < len(self._words) and (self._words[end] in inside or self._continues_unit(end)):
            end += 1
        while end > core[-1].index + 1 and self._words[end - 1].label in ("case", "det", "advmod"):
            end -= 1
        return start, end

    def _belongs(self, child: Word, parent: Word, on_core: bool) -> bool:
        if child.index < parent.index:
            return child.label in _BEFORE_HEAD or (not on_core and child.label in ("case", "advmod"))
        bare_participle = child.label == "acl" and not child.children
        return child.label in _AFTER_HEAD or bare_participle

    def _continues_unit(self, place: int) -> bool:
        unit = self._units.get(self._words[place])
        return unit is not None and place > unit[0].start


def _joined_words(sentence: Sentence) -> Iterator[range]:
    sizes = Counter(word.token for word in sentence.words)
    start = 0
    for token, size in sizes.items():
        if size > 1 and "_" in sentence.text[slice(*sentence.bounds[token])]:
            yield range(start, start + size)
        start += size
