"""`nebel export`, and review by spreadsheet: `nebel queue` and `nebel verdicts`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from nebel.cli.options import Languages, State, open_workspace
from nebel.errors import NebelError

app = typer.Typer()


def _option(name: str, help: str, **more: Any) -> Any:
    return typer.Option(name, help=help, show_default=False, **more)


Copyrighted = Annotated[bool, _option("--copyrighted", "Add sentences of copyrighted sources.")]


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write; - is standard output.")],
    format: Annotated[str | None, _option("--format", "Default: from the suffix.", metavar="F")] = None,
    candidates: Annotated[bool, _option("--candidates", "Add the unpromoted candidates.")] = False,
    names: Annotated[bool, _option("--names", "Add names of people and places.")] = False,
    seed: Annotated[bool, _option("--seed", "Add the seed's entries, attested or not.")] = False,
    copyrighted: Copyrighted = False,
    direction: Annotated[str | None, _option("--direction", "Such as pt-en.", metavar="PAIR")] = None,
    min_confidence: Annotated[float, _option("--min-confidence", "The lowest to keep.", min=0, max=1)] = 0,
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

    Entries: tsv, csv, csv-semicolon, jsonl, tbx, omegat, deepl, muse, moses-lex, apertium, stardict, anki.
    Sentences: tmx, moses. A FILE that ends in .zip is an archive.
    """
    from nebel.selection import Selection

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
    print(open_workspace(state, languages).exporter.write(file, selection, format), file=sys.stderr)


@app.command()
def queue(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .csv or .tsv file; - is standard output.")],
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="How many entries to ask about.")] = 200,
    semicolons: Annotated[bool, _option("--semicolons", "For Excel where decimals have a comma.")] = False,
    copyrighted: Copyrighted = False,
    force: Annotated[bool, _option("--force", "Replace FILE if it exists.")] = False,
    state: State = None,
    languages: Languages = None,
) -> None:
    """Write the review queue as a sheet to fill in, for `nebel verdicts`."""
    from nebel.export.files import is_stream, spoken
    from nebel.sheets import write_queue

    if not force and not is_stream(file) and file.is_file() and file.stat().st_size:
        raise NebelError(f"{file} exists, and may hold verdicts. Choose another name, or give --force.")
    workspace = open_workspace(state, languages)
    count = write_queue(workspace, file, limit, semicolons=semicolons, copyrighted=copyrighted)
    print(
        f"Wrote {count:,} entries to {spoken(file)}. Write accept or reject in the verdict column,"
        " then give the file to `nebel verdicts`.",
        file=sys.stderr,
    )


@app.command()
def verdicts(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or TSV file.")],
    state: State = None,
    languages: Languages = None,
) -> None:
    """Take verdicts from a sheet with the columns source, target and verdict (accept or reject).

    A correction column may give a better target. If any row is unclear, nothing is saved.
    """
    from nebel.sheets import take_verdicts

    print(take_verdicts(open_workspace(state, languages), file))
