import logging
import os

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def no_ambient_workspace(monkeypatch):
    monkeypatch.delenv("NEBEL_STATE", raising=False)


@pytest.fixture(autouse=True)
def default_log_level():
    """A test that calls the command's `main` in-process would leave it raised for the next."""
    logging.getLogger("nebel").setLevel(logging.NOTSET)
