"""Agent, action and object, between named entities."""

from collections.abc import Iterator, Sequence

from nebel.discourse.mentions import Mention
from nebel.discourse.results import Relation
from nebel.discourse.roles import SUBJECTS, Frame, antecedent_of_relative, is_finite
from nebel.discourse.wordlists import Wordlists
from nebel.discourse.words import Sentence, Word

# A list of a hundred names on each side of a verb would otherwise make ten thousand relations.
_MOST_CONJUNCTS = 12


def find_relations(
    sentences: Sequence[Sentence],
    frames: Sequence[Frame],
    mentions: Sequence[Mention],
    chains: Sequence[Sequence[Mention]],
    lists: Wordlists,
) -> Iterator[Relation]:
    """What the text denies is no relation."""
    resolver = Resolver(sentences, mentions, chains, lists)
    for frame in frames:
        if frame.negated or frame.arg1 is None:
            continue
        agent = frame.arg0 or (resolver.unsaid_subject(frame.verb) if frame.hidden_subject else None)
        pairs = ((doer, done) for doer in resolver.names(agent) for done in resolver.names(frame.arg1))
        for doer, done in dict.fromkeys(pairs):
            if doer != done:
                verb, qualifier = frame.verb, frame.governor.lemma if frame.governor else None
                yield Relation(doer, verb.lemma, done, verb.sentence, verb.token, qualifier)


class Resolver:
    """Finds who or what a word stands for."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        mentions: Sequence[Mention],
        chains: Sequence[Sequence[Mention]],
        lists: Wordlists,
    ) -> None:
        self._sentences = sentences
        self._lists = lists
        self._mention_at = {
            word: mention for mention in mentions for word in sentences[mention.sentence].words[mention.core]
        }
        self._named_before: dict[Mention, Mention] = {}
        for chain in chains:
            named = None
            for mention in chain:
                if mention.name and not (named and set(mention.name) <= set(named.name)):
                    named = mention
                if named and (mention.name or mention.form == "pronoun" or mention.fits(named)):
                    self._named_before[mention] = named

    def names(self, word: Word | None) -> list[str]:
        """Of the word and of those joined to it."""
        if word is None:
            return []
        word = antecedent_of_relative(word, self._lists) or word
        named = map(self._named, [word, *word.dependents("conj")[:_MOST_CONJUNCTS]])
        return [self._sentences[m.sentence].quote(m.core.start, m.core.stop) for m in named if m]

    def _named(self, word: Word) -> Mention | None:
        """The word's own name, that beside it ("a operadora Vivo"), or the fullest so far in its chain."""
        mention = self._mention_at.get(word)
        if mention is None:
            return None
        if not mention.name:
            following = self._sentences[word.sentence].words[word.index + 1 : word.index + 2]
            for other in (*following, *word.dependents("appos", "nmod")):
                beside = self._mention_at.get(other)
                if beside and beside.name and not other.dependent("case"):
                    mention = beside
                    break
        return self._named_before.get(mention, mention if mention.name else None)

    def unsaid_subject(self, verb: Word) -> Word | None:
        """A verb in the third person with no subject continues that of the main clause, or the one before."""
        clause = verb
        while not is_finite(clause) and clause.head and clause.label in ("xcomp", "conj", "advcl"):
            clause = clause.head
        if clause is not verb and (subject := clause.dependent(*SUBJECTS)):
            return subject
        features = (clause.dependent("aux") or clause).features
        if features.get("Person") != "3":
            return None
        for sentence in (verb.sentence, verb.sentence - 1)[: verb.sentence + 1]:
            root = next(word for word in self._sentences[sentence].words if word.head is None)
            if subject := root.dependent(*SUBJECTS):
                mention = self._mention_at.get(subject)
                number = "Plur" if subject.dependent("conj") else mention.number if mention else ""
                return subject if number == features.get("Number") else None
        return None
