import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.errors import NebelError
from nebel.export.spreadsheets import guarded
from nebel.formats.tables import unguarded
from nebel.identity import entry_id
from nebel.sheets import take_verdicts, write_queue
from nebel.store.queue import audit_verdicts

HEADER = "source,target,verdict,correction\n"


def verdicts(workspace):
    rows = workspace.database.rows("SELECT source, target, verdict FROM entries WHERE verdict IS NOT NULL")
    return {(source, target): bool(verdict) for source, target, verdict in rows}


@pytest.fixture
def take(workspace, tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_text(text, encoding, errors="replace")
        read.report = take_verdicts(workspace, tmp_path / "sheet.csv")
        return verdicts(workspace)

    return read


def add_doubts(workspace, *pairs):
    workspace.judge([(*pair, True) for pair in pairs])
    with workspace.database.transaction() as connection:
        connection.execute("UPDATE entries SET verdict = NULL, score = 0.6, sightings = 2 WHERE verdict")


def queue_rows(workspace, path, **options):
    write_queue(workspace, path, 50, **options)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_brazilian_excel_saves(rows):
    lines = [list(rows[0]), *(row.values() for row in rows)]
    return "".join(";".join('"' + cell.replace('"', '""') + '"' for cell in line) + "\r\n" for line in lines)


@settings(derandomize=True, max_examples=300)
@given(st.text("=+-@'\",; a"))
def test_guarding_stops_formulas_and_can_be_undone(text):
    assert not re.search(r'(^|[,;])"*[=+\-@]', guarded(text))
    assert unguarded(guarded(text)) == text


def test_formulas_stay_text_and_come_back_unchanged(workspace, take, tmp_path, export):
    pairs = [("=cmd()", "+soma"), ("-ish", "@casa"), ("'=quoted", "a;=b")]
    add_doubts(workspace, *pairs)
    rows = queue_rows(workspace, tmp_path / "queue.csv")
    assert {("'=cmd()", "'+soma"), ("'-ish", "'@casa")} < {(row["source"], row["target"]) for row in rows}
    filled = [row | {"verdict": "sim", "key": ""} for row in rows if not row["source"].isalpha()]
    assert take(as_brazilian_excel_saves(filled), "cp1252") == dict.fromkeys(pairs, True)
    assert "\n'=cmd()\t'+soma\t" in export("x.tsv").read_text("utf-8")
    assert "\n'-ish,'@casa," in export("x.csv").read_text("utf-8")


def test_the_key_undoes_a_spreadsheets_conversions(workspace, take, tmp_path):
    mangled = {"true": "VERDADEIRO", "verdadeiro": "VERDADEIRO", "may 5": "05/mai", "ōk": "?k", "007": "7"}
    pairs = [("true", "verdadeiro"), ("may 5", "cinco de maio"), ("ōk", "tá"), ("agent", "007")]
    add_doubts(workspace, *pairs)
    rows = [
        row | {side: mangled.get(row[side], row[side]) for side in ("source", "target")} | {"verdict": "Não"}
        for row in queue_rows(workspace, tmp_path / "queue.csv")
        if (row["source"], row["target"]) in pairs
    ]
    assert take(as_brazilian_excel_saves(rows), "cp1252") == dict.fromkeys(pairs, False)
    assert take.report.new == 0


def test_audit_rows_count_as_audits_unless_edited(workspace, take, tmp_path):
    workspace.database.rows(
        "UPDATE entries SET score = 0.999 WHERE promoted"
    )  # too sure to be asked in doubt
    rows = queue_rows(workspace, tmp_path / "queue.csv")
    drawn = [row for row in rows if row["audit"]]
    assert len(rows) > len(drawn) > 3
    for row in rows:
        row["verdict"] = "accept"
    drawn[0]["verdict"], drawn[1]["correction"], drawn[1]["verdict"], drawn[2]["target"] = (
        "",
        "outro",
        "",
        "novo",
    )
    assert take(as_brazilian_excel_saves(rows))[drawn[2]["source"], "novo"]
    assert sorted(audit_verdicts(workspace.database, 99)) == [False] + [True] * (len(drawn) - 3)
    assert take.report.skipped == 1


def test_the_queue_quotes_copyrighted_text_only_when_asked(workspace, tmp_path):
    for asked in (False, True):
        rows = {row["source"]: row for row in queue_rows(workspace, tmp_path / "q.csv", copyrighted=asked)}
        assert "cachorro" in rows["dog"]["translated as"]
        assert ("garden" in rows["garden"]["example"]) == asked


@pytest.mark.parametrize(
    ("yes", "no"),
    [("ACCEPT", " Reject "), ("Sim", "NÃO"), ("aceitar", "rejeitar"), ("VERDADEIRO", "FALSO"), ("y", "0")],
)
def test_spellings_of_verdicts(take, yes, no):
    sheet = f"{HEADER}car,carro,{yes},\ndog,cachorro,{no},\ncat,gato,,\n"
    assert take(sheet) == {("car", "carro"): True, ("dog", "cachorro"): False}


def test_corrections(take):
    sheet = f"{HEADER}dog,cachorro,,Cão; cusco\ncat,gato,accept,bichano\n"
    sheet += "car,carro,correct,auto\nbook,livro,correct,\n"
    accepted = [("dog", "cão"), ("dog", "cusco"), ("cat", "gato"), ("cat", "bichano"), ("car", "auto")]
    assert take(sheet) == {
        **dict.fromkeys([*accepted, ("book", "livro")], True),
        **dict.fromkeys([("dog", "cachorro"), ("car", "carro")], False),
    }


def test_automatic_capitals_and_truth_values_without_a_key(take):
    sheet = f"{HEADER}Dog,Cachorro,Yes,\nCat,Bichano,Yes,\nLondon,Londres,Yes,\nVERDADEIRO,VERDADEIRO,Yes,\n"
    assert set(take(sheet)) == {
        ("dog", "cachorro"),
        ("cat", "bichano"),
        ("London", "Londres"),
        ("true", "verdadeiro"),
    }


def test_undo_and_reading_twice(take):
    assert take(f"{HEADER}car,carro,accept,\n") == take(f"{HEADER}car,carro,accept,\n") != {}
    assert take.report.changed == 0
    assert take(f"{HEADER}car,carro,undo,\n") == {}


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (f"{HEADER}car,carro,accept,\n\ndog,cachorro,maybe,\n", "line 4: 'maybe' is not a verdict"),
        (f"{HEADER}car,carro,accept,\ndog,,accept,\n", "line 3: a verdict needs both"),
        (f"{HEADER}car,carro,accept,\nCar,carro,reject,\n", "line 3: .* another verdict on line 2"),
        (f"{HEADER}car,carro,accept,\ndog,cachorro,reject,Cachorro\n", "line 3: the correction is the same"),
        (f"{HEADER}carro,car,accept,\ngato,cat,reject,\n", "source column seems to hold Portuguese"),
        ("car,carro,accept,\ndog,cachorro,reject,wrong sense\n", "line 2: 'wrong sense' .* header row"),
        (f"{HEADER}car,carro,accept,\ndog\x1b,cão,accept,\n", "line 3: .* control character"),
        (HEADER, "has no rows"),
        ("source,target\ncar,carro\n", "lacks the column 'verdict'"),
    ],
)
def test_an_unclear_sheet_changes_nothing(workspace, take, sheet, message):
    with pytest.raises(NebelError, match=message):
        take(sheet)
    assert verdicts(workspace) == {}


def test_the_commands_never_overwrite_a_filled_sheet(workspace, command, tmp_path):
    assert command("queue", "q.csv", "--semicolons").returncode == 0
    sheet = tmp_path / "q.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"car;carro;;;0,60", b"car;carro;aceitar;;0,6"))
    assert b"--force" in command("queue", "q.csv").stderr
    assert command("verdicts", "q.csv").stdout.startswith(b"Verdicts: 1 accepted, 0 rejected")
    assert workspace.database.value("SELECT verdict FROM entries WHERE id = ?", [entry_id("car", "carro")])
