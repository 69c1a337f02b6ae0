"""The headword of a form, given its tag.

The grammar's lists come first, then the treebank. For other forms, the grammar's endings propose lemmas,
and the treebank and simplemma's dictionary choose among them. A form that nothing explains stays as it is.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from nebel.text.dictionaries import dictionary
from nebel.text.grammar import Grammar, parse_tags
from nebel.text.tags import Tag

CACHED_FORMS = 1 << 16

_VERB = int(Tag.VERB)
_VERBS = frozenset({Tag.VERB, Tag.AUX})
_TELLING_ENDING = 4
# Shorter proposals are words by accident: "thing" is no form of "the", nor "bing" of "bed".
_SHORTEST_SISTER = 4
_KEEP_THEIR_FORM = frozenset(
    {Tag.ADV, Tag.CCONJ, Tag.INTJ, Tag.NUM, Tag.PRON, Tag.PROPN, Tag.PUNCT, Tag.SCONJ, Tag.SYM, Tag.X}
)


@dataclass(frozen=True)
class Vocabulary:
    """What training saw. Forms are spelt as `Lemmatiser.spell` gives them; the outer keys are tag names."""

    tags: dict[str, str] = field(default_factory=dict)
    """Each form's tags, likeliest first, a letter each."""
    lemmas: dict[str, dict[str, str]] = field(default_factory=dict)
    """The lemma of each form."""
    familiarity: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each lemma, 1 if it is rare and 2 if it is common."""


class _Endings:
    """Rules such as "ões>ão", looked up by a form's last letter. "ss>ss" stops the rules after it."""

    def __init__(self, rules: list[str]) -> None:
        self._rules: dict[str, list[tuple[str, str]]] = {}
        endings = (rule.partition(">")[0] for rule in rules)
        self._telling = tuple(ending for ending in endings if len(ending) >= _TELLING_ENDING)
        for rule in rules:
            ending, _, replacement = rule.partition(">")
            self._rules.setdefault(ending[-1:], []).append((ending, replacement))

    def propose(self, form: str) -> list[str]:
        proposals = []
        for ending, replacement in self._rules.get(form[-1:], ()):
            if form.endswith(ending):
                if ending == replacement:
                    break
                if len(proposal := form[: -len(ending)] + replacement) > 1:
                    proposals.append(proposal)
        return proposals

    def is_telling(self, form: str) -> bool:
        """Does the form have an ending too long to be chance, such as "ções"?"""
        return form.endswith(self._telling)


class Lemmatiser:
    def __init__(self, language: str, grammar: Grammar, vocabulary: Vocabulary) -> None:
        self.grammar = grammar
        self.vocabulary = vocabulary
        self._language = language
        self._respellings = [(re.compile(pattern), new) for pattern, new in grammar.respellings]
        self._respelt = re.compile("|".join(pattern for pattern, _ in grammar.respellings) or "(?!)")
        self._infinitive_endings = tuple(grammar.infinitive_endings) or ("",)
        self._endings: dict[int, _Endings] = {
            tag: _Endings(rules) for names, rules in grammar.inflections.items() for tag in parse_tags(names)
        }
        self._seen = [vocabulary.lemmas.get(tag.name, {}) for tag in Tag]
        self._familiarity = [vocabulary.familiarity.get(tag.name, {}) for tag in Tag]
        self._listed: list[dict[str, str]] = [{} for _ in Tag]
        for names, lemmas in grammar.lemmas.items():
            for tag in parse_tags(names):
                self._listed[tag] |= {
                    form: lemma for lemma, forms in lemmas.items() for form in forms.split()
                }
        for names, headwords in grammar.headwords.items():
            for tag in parse_tags(names):
                self._listed[tag] |= {form: form for form in headwords.split()}
        self.modifier: Callable[[str], str] = lru_cache(CACHED_FORMS)(self._modifier)
        self.lemma: Callable[[str, int], str] = lru_cache(CACHED_FORMS)(self._lemma)

    @cached_property
    def look_up(self) -> Callable[[str], str | None]:
        return dictionary(self._language).get

    def spell(self, form: str) -> str:
        """The standard spelling, in lower case: "Tô" is "estou", and "doin'" is "doing"."""
        form = form.lower()
        if self._respelt.search(form):
            for pattern, new in self._respellings:
                form = pattern.sub(new, form)
        return self.grammar.spellings.get(form, form)

    def untagged(self, form: str) -> str:
        """The lemma of a form as written, in a language with no tagger."""
        spelt = self.spell(form)
        return self._listed[Tag.X].get(spelt) or (self.look_up(form) or self.look_up(spelt) or spelt).lower()

    def _modifier(self, form: str) -> str:
        """The form that an adjective, determiner or participle takes beside a singular noun."""
        if not self.grammar.modifiers_agree or form in self._listed[Tag.NOUN]:
            return self._listed[Tag.NOUN].get(form, form)
        return self._nominal_lemma(form, Tag.NOUN, Tag.ADJ) or form

    def familiarity(self, lemma: str | None, tag: int) -> int:
        return self._familiarity[tag].get(lemma, 0) if lemma else 0

    def reading(self, form: str, tag: int) -> str | None:
        """The lemma that `form` would have with this tag, or None if nothing says that it is such a word."""
        if listed := self._listed[tag].get(form):
            return listed
        if tag in _KEEP_THEIR_FORM:
            return form
        if tag not in self._endings:
            entry = self._seen[tag].get(form) or (None if self._endings else self.look_up(form))
            return entry and entry.lower()
        if tag in _VERBS:
            return self._seen[tag].get(form) or self._verb_lemma(form)
        return self._nominal_lemma(form, tag, tag)

    def _lemma(self, form: str, tag: int) -> str:
        return self.reading(form, tag) or form

    def _verb_lemma(self, form: str) -> str | None:
        # The dictionary may hold a form as a noun, but it knows the verb by a sister form: "peça", "peçam".
        sisters = [sister for sister in self._endings[_VERB].propose(form) if len(sister) >= _SHORTEST_SISTER]
        entries = map(self.look_up, [form, *sisters])
        verbs = [entry for entry in entries if entry and entry.endswith(self._infinitive_endings)]
        familiar = self._familiarity[_VERB]
        if len(verbs) > 1:
            return max(verbs, key=lambda verb: (familiar.get(verb, 0), verb != form)).lower()
        return verbs[0].lower() if verbs else None

    def _nominal_lemma(self, form: str, inflected_as: int, tag: int) -> str | None:
        """Only the grammar's endings come off, so a feminine noun never turns into the masculine."""
        proposals = self._endings[inflected_as].propose(form)
        seen = self._seen[tag].get(form)
        if seen == form or seen in proposals:
            return seen
        familiar = self._familiarity[tag]
        entry = self.look_up(form)
        if not proposals:
            return form if entry or seen or form in familiar else None
        if entry in proposals and entry in familiar:
            return entry
        for proposal in proposals:
            if proposal in familiar:
                return proposal
        if entry == form or entry in proposals:
            return entry
        for proposal in proposals:
            if self.look_up(proposal) or self.look_up(proposal.rpartition("-")[2]):
                return proposal
        if entry is None and self._endings[inflected_as].is_telling(form):
            return proposals[0]
        return entry and form
