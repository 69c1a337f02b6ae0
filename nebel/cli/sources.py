"""`nebel sources` and `nebel sources check`."""

import json
import time
from dataclasses import asdict
from typing import Annotated

import typer

from nebel.cli.options import AsJson, Languages, State, open_workspace
from nebel.errors import NebelError, UnusableDocumentError

SHOWN_PAIRS = 10

app = typer.Typer()


@app.callback(invoke_without_command=True)
def sources(
    context: typer.Context,
    as_json: AsJson = False,
    state: State = None,
    languages: Languages = None,
) -> None:
    """Show each source's health, last success, yield and next run."""
    context.obj = state, languages
    if context.invoked_subcommand:
        return
    from nebel.crawl.overview import source_statuses

    workspace = open_workspace(state, languages)
    statuses = source_statuses(workspace.settings, workspace.folder, workspace.database)
    if as_json:
        typer.echo(json.dumps([asdict(status) for status in statuses], ensure_ascii=False, indent=2))
        return
    rows = [["source", "health", "last success", "next run", "documents", "set aside", "pairs", "beliefs"]]
    for one in statuses:
        next_run = "now" if one.next_run is not None and one.next_run <= time.time() else _when(one.next_run)
        counts = [f"{count:,}" for count in (one.documents, one.set_aside, one.sentence_pairs, one.beliefs)]
        rows.append([one.name, one.state, _when(one.last_success), next_run, *counts])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    for one in statuses:
        if one.problem:
            typer.echo(f"\n{one.name}: {one.problem}")
        if one.spooled:
            typer.echo(f"\n{one.name}: fetched and not yet learnt: {one.spooled}")


@app.command()
def check(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A name that `nebel sources` lists.")],
    state: State = None,
    languages: Languages = None,
) -> None:
    """Fetch one document from a source and show what would be learnt. Nothing is stored."""
    from nebel.crawl.overview import fetch_sample
    from nebel.text.folding import printable

    workspace = open_workspace(state or context.obj[0], languages or context.obj[1])
    document = fetch_sample(name, workspace.settings, workspace.folder, workspace.languages)
    try:
        reading = workspace.preview(document)
    except UnusableDocumentError as error:
        raise NebelError(
            printable(f"{name} gave {document.name}, which would be set aside: {error}")
        ) from error
    facts = [
        f"{len(reading.pairs):,} sentence pairs",
        document.variety,
        document.copyrighted and "copyrighted",
    ]
    typer.echo(printable(f"{document.name}: {', '.join(fact for fact in facts if fact)}"))
    for note in reading.notes:
        typer.echo(printable(note))
    for pair in reading.pairs[:SHOWN_PAIRS]:
        typer.echo(f"{printable(pair.source)}\t{printable(pair.target)}")


def _when(moment: float | None) -> str:
    return "-" if moment is None else time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
