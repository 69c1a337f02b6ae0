"""`nebel analyze` and `nebel summarize`. Neither stores anything."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nebel.cli.options import AsJson, State, open_workspace
from nebel.cli.startup import quick_imports
from nebel.errors import UsageError

if TYPE_CHECKING:
    from nebel.analyst import Analyst

app = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE", help="Plain text, or - for standard input.")]
Tokenized = Annotated[bool, typer.Option("--tokenized", help="A sentence to a line, tokens between spaces.")]
Language = Annotated[
    str | None,
    typer.Option("--language", metavar="CODE", help="Default: what the file's name and words say, else pt."),
]
Pipeline = Annotated[
    str | None,
    typer.Option("--pipeline", metavar="NAME", help="A spaCy pipeline to use instead of Nebel's models."),
]


@app.command()
def analyze(
    file: File,
    tokenized: Tokenized = False,
    as_json: AsJson = False,
    conllu: Annotated[bool, typer.Option("--conllu", help="Print CoNLL-U.")] = False,
    language: Language = None,
    pipeline: Pipeline = None,
    state: State = None,
) -> None:
    """Show a text's entities, roles, relations and coreference chains."""
    if as_json and conllu:
        raise UsageError("Choose either --json or --conllu.")
    with _analyst(state, pipeline) as analyst:
        text, language = _read(file, language)
        if conllu:
            _write(analyst.conllu(text, language=language, tokenized=tokenized, pipeline=pipeline))
            return
        discourse = analyst.analyze(text, language=language, tokenized=tokenized, pipeline=pipeline)
    if as_json:
        _write(json.dumps(discourse, default=vars, ensure_ascii=False) + "\n")
    else:
        from nebel.cli.discourse_view import show

        show(discourse)


@app.command()
def summarize(
    file: File,
    sentences: Annotated[
        int | None,
        typer.Option(
            "--sentences", "-n", min=1, help="How many to keep. Default: a quarter, and at most 20."
        ),
    ] = None,
    tokenized: Tokenized = False,
    as_json: AsJson = False,
    language: Language = None,
    pipeline: Pipeline = None,
    state: State = None,
) -> None:
    """Print a text's main sentences, naming whatever their pronouns and descriptions point back to."""
    with _analyst(state, pipeline) as analyst:
        text, language = _read(file, language)
        extracts = analyst.summarize(
            text, sentences, language=language, tokenized=tokenized, pipeline=pipeline
        )
    if as_json:
        _write(json.dumps(extracts, default=vars, ensure_ascii=False) + "\n")
    else:
        _write("".join(f"{extract.text}\n" for extract in extracts))


def _read(file: Path, language: str | None) -> tuple[str, str]:
    from nebel.discourse.texts import MAX_BYTES, decode_text

    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
        return decode_text(stream.read(MAX_BYTES + 1), file, language)


@contextmanager
def _analyst(state: Path | None, pipeline: str | None) -> Iterator["Analyst"]:
    from nebel.settings import Settings
    from nebel.workspace import workspace_folder

    workspace = open_workspace(state) if (workspace_folder(state) / "nebel.toml").exists() else None
    with quick_imports(workspace.settings if workspace else Settings(), pipeline):
        from nebel.analyst import Analyst

        yield Analyst(workspace)


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
