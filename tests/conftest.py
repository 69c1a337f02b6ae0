import os

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def no_ambient_workspace(monkeypatch):
    monkeypatch.delenv("NEBEL_STATE", raising=False)
