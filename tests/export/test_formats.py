"""Each format is read back, where possible by a reader that is not Nebel's."""

import csv
import json
import shutil
import subprocess
import zipfile

import pytest

from nebel.documents import Bitext, Document
from nebel.export import lines
from nebel.export.formats import FORMATS
from nebel.selection import Selection
from nebel.store.verdicts import save_verdicts
from tests.small_workspaces import FRAMES, framed, seeded

AWKWARD = {
    ("give up", "desistir"),
    ("R&D <lab>", 'P&D "ótimo"'),
    ("#hash", "cerquilha"),
    ("Zebra", "zebra"),
    ("éclair", "bomba"),
    ("dog", "cão"),
}
LEARNT = {("dog", "cachorro"), ("cat", "gato"), ("train", "trem"), ("train", "comboio"), ("garden", "jardim")}
ALL = AWKWARD | LEARNT


@pytest.fixture(autouse=True)
def awkward(workspace):
    workspace.judge([(*pair, True) for pair in [*AWKWARD, ("bell\x07", "sino")]])


def toolkit(module):
    return pytest.importorskip(f"translate.storage.{module}", reason="translate-toolkit is not installed")


def run(program, *arguments, text=None):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run(
        [program, *arguments], input=text, capture_output=True, encoding="utf-8", check=True
    )
    return done.stdout


def rows(path, separator):
    return [line.split(separator) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(("name", "separator"), [("x.tsv", "\t"), ("x.CSV", ","), ("x.semicolon.csv", ";")])
def test_tables(export, name, separator):
    with export(name).open(encoding="utf-8-sig", newline="") as file:
        table = {(row["source"], row["target"]): row for row in csv.DictReader(file, delimiter=separator)}
    assert set(table) == ALL
    assert table["train", "trem"]["confidence"] == ("0,95" if separator == ";" else "0.95")
    assert table["train", "trem"]["varieties"] == "pt-BR"
    assert export.report.left_out == {"entries with control characters": 1}


def test_json_lines(export):
    entries = [json.loads(line) for line in export("x.jsonl").read_text("utf-8").splitlines()]
    assert {(entry["source"], entry["target"]) for entry in entries} == ALL
    (trem,) = (entry for entry in entries if entry["target"] == "trem")
    assert (trem["status"], trem["sightings"], trem["first_seen"]) == ("belief", 5, "2020-09-13T12:26:40Z")
    assert (trem["examples"][0]["document"], trem["examples"][0]["origin"]) == ("brazil.tsv", "films")


def test_tbx(export):
    units = toolkit("tbx").tbxfile.parsestring(export("x.tbx").read_bytes()).units
    assert {(unit.source, unit.target) for unit in units} == ALL
    assert b'<langSet xml:lang="pt-BR">' in export("x.tbx", variety="pt-br").read_bytes()


def test_tmx(export):
    units = toolkit("tmx").tmxfile.parsestring(export("x.tmx").read_bytes()).units
    assert len(units) == export.report.written == 35
    assert (units[1].source, units[1].target) == ("The dog is here.", "O cachorro está aqui.")


def test_omegat(export):
    units = toolkit("omegat").OmegaTFile.parsestring(export("x.utf8").read_bytes()).units
    assert {(unit.source, unit.target) for unit in units} == ALL - {("#hash", "cerquilha")}
    assert "1 terms that start with #" in str(export.report)


def test_deepl_takes_the_most_used_translation(export):
    deepl = pytest.importorskip("deepl", reason="deepl is not installed")
    glossary = deepl.convert_tsv_to_dict(export("x.tsv", "deepl").read_text("utf-8"))
    assert set(glossary.items()) == ALL - {("dog", "cão"), ("train", "comboio")}


def test_deepl_holds_a_function_word_only_once_accepted(tmp_path, tmp_path_factory):
    nouns = [("dog", "cachorro"), ("cat", "gato"), ("car", "carro"), ("book", "livro")]
    workspace = seeded(tmp_path_factory.mktemp("articles"), [*nouns, ("the", "o")])
    with workspace.learner() as learner:
        learner.learn([Document("x", Bitext(*map(list, zip(*framed(nouns, FRAMES), strict=True))))])

    def glossary(**selection):
        path = tmp_path / "x.deepl.tsv"
        report = workspace.exporter.write(path, Selection(candidates=True, **selection))
        return dict(rows(path, "\t")), str(report)

    forward, report = glossary()
    backward, _ = glossary(direction="pt-en")
    assert (forward["dog"], backward["cachorro"]) == ("cachorro", "dog")
    assert "the" not in forward
    assert "o" not in backward
    assert "function words" in report
    workspace.judge([("the", "o", True)])
    assert glossary()[0]["the"] == "o"


def test_deepl_limits_cut_the_rarest(workspace, export, monkeypatch):
    save_verdicts(workspace.database, [("long", "é" * 513, True)])
    monkeypatch.setattr(lines, "DEEPL_GLOSSARY_BYTES", 25)
    assert rows(export("x.deepl.tsv"), "\t") == [["dog", "cachorro"], ["cat", "gato"]]
    assert export.report.left_out["terms over DeepL's 1,024 bytes"] == 1
    assert export.report.written + sum(export.report.left_out.values()) == len(ALL) + 2


def test_muse(export):
    words = {(source.lower(), target) for source, target in ALL if " " not in source}
    assert set(map(tuple, rows(export("x.muse.txt"), " "))) == words


def test_moses_lex_conditions_on_the_second_word(export):
    path = export("lex.f2e")
    assert ["trem", "train", "0.6250000"] in rows(path, " ")
    assert ["comboio", "train", "0.3750000"] in rows(path, " ")
    assert ["train", "trem", "1.0000000"] in rows(path.with_suffix(".e2f"), " ")
    assert len(rows(path, " ")) == len(rows(path.with_suffix(".e2f"), " ")) == export.report.written == 9


def test_apertium(export, tmp_path):
    run("lt-comp", "lr", export("x.dix"), tmp_path / "x.bin")
    translated = run("lt-proc", "-b", tmp_path / "x.bin", text="^cat<n><pl>$ ^give up<vblex>$")
    assert translated == "^cat<n><pl>/gato<n><pl>$ ^give up<vblex>/desistir<vblex>$"


def test_stardict(workspace, export):
    with workspace.database.transaction() as connection:
        connection.execute("INSERT INTO forms VALUES ('cats', 0, 'cats', 'cat', 0)")
    folder = export("dictionary/x.ifo").parent
    expected = dict(ALL) | {"dog": "cachorro; cão", "train": "trem; comboio"}
    for word, first_line in (expected | {"cats": "gato"}).items():
        (found,) = json.loads(run("sdcv", "-nejx", "--utf8-input", "--utf8-output", "-2", folder, word))
        assert found["definition"].strip().splitlines()[0] == first_line


def test_anki_has_one_note_for_each_front(export):
    text = export("x.anki.txt").read_text("utf-8")
    notes = list(csv.reader((line for line in text.splitlines() if line[0] != "#"), delimiter="\t"))
    assert text.startswith("#separator:Tab\n#html:true\n")
    assert [front for front, _ in notes][:4] == ["train", "cat", "dog", "garden"]
    assert len(notes) == len(dict(notes)) == len(dict(ALL))
    assert dict(notes)["dog"].startswith("cachorro; cão<br><br>")
    assert "<b>cachorro</b>" in dict(notes)["dog"]
    assert dict(notes)["R&amp;D &lt;lab&gt;"] == 'P&amp;D "ótimo"'


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_every_download_is_one_file_whose_name_tells_the_format(workspace, export, format):
    name = workspace.exporter.file_name(format.name, Selection())
    download = export(name)
    assert export.report.paths == [download]
    export("plain", format.name)
    plain = [path.read_bytes() for path in export.report.paths]
    if format.media_type == "application/zip":
        with zipfile.ZipFile(download) as archive:
            assert [archive.read(member) for member in archive.namelist()] == plain
    else:
        assert [download.read_bytes()] == plain
