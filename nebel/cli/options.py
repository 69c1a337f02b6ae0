"""Options that several commands share. They may also stand before the command's name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from nebel.workspace import Workspace

State = Annotated[
    Path | None,
    typer.Option("--state", metavar="FOLDER", help="The workspace. Default: $NEBEL_STATE, else ./state."),
]
Languages = Annotated[
    str | None,
    typer.Option("--languages", metavar="PAIR", help="A new workspace's language pair, such as en-es."),
]
Copyrighted = Annotated[bool, typer.Option("--copyrighted", help="Add sentences of copyrighted sources.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def open_workspace(state: Path | None, languages: str | None = None) -> "Workspace":
    from nebel.workspace import Workspace

    return Workspace(state, languages)
