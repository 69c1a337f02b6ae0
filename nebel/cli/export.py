"""`nebel export`."""

from pathlib import Path

import typer

from nebel.cli.options import Languages, State, open_workspace

app = typer.Typer()


@app.command()
def export(file: Path, candidates: bool = False, state: State = None, languages: Languages = None) -> None:
    """Write the lexicon as TSV."""
    from nebel.selection import Selection

    open_workspace(state, languages).exporter.write(file, Selection(candidates=candidates))
