"""`nebel learn`, `status` and `forget`."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from nebel.cli.options import AsJson, Languages, State, open_workspace


def learn(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")],
    state: State = None,
    languages: Languages = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Also count untranslated lines.")] = False,
) -> None:
    """Learn from files and folders now.

    Files pair up by name: x.en.srt and x.pt-BR.srt, x.en and x.pt, or en/x.srt and pt/x.srt.
    """
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn

    workspace = open_workspace(state, languages)
    console = Console(stderr=True)
    columns = (SpinnerColumn(), *Progress.get_default_columns()[:3])
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=1.01)  # a finished task's spinner would stop
        report = workspace.learn(
            *paths, progress=lambda stage, share: bar.update(task, description=stage, completed=share)
        )

    for outcome in report.outcomes:
        # Nearly every film has a few lines, such as "Okay.", that read the same in both languages.
        if notes := [note for note in outcome.notes if verbose or not note.startswith("untranslated")]:
            print(f"{outcome.name}: {'; '.join(notes)}", file=sys.stderr)
        if outcome.status == "set aside":
            print(f"Set aside {outcome.name}: {outcome.reason}", file=sys.stderr)
    for file in report.replaced:
        print(f"{file} replaces its earlier version", file=sys.stderr)
    counts = Counter(outcome.status for outcome in report.outcomes)
    pairs = sum(outcome.sentence_pairs for outcome in report.outcomes)
    print(
        f"Documents: {counts['learnt']:,} learnt ({pairs:,} sentence pairs),"
        f" {counts['known']:,} already known, {counts['set aside']:,} set aside.\n"
        f"Beliefs: {report.promoted:,} promoted, {report.demoted:,} demoted,"
        f" {workspace.status().beliefs:,} in all."
    )


def status(
    state: State = None,
    languages: Languages = None,
    as_json: AsJson = False,
    documents: Annotated[
        bool, typer.Option("--documents", help="List the documents, and those set aside.")
    ] = False,
) -> None:
    """Show what the workspace holds."""
    workspace = open_workspace(state, languages)
    if documents:
        listed = workspace.documents()
        lines = (
            f"{d.origin}\t{d.name}\t{d.reason or f'{d.sentence_pairs} sentence pairs'}\n" for d in listed
        )
        sys.stdout.writelines([json.dumps(list(map(asdict, listed))), "\n"] if as_json else lines)
    elif as_json:
        print(json.dumps(asdict(workspace.status())))
    else:
        for name, value in {"workspace": workspace.folder, **asdict(workspace.status())}.items():
            shown = f"{value:,}" if isinstance(value, int) else value
            print(f"{name.replace('_', ' ').capitalize():<16}{shown}")


def forget(
    names: Annotated[
        list[str], typer.Argument(metavar="NAME...", help="A document, file, folder or source.")
    ],
    state: State = None,
    languages: Languages = None,
) -> None:
    """Take back documents or a source. Beliefs that rested on them fall; verdicts stay."""
    workspace = open_workspace(state, languages)
    before = workspace.status().beliefs
    for name in workspace.forget(*names):
        print(f"Forgot {name}")
    print(f"Beliefs: {before:,} before, {workspace.status().beliefs:,} now.")
