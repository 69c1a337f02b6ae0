"""`nebel export`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from nebel.cli.options import Copyrighted, Languages, State, open_workspace
from nebel.errors import UsageError

app = typer.Typer()


def _option(name: str, help: str, **more: Any) -> Any:
    return typer.Option(name, help=help, show_default=False, **more)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write; - is standard output.")],
    format: Annotated[str | None, _option("--format", "Default: from the suffix.", metavar="F")] = None,
    candidates: Annotated[bool, _option("--candidates", "Add the unpromoted candidates.")] = False,
    names: Annotated[bool, _option("--names", "Add names of people and places.")] = False,
    seed: Annotated[bool, _option("--seed", "Add the seed's entries, attested or not.")] = False,
    copyrighted: Copyrighted = False,
    direction: Annotated[str | None, _option("--direction", "Such as pt-en.", metavar="PAIR")] = None,
    min_confidence: Annotated[float, _option("--min-confidence", "From 0 to 1.", metavar="X")] = 0,
    reviewed: Annotated[bool, _option("--reviewed", "Only what a person accepted.")] = False,
    only: Annotated[
        Literal["words", "phrases"] | None, _option("--only", "One kind of entry.", case_sensitive=False)
    ] = None,
    variety: Annotated[str | None, _option("--variety", "Such as pt-BR.", metavar="TAG")] = None,
    sources: Annotated[
        list[str] | None, _option("--source", "Only what this source, folder or file shows.", metavar="NAME")
    ] = None,
    since: Annotated[
        datetime | None,
        _option("--since", "Only what is new from this day on.", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD"),
    ] = None,
    state: State = None,
    languages: Languages = None,
) -> None:
    """Write the beliefs, or the aligned sentences, for another tool.

    \b
    Formats of entries:   tsv, csv, csv-semicolon, jsonl, tbx, omegat, deepl,
                          muse, moses-lex, apertium, stardict, anki
    Formats of sentences: tmx, moses

    A FILE that ends in .zip is an archive.
    """
    from nebel.selection import Selection

    if not 0 <= min_confidence <= 1:
        raise UsageError(f"--min-confidence is {min_confidence:g}. Give a number from 0 to 1, such as 0.9.")
    selection = Selection(
        candidates=candidates,
        names=names,
        seed=seed,
        copyrighted=copyrighted,
        direction=direction,
        min_confidence=min_confidence,
        reviewed=reviewed,
        only=only,
        variety=variety,
        sources=sources or [],
        since=since and since.date(),
    )
    workspace = open_workspace(state, languages)
    report = workspace.exporter.write(file, selection, format)
    print(report, file=sys.stderr)
    if not report.written and not workspace.status().documents:
        print(f"{workspace.folder} has learnt nothing yet. --state names another workspace.", file=sys.stderr)
