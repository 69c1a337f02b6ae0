"""The command contract, through real processes."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

import nebel as package
from tests.learning_support import nebel, sentence_pairs, write_episodes


@pytest.fixture
def corpus(tmp_path):
    for side, code in enumerate(["en", "pt"]):
        lines = "".join(pair[side] + "\n" for pair in sentence_pairs(80))
        (tmp_path / f"corpus.{code}").write_text(lines, encoding="utf-8")
    return tmp_path / "corpus.en", tmp_path / "corpus.pt"


def test_learn_status_lookup_export_and_forget(tmp_path):
    episodes, state = write_episodes(tmp_path / "episodes"), tmp_path / "state"
    (episodes / "lonely.en.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n")
    learnt = nebel("learn", episodes, cwd=tmp_path)
    assert learnt.returncode == 0
    assert "lonely.en.srt" in learnt.stderr
    assert (state / "nebel.toml").exists()

    status = json.loads(nebel("status", "--json", env=os.environ | {"NEBEL_STATE": str(state)}).stdout)
    assert (status["documents"], status["set_aside"]) == (8, 1)
    assert status["candidates"] > status["beliefs"] > 200
    assert "bolo" in nebel("--state", state, "lookup", "cakes").stdout
    nebel("export", tmp_path / "out.tsv", "--state", state, check=True)
    lines = (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines()
    assert lines[0].startswith("source\ttarget\tconfidence")
    assert len(lines) == status["beliefs"] + 1
    assert "0 now" in nebel("forget", episodes, "--state", state).stdout


def test_align_commands_store_nothing(corpus, tmp_path):
    words = nebel("align", "words", *corpus, cwd=tmp_path).stdout.splitlines()
    assert len(words) == 80
    assert all(re.fullmatch(r"\d+-\d+( \d+-\d+)*", line) for line in words)
    first, second = sorted(write_episodes(tmp_path / "episodes").iterdir())[:2]
    rows = nebel("align", "sentences", first, second, cwd=tmp_path).stdout.splitlines()
    assert len(rows) > 30
    assert {row.count("\t") for row in rows} == {1}
    assert not (tmp_path / "state").exists()


def test_errors_name_the_cause_without_a_traceback(corpus, tmp_path):
    with corpus[1].open("a") as file:
        file.write("Mais uma.\n")
    (tmp_path / "odd").mkdir()
    (tmp_path / "odd" / "nebel.toml").write_text("treshold = 0.9\n")
    for arguments, status, message in [
        (["learn", "missing"], 1, "missing: no such file"),
        (["align", "words", *corpus], 1, "80 lines"),
        (["learn", *corpus, "--state", "odd"], 1, "treshold"),
        (["status", "--state", corpus[0]], 1, "--state"),
        (["status", "--languages", "english"], 2, "en-"),
        (["learn"], 2, "PATH"),
    ]:
        result = nebel(*arguments, cwd=tmp_path)
        assert (result.returncode, result.stdout) == (status, "")
        assert message in result.stderr
        assert "Traceback" not in result.stderr


def test_kernels_are_cached_for_a_read_only_install(tmp_path):
    """A file in the place of `__pycache__` stops even root from writing there."""
    install = tmp_path / "install" / "nebel"
    (install / "text").mkdir(parents=True)
    for name in ("__init__.py", "arrays.py", "cores.py"):
        shutil.copy(Path(package.__file__).with_name(name), install)
    (install / "__pycache__").touch()
    (install / "__main__.py").write_text(
        "from nebel.arrays import kernel\n@kernel\ndef double(n): return 2 * n\n"
        "print(double(2), sum(double.stats.cache_hits.values()))\n"
    )
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert [nebel(cwd=install.parent, env=environment).stdout for _ in range(2)] == ["4 0\n", "4 1\n"]
