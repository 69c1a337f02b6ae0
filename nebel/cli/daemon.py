"""`nebel run` and `nebel demo`."""

import logging
import tempfile
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nebel.cli.options import Languages, State, open_workspace
from nebel.errors import NebelError, UsageError

if TYPE_CHECKING:
    from nebel.workspace import Workspace

DEMO_HEADING = "# Written afresh by each `nebel demo`.\n"
DEMO_BELIEFS = 25

log = logging.getLogger(__name__)


def run(
    once: Annotated[bool, typer.Option("--once", help="Work until nothing is due, then exit.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Log a traceback with each failure.")] = False,
    state: State = None,
    languages: Languages = None,
) -> None:
    """Crawl the sources and learn, until stopped."""
    if verbose:
        logging.getLogger("nebel").setLevel(logging.DEBUG)
    workspace = open_workspace(state, languages)
    # The sources must know the pair before the learner starts.
    if not languages and (pair := workspace.settings.languages or _languages_of_first_files(workspace)):
        workspace = open_workspace(state, pair)
    _run_daemon(workspace, once=once)


def demo(
    once: Annotated[bool, typer.Option("--once", help="Print what was learnt, then exit.")] = False,
    state: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep the demo's workspace, as the folder `demo` in this one."),
    ] = None,
) -> None:
    """Learn from a bundled site on loopback, in a workspace of its own."""
    from nebel.demo.server import serve_site, sources_toml
    from nebel.settings import FILE_NAME

    with ExitStack() as stack:
        folder = state / "demo" if state else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = folder / FILE_NAME
        if any(folder.glob("*")) and not (settings.is_file() and _is_demos(settings)):
            raise UsageError(f"{folder} is in use for something else. Choose another folder with --state.")
        folder.mkdir(parents=True, exist_ok=True)
        sources = sources_toml(stack.enter_context(serve_site()))
        settings.write_text(f'{DEMO_HEADING}\n[[sources]]\nkind = "folder"\n\n{sources}', encoding="utf-8")
        workspace = open_workspace(folder, "en-pt")
        stack.callback(workspace.database.close)
        if not _run_daemon(workspace, once=True):
            return
        _print_learnt(workspace)
        if not once:
            log.info("Drop files into %s to teach it more. Ctrl-C stops it.", folder / "inbox")
            _run_daemon(workspace, once=False)


def _languages_of_first_files(workspace: "Workspace") -> str | None:
    from nebel.collect.files import guess_languages
    from nebel.collect.folder import FolderOptions
    from nebel.collect.registry import listed_sources

    if workspace.database.fact("languages"):
        return None
    blocks = [listing.options for listing in listed_sources(workspace.settings, workspace.folder)]
    pair = guess_languages([one.path for one in blocks if isinstance(one, FolderOptions) and one.enabled])
    return str(pair) if pair else None


def _is_demos(settings: Path) -> bool:
    return settings.read_bytes().startswith(DEMO_HEADING.strip().encode())


def _run_daemon(workspace: "Workspace", *, once: bool) -> bool:
    """Whether it finished of its own accord."""
    from nebel.daemon import Daemon, stopping_on_signals
    from nebel.web.server import serving

    daemon = Daemon(workspace, once=once)
    with stopping_on_signals(daemon), nullcontext() if once else serving(workspace):
        return daemon.run()
    return False


def _print_learnt(workspace: "Workspace") -> None:
    status = workspace.status()
    if not status.documents:
        raise NebelError("The demo learnt nothing. If you use a proxy, add 127.0.0.1 to NO_PROXY.")
    typer.echo(
        f"Learnt {status.beliefs} beliefs from {status.sentence_pairs} sentence pairs"
        f" in {status.documents} documents. Among them:"
    )
    for belief in workspace.beliefs(DEMO_BELIEFS):
        typer.echo(f"  {belief.confidence:.2f}  {belief.source} = {belief.target}")
