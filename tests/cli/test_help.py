import shlex
import subprocess
import sys

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from nebel.cli.examples import EXAMPLES
from nebel.cli.main import app
from nebel.export.formats import FORMATS


def commands(command, path=""):
    yield path, command
    for name, part in getattr(command, "commands", {}).items():
        yield from commands(part, f"{path} {name}".strip())


COMMANDS = dict(commands(get_command(app)))


def help_of(path):
    return CliRunner().invoke(app, [*path.split(), "--help"]).output


@pytest.mark.parametrize("path", COMMANDS)
def test_every_command_shows_examples_that_parse(path):
    for example in EXAMPLES[path]:
        assert f"  nebel {example}\n" in help_of(path)
        meant = max((name for name in COMMANDS if f"{example} ".startswith(f"{name} ")), key=len)
        COMMANDS[meant].make_context(meant, shlex.split(example.removeprefix(meant)))


def test_no_summary_is_cut_short():
    assert "..." not in help_of("").partition("Commands:")[2]


def test_every_format_is_listed():
    assert set(FORMATS) <= set(help_of("export").replace(",", " ").split())


def test_help_needs_no_heavy_import():
    command = [sys.executable, "-X", "importtime", "-m", "nebel", "export", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split()[-1] for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pydantic", "sqlite3"}
