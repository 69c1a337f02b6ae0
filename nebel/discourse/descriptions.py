"""The four classes of definite description, as Vieira, Gonçalves and Souza give them.

A description with an antecedent is direct if they have one head, else indirect. For the rest, a small
model tells those that lean on something said before (associative) from those that are new.
"""

from collections.abc import Iterator, Sequence

from nebel.discourse.linear import LinearModel
from nebel.discourse.mentions import Mention
from nebel.discourse.results import Status


def class_descriptions(
    mentions: Sequence[Mention], chains: Sequence[Sequence[Mention]], model: LinearModel
) -> list[tuple[Mention, Status]]:
    statuses: dict[Mention, Status] = {}
    for chain in chains:
        heads = set(chain[0].key.split())
        for mention in chain[1:]:
            statuses[mention] = "direct" if mention.key.split()[0] in heads else "indirect"
            heads.update(mention.key.split())
    described = list(describe(mentions))
    leaning = model.probabilities([features for _, features in described])[:, 1] > 0.5
    return [
        (mention, statuses.get(mention, "associative" if leans else "new"))
        for (mention, _), leans in zip(described, leaning, strict=True)
    ]


def describe(mentions: Sequence[Mention]) -> Iterator[tuple[Mention, list[str]]]:
    """Each definite description, with the signs of whether it can be understood alone."""
    said: set[str] = set()
    for mention in mentions:
        if mention.determiner == "definite":
            head = mention.head
            yield (
                mention,
                [
                    f"form {mention.form}",
                    f"kind {mention.kind}",
                    f"number {mention.number}",
                    f"role {head.label}",
                    f"modifiers {min(len(mention.modifiers), 3)}",
                    f"sentence {min(mention.sentence, 3)}",
                    f"head said {mention.key in said}",
                    f"modifier said {not said.isdisjoint(mention.modifiers)}",
                    *{f"has {child.label}" for child in head.children},
                ],
            )
        said.add(mention.key)
