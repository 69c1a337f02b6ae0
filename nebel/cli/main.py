"""The `nebel` command. Commands import what they need when they run, so that each starts quickly."""

import io
import logging
import os
import sys
from typing import Annotated, Any

import typer

from nebel.cli import align, daemon, discourse, export, learning, review, senses, sheets, sources, upkeep
from nebel.cli.examples import WithExamples
from nebel.cli.options import Languages, State
from nebel.cores import collect_garbage_rarely
from nebel.errors import NebelError, UsageError

app = typer.Typer(
    cls=WithExamples,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (daemon.demo, daemon.run, learning.learn, learning.status, learning.forget):
    app.command()(command)
for module in (review, export, sheets, senses, discourse, upkeep):
    app.add_typer(module.app)
app.add_typer(align.app, name="align")
app.add_typer(sources.app, name="sources")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"nebel {version('nebel')}")
        raise typer.Exit


@app.callback()
def _common(
    context: typer.Context,
    state: State = None,
    languages: Languages = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Learn a bilingual lexicon from subtitles, lyrics and other translated text, and keep improving it."""

    def defaults(command: Any) -> dict[str, Any]:
        inner = {name: defaults(part) for name, part in getattr(command, "commands", {}).items()}
        return {"state": state, "languages": languages} | inner

    context.default_map = defaults(context.command)


def main() -> None:
    # Nebel's matrices are small, and BLAS threads that spin between them only take cores from the kernels.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a letter, as in a pipe on Windows
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("nebel").setLevel(logging.INFO)
    try:
        app(prog_name="nebel")
    except NebelError as error:
        print(f"nebel: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        print(f"nebel: {error.filename or 'error'}: {error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
