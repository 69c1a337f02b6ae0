import json
import subprocess
import sys

import pytest
import requests
from typer.testing import CliRunner

from nebel.analyst import Analyst
from nebel.cli.main import app
from nebel.documents import Bitext, Document
from nebel.errors import NebelError
from nebel.workspace import Workspace
from tests.web.conftest import serve  # noqa: F401

TEXT = "A Vivo foi vendida pela PT.\nJoão Araújo visitou São Paulo.\n"


@pytest.fixture
def run(tmp_path):
    def invoke(command, content, *options, color=False):
        (tmp_path / "news.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        arguments = [command, str(tmp_path / "news.txt"), "--state", str(tmp_path / "state"), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False, color=color).stdout

    return invoke


def test_json_follows_the_contract_and_needs_no_workspace(run, tmp_path):
    found = json.loads(run("analyze", "Ana Lima chegou .\nEla visitou Lisboa .", "--tokenized", "--json"))
    assert found["tokens"] == [["Ana", "Lima", "chegou", "."], ["Ela", "visitou", "Lisboa", "."]]
    assert [[(m["sentence"], m["start"], m["end"]) for m in chain] for chain in found["chains"]] == [
        [(0, 0, 2), (1, 0, 1)]
    ]
    assert [(r["agent"], r["action"], r["object"]) for r in found["relations"]] == [
        ("Ana Lima", "visitar", "Lisboa")
    ]
    assert [entity["type"] for entity in found["entities"]] == ["PER", "LOC"]
    assert found["roles"][1]["arg1"]["head"] == 2
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace(" pela", "\npela").encode(),
    ],
    ids=["cp1252", "utf-16", "wrapped"],
)
def test_a_file_reads_the_same_however_it_was_saved(run, saved):
    assert run("analyze", saved, "--json") == run("analyze", TEXT, "--json")


def test_a_binary_file_is_refused(run):
    with pytest.raises(NebelError, match="not plain text"):
        run("analyze", bytes(range(256)) * 20 + bytes(999))


def test_the_view_is_coloured_only_on_a_terminal(run):
    plain = run("analyze", TEXT)
    assert "PT → vender (sell) → Vivo" in plain
    assert "\x1b" not in plain
    assert "\x1b[35mvendida" in run("analyze", TEXT, color=True)


def test_conllu_splits_contractions_and_marks_roles(run):
    rows = [line.split("\t") for line in run("analyze", TEXT, "--conllu").split("\n\n")[0].split("\n")[2:]]
    assert {len(row) for row in rows} == {10}
    assert [row[:2] for row in rows[4:7]] == [["5-6", "pela"], ["5", "por"], ["6", "a"]]
    assert rows[7][6:] == ["4", "obl:agent", "_", "Arg0=4|NE=B-ORG|SpaceAfter=No"]


def test_summarize_prints_a_sentence_to_a_line(run, story):
    assert len(run("summarize", story, "-n", "2").splitlines()) == 2


def test_a_workspace_lends_its_beliefs_and_verdicts(tmp_path):
    workspace = Workspace(tmp_path, "en-pt")
    with workspace.learner() as learner:
        learner.learn([Document("shop.tsv", Bitext(["They sold the car."], ["Eles venderam o carro."]))])
    workspace.judge([("sell", "vender", False), ("flog", "vender", True)])
    assert Analyst(workspace).analyze(TEXT).relations[0].translation == "flog"
    assert "sell" not in Analyst(workspace).translations(["vender"], "pt")["vender"]


def test_the_api_and_the_page(serve, tmp_path, story):  # noqa: F811
    site = serve(Workspace(tmp_path))
    assert requests.post(f"{site}/api/analyze", json={"text": TEXT}).json()["relations"][0]["agent"] == "PT"
    assert len(requests.post(f"{site}/api/summarize", json={"text": story, "sentences": 2}).json()) == 2
    assert "<textarea" in requests.get(f"{site}/analyze").text
    view = requests.post(
        f"{site}/api/analyze/view", json={"text": "A PT vendeu a Vivo <script> .", "tokenized": True}
    )
    assert '<span class="arg0" data-entity="ORG">PT</span>' in view.text
    assert "&lt;script&gt;" in view.text
    assert "<script" not in view.text
    empty = requests.post(f"{site}/api/analyze", json={"text": " "})
    assert (empty.status_code, empty.json()["detail"][:17]) == (400, "The text is empty")


def test_other_commands_load_none_of_it():
    code = "import sys, nebel.cli.main; sys.exit('nebel.discourse' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_command_does_without_torch(tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    command = [sys.executable, "-m", "nebel", "analyze", "-"]
    done = subprocess.run(command, input=TEXT.encode(), cwd=tmp_path, capture_output=True, check=True)
    assert "Vivo" in done.stdout.decode()
