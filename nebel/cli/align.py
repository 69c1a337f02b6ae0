"""`nebel align sentences` and `nebel align words`. Neither stores anything."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nebel.cli.options import Languages, State

app = typer.Typer(no_args_is_help=True, help="Align two files, without learning from them.")

First = Annotated[Path, typer.Argument(metavar="A")]
Second = Annotated[Path, typer.Argument(metavar="B")]


@app.command()
def sentences(first: First, second: Second, state: State = None, languages: Languages = None) -> None:
    """Print the sentence pairs of two subtitle or text files, as two tab-separated columns."""
    from nebel.aligning import align_sentences

    pairs = align_sentences(first, second, languages=languages, state=state)
    sys.stdout.buffer.write("".join(f"{pair.source}\t{pair.target}\n" for pair in pairs).encode())


@app.command()
def words(
    first: First,
    second: Second,
    tokenized: Annotated[bool, typer.Option("--tokenized", help="Do not split words any further.")] = False,
    state: State = None,
    languages: Languages = None,
) -> None:
    """Print a line of i-j links for each line of two line-parallel files.

    i and j count the space-separated words of A's and B's line from 0.
    """
    from nebel.aligning import align_words

    for links in align_words(first, second, languages=languages, state=state, tokenized=tokenized):
        sys.stdout.buffer.write(links.pharaoh())
