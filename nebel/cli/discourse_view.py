"""An analysis in a terminal, in Sequeira's colours: agent green, verb pink, object blue, entities bold."""

from collections import Counter
from collections.abc import Iterable

import typer

from nebel.discourse.marking import Mark, mark
from nebel.discourse.results import Discourse, Relation

_COLOURS = {"arg0": "green", "predicate": "magenta", "arg1": "blue"}


def show(discourse: Discourse) -> None:
    """Colours are left out when the output is not a terminal."""
    legend = " ".join(typer.style(role.capitalize(), fg=colour) for role, colour in _COLOURS.items())
    typer.echo(f"{legend} {typer.style('Entity', bold=True)} [chain]\n")
    for row in mark(discourse):
        typer.echo("".join(map(_styled, row)))
    entities = Counter((entity.type, entity.text) for entity in discourse.entities)
    _section("Entities", (f"{kind}  {_counted(text, count)}" for (kind, text), count in entities.items()))
    _section("Relations", map(_relation, discourse.relations))
    chains = (Counter(span.text for span in chain).items() for chain in discourse.chains)
    _section(
        "Chains",
        (
            f"[{number}] {' = '.join(_counted(*each) for each in chain)}"
            for number, chain in enumerate(chains, 1)
        ),
    )
    classes = Counter(description.status for description in discourse.descriptions)
    _section("Definite descriptions", (f"{count} {status}" for status, count in classes.most_common()))


def _styled(token: Mark) -> str:
    text = typer.style(token.text, fg=_COLOURS.get(token.role), bold=bool(token.entity) or None)
    return token.gap + text + "".join(typer.style(f"[{chain}]", dim=True) for chain in token.closes)


def _counted(text: str, count: int) -> str:
    return f"{text} ({count}×)" if count > 1 else text


def _relation(relation: Relation) -> str:
    action = f"{relation.qualifier}: {relation.action}" if relation.qualifier else relation.action
    if relation.translation:
        action += f" ({relation.translation})"
    parts = zip((relation.agent, action, relation.object), _COLOURS.values(), strict=True)
    return " → ".join(typer.style(text, fg=colour) for text, colour in parts)


def _section(title: str, lines: Iterable[str]) -> None:
    typer.echo(typer.style(f"\n{title}", underline=True))
    typer.echo("\n".join(f"  {line}" for line in lines) or "  none")
