"""An analysis as stretches of text to colour, for the terminal and the page alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from nebel.discourse.results import Discourse, Span


@dataclass
class Mark:
    """A token."""

    gap: str
    """What stands between it and the token before."""
    text: str
    role: str = ""
    """`predicate`, or `arg0` or `arg1` for the smallest argument that holds it."""
    entity: str = ""
    chain: int = 0
    """The number, from 1, of the chain of the smallest mention that holds it."""
    closes: list[int] = field(default_factory=list)
    """The chains whose mentions end with it."""


def mark(discourse: Discourse) -> list[list[Mark]]:
    rows = list(map(_unmarked, discourse.sentences, discourse.characters))

    def covered(span: Span) -> Iterator[Mark]:
        return iter(rows[span.sentence][span.start : span.end])

    arguments = [
        (role, span) for p in discourse.roles for role, span in (("arg0", p.arg0), ("arg1", p.arg1)) if span
    ]
    for role, argument in sorted(arguments, key=lambda pair: pair[1].start - pair[1].end):
        for token in covered(argument):
            token.role = role
    for proposition in discourse.roles:
        rows[proposition.sentence][proposition.predicate].role = "predicate"
    for entity in discourse.entities:
        for token in covered(entity):
            token.entity = entity.type
    mentions = [(number, span) for number, chain in enumerate(discourse.chains, 1) for span in chain]
    for number, mention in sorted(mentions, key=lambda pair: pair[1].start - pair[1].end):
        for token in covered(mention):
            token.chain = number
        rows[mention.sentence][mention.end - 1].closes.insert(0, number)
    return rows


def _unmarked(sentence: str, bounds: list[tuple[int, int]]) -> list[Mark]:
    marks, position = [], 0
    for start, end in bounds:
        marks.append(Mark(sentence[position:start], sentence[start:end]))
        position = end
    if position < len(sentence):  # the tense ending of "dar-te-ei" is in no token
        marks.append(Mark("", sentence[position:]))
    return marks
