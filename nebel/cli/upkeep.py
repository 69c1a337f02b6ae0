"""`nebel backup` and `nebel check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nebel.cli.options import State, open_workspace
from nebel.errors import NebelError

if TYPE_CHECKING:
    from nebel.workspace import Workspace

app = typer.Typer()


@app.command()
def backup(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER]", help="Where backups are kept. Default: backups in the workspace."),
    ] = None,
    state: State = None,
) -> None:
    """Copy the workspace to a new, dated folder, and print its path. The daemon may go on running.

    To restore a backup, stop Nebel and put a copy of that folder in the workspace's place.
    """
    print(_existing_workspace(state).backup(folder))


@app.command()
def check(state: State = None) -> None:
    """Verify the store's file, and that its counts equal its evidence. The daemon may go on running."""
    from nebel.text.folding import printable

    workspace = _existing_workspace(state)
    checkup = workspace.check()
    if checkup.faults:
        print("\n".join(map(printable, checkup.faults)))
        raise NebelError(f"{workspace.database.path} failed its check. Restore a backup that passes.")
    print(
        f"The store is sound: {checkup.documents:,} documents, {checkup.sentence_pairs:,} sentence pairs,"
        f" {checkup.candidates:,} candidates."
    )


def _existing_workspace(state: Path | None) -> "Workspace":
    """A mistyped path must not become an empty workspace, which would pass its check and be backed up."""
    from nebel.workspace import workspace_folder

    store = workspace_folder(state) / "nebel.db"
    if not store.is_file() or not store.stat().st_size:
        raise NebelError(f"{store.parent} holds no store. Name the workspace with --state.")
    return open_workspace(state)
