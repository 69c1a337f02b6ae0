"""Each verb's Arg0 and Arg1, in PropBank's sense, read off the dependency tree."""

from collections.abc import Iterator
from dataclasses import dataclass

from nebel.discourse.wordlists import Wordlists
from nebel.discourse.words import Sentence, Word
from nebel.text.tags import Tag

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass")

_AUXILIARIES = ("aux", "aux:pass", "cop")
_OBLIQUES = ("obl", "iobj", "obl:arg")
_MODIFYING = ("acl", "amod")
# How many verbs a subject is followed through. It keeps a list of a thousand verbs linear.
_REACH = 8


@dataclass(frozen=True)
class Frame:
    verb: Word
    arg0: Word | None
    arg1: Word | None
    negated: bool
    governor: Word | None
    """The word that keeps it from being plain fact: "quer" in "quer vender", "se" in "se vender"."""
    hidden_subject: bool
    """An active finite verb with its subject left unsaid."""


def find_frames(sentence: Sentence, lists: Wordlists, people: set[Word]) -> Iterator[Frame]:
    """`people` are the words that head names of people and organisations."""
    reader = _Reader(lists, people)
    for word in sentence.words:
        if word.label == "cop" and word.head:
            yield Frame(word, None, reader.subject(word.head), reader.is_negated(word.head), None, False)
        elif _is_verb(word) and not reader.only_helps(word):
            yield reader.frame(word)


def _is_verb(word: Word) -> bool:
    """The parser's morphology knows a verb that the tagger missed, and a noun that it took for one."""
    if word.label in _AUXILIARIES or word.label.startswith(("flat", "fixed")):
        return False
    if word.tag in (Tag.VERB, Tag.AUX):
        return "VerbForm" in word.features or word.dependent("det") is None
    return "VerbForm" in word.features and word.dependent(*SUBJECTS, "obl:agent", "obj") is not None


def _form_of(verb: Word) -> str | None:
    """That of its first auxiliary, if it has one: "ter sido vendida" is an infinitive."""
    return (verb.dependent("aux", "aux:pass") or verb).features.get("VerbForm")


def preposition_of(word: Word) -> str | None:
    marker = word.dependent("case")
    return marker.lower if marker else None


def is_finite(verb: Word) -> bool:
    return any(word.features.get("VerbForm") == "Fin" for word in (verb, *verb.dependents(*_AUXILIARIES)))


class _Reader:
    def __init__(self, lists: Wordlists, people: set[Word]) -> None:
        self._lists = lists
        self._people = people

    def only_helps(self, verb: Word) -> bool:
        """As "começou" in "começou a vender"."""
        return (
            self._lists.verb_is("auxiliary", verb.lemma)
            and verb.dependent("obj") is None
            and any(_form_of(child) in ("Inf", "Ger") for child in verb.dependents("xcomp"))
        )

    def frame(self, verb: Word) -> Frame:
        subject, thing = self.subject(verb), self._object(verb)
        passive = self._is_passive(verb)
        if passive:
            arg0, arg1 = self._agent(verb), subject or thing
        elif self._undergoes(verb, subject, thing):
            arg0, arg1 = None, subject or verb.dependent("obj")
        else:
            arg0, arg1 = subject, thing
        hidden = subject is None and not passive and not self._has_reflexive(verb)
        negated, governor = self._mood(verb)
        return Frame(verb, arg0, arg1, negated, governor, hidden)

    def subject(self, verb: Word) -> Word | None:
        """Its own, or that which it shares with the verb that it is joined to or depends on."""
        for _ in range(_REACH):
            if own := verb.dependent(*SUBJECTS):
                return own
            head = verb.head
            if head is None:
                break
            if verb.label in _MODIFYING and verb.features.get("VerbForm") in ("Part", "Ger"):
                return head
            if verb.label == "acl:relcl":
                relative = self._relative(verb)
                return relative if relative and relative.label == "mark" else None
            if verb.label == "xcomp":
                controller = self._nominal_object(head)
                if controller and self._lists.verb_is("object_control", head.lemma):
                    return controller
            elif verb.label != "conj" or not _agree(verb, head):
                break
            verb = head
        return None

    def _relative(self, verb: Word) -> Word | None:
        return next((child for child in verb.children if self._lists.is_a("relative", child.lower)), None)

    def _nominal_object(self, verb: Word) -> Word | None:
        objects = [word for word in verb.dependents("obj") if not self._lists.is_a("reflexive", word.lower)]
        return next((word for word in objects if not self._lists.is_a("datives", word.lower)), None)

    def _object(self, verb: Word) -> Word | None:
        if direct := self._nominal_object(verb) or verb.dependent("ccomp", "ccomp:speech"):
            return direct
        # In "a casa que Ana vendeu", the parser often takes the pronoun for a conjunction.
        relative = self._relative(verb) if verb.label == "acl:relcl" else None
        if relative and relative.label == "mark" and verb.dependent(*SUBJECTS):
            return relative
        for oblique in verb.dependents(*_OBLIQUES):
            if verb.lemma in self._lists.object_prepositions.get(preposition_of(oblique) or "", ()):
                return oblique
        if clause := next((child for child in verb.dependents("xcomp") if _is_verb(child)), None):
            return clause
        if self._lists.verb_is("saying", verb.lemma):
            return verb.head if verb.label == "parataxis" else verb.dependent("parataxis")
        # "Comprou e vendeu a Vivo": only the conjunction stands between the verbs.
        partner = verb.dependent("conj")
        if partner and partner.index <= verb.index + 2 and not self._lists.verb_is("no_agent", verb.lemma):
            return self._nominal_object(partner)
        return None

    def _agent(self, verb: Word) -> Word | None:
        if agent := verb.dependent("obl:agent"):
            return agent
        for oblique in verb.dependents("obl", "nmod"):
            if self._lists.is_a("agent_prepositions", preposition_of(oblique) or "") and self._acts(oblique):
                return oblique
        partner = verb.dependent("conj")
        return partner.dependent("obl:agent") if partner and partner.index <= verb.index + 2 else None

    def _is_passive(self, verb: Word) -> bool:
        for _ in range(_REACH):
            if verb.dependent("aux:pass", "obl:agent"):
                return True
            if verb.features.get("VerbForm") != "Part":
                return verb.dependent("nsubj:pass") is not None
            if verb.dependent("cop"):
                return True
            if verb.dependent("aux"):
                return verb.dependent("nsubj:pass") is not None
            if verb.label != "conj" or verb.head is None:
                break
            verb = verb.head
        return True

    def _undergoes(self, verb: Word, subject: Word | None, thing: Word | None) -> bool:
        """Is the subject of this active verb its Arg1?"""
        lemma, direct = verb.lemma, self._nominal_object(verb)
        reflexive = self._has_reflexive(verb)
        if self._lists.verb_is("no_agent", lemma):
            return reflexive or direct is None or not self._lists.verb_is("middle", lemma)
        if subject is None or direct is not None:
            return False
        if reflexive and (self._lists.verb_is("middle", lemma) and thing is None):
            return True
        inert = thing is None and not self._acts(subject)
        return inert and (reflexive or self._lists.verb_is("alternating", lemma))

    def _has_reflexive(self, verb: Word) -> bool:
        return any(
            child.label != "mark" and self._lists.is_a("reflexive", child.lower) for child in verb.children
        )

    def _acts(self, word: Word) -> bool:
        """Is it a person or an organisation?"""
        word = antecedent_of_relative(word, self._lists) or word
        return (
            word in self._people
            or self._lists.nouns.get(word.lemma) in ("PER", "ORG")
            or self._lists.is_a("personal", word.lower)
        )

    def is_negated(self, verb: Word) -> bool:
        return any(
            self._lists.is_a("negation", child.lower) or child.features.get("Polarity") == "Neg"
            for child in verb.dependents("advmod", "mark", "cc")
            # "Não só comprou, como vendeu" denies nothing.
            if not any(self._lists.is_a("only", near.lower) for near in (*child.children, *verb.children))
        )

    def _mood(self, verb: Word) -> tuple[bool, Word | None]:
        negated, governor = self.is_negated(verb), None
        for _ in range(_REACH):
            head = verb.head
            if head is None or not (verb.label == "xcomp" or (verb.label == "conj" and not is_finite(verb))):
                break
            negated |= self.is_negated(head)
            if verb.label == "xcomp" and not self._lists.verb_is("factual", head.lemma):
                governor = governor or head
            verb = head
        return negated, governor or self._doubt(verb)

    def _doubt(self, verb: Word) -> Word | None:
        """What makes a clause a condition, an aim, a question or someone's claim."""
        for child in verb.dependents("mark", "punct"):
            if child.form == "?" or self._lists.is_a("conditions", child.lower):
                return child
        return verb.head if verb.label in ("ccomp", "csubj") else None


def _agree(first: Word, second: Word) -> bool:
    """Could two joined verbs have one subject? "Saí e ela ficou" have not."""
    forms = [(word.dependent(*_AUXILIARIES) or word).features for word in (first, second)]
    return all(
        forms[0].get(name, value) == value for name, value in forms[1].items() if name in ("Person", "Number")
    )


def antecedent_of_relative(word: Word, lists: Wordlists) -> Word | None:
    """The noun that "que" or "a qual" stands for."""
    if not lists.is_a("relative", word.lower) and word.features.get("PronType") != "Rel":
        return None
    clause = word.head
    for _ in range(_REACH):
        if clause is None or clause.label not in ("conj", "xcomp"):
            break
        clause = clause.head
    return clause.head if clause and clause.label in ("acl:relcl", "acl") else None


def argument_extent(head: Word, verb: Word, sentence: Sentence) -> tuple[int, int]:
    """The words around an argument's head that hang from it, short of its verb's clause and outer marks."""
    own = set(head.subtree(without=verb))
    words, start, end = sentence.words, head.index, head.index + 1
    while start and words[start - 1] in own:
        start -= 1
    while end < len(words) and words[end] in own:
        end += 1
    while start < head.index and words[start].label in ("punct", "cc", "case"):
        start += 1
    while end - 1 > head.index and words[end - 1].label == "punct" and words[end - 1].form != ")":
        end -= 1
    return start, end
