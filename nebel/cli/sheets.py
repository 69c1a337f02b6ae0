"""Review by spreadsheet: `nebel queue` and `nebel verdicts`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nebel.cli.options import Copyrighted, Languages, State, open_workspace
from nebel.errors import NebelError

app = typer.Typer()


@app.command()
def queue(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .csv or .tsv file; - is standard output.")],
    limit: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="How many entries to ask about.")
    ] = 200,
    semicolons: Annotated[
        bool, typer.Option("--semicolons", help="For Excel where decimals have a comma.")
    ] = False,
    copyrighted: Copyrighted = False,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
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
