import subprocess
import sys

import pytest

from tests.small_workspaces import copied
from tools.build_fixture import build_workspace


@pytest.fixture(scope="session")
def learnt(tmp_path_factory):
    """The folder of a small workspace. Tests change only copies of it."""
    folder = tmp_path_factory.mktemp("built")
    build_workspace(folder)
    return folder


workspace = pytest.fixture(copied)


@pytest.fixture
def nebel():
    """Run the real command, under limits such as `RLIMIT_FSIZE=4096`."""

    def run(*arguments, **limits):
        caps = "".join(f"resource.setrlimit(resource.{name}, ({n}, {n}));" for name, n in limits.items())
        script = f"import resource; {caps} from nebel.cli.main import main; main()"
        return subprocess.run(
            [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True
        )

    return run
