import pytest

from nebel import checking
from nebel.errors import NebelError
from nebel.evidence import Count
from nebel.store import inspection
from nebel.store.counts import Counts
from nebel.store.database import Database
from nebel.store.inspection import Inspection
from tools.build_fixture import episodes

FIRST = "id = (SELECT min(id) FROM {})".format
LAST = "id = (SELECT max(id) FROM {})".format


def faults(workspace):
    return "\n".join(workspace.check().faults)


def test_a_sound_store_passes_in_pages_of_any_size(workspace, monkeypatch):
    assert workspace.database.value("SELECT count(*) - count(DISTINCT work) FROM documents") == 1
    checkup, status = workspace.check(), workspace.status()
    assert checkup == checking.Checkup([], 5, status.sentence_pairs, status.candidates)
    monkeypatch.setattr(inspection, "_PAGE_ROWS", 7)
    assert workspace.check() == checkup


def test_it_passes_as_each_document_is_forgotten(workspace):
    for document in workspace.documents():
        workspace.forget(document.name)
        assert faults(workspace) == ""
    assert workspace.check() == checking.Checkup([], 0, 0, 0)


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (f"UPDATE terms SET sentence_pairs = sentence_pairs + 1 WHERE {FIRST('terms')}", "terms (sentence"),
        (
            f"UPDATE terms SET sentence_pairs = sentence_pairs + ({FIRST('terms')}) - ({LAST('terms')})",
            "terms (sentence pairs): the total agrees with the evidence, but single rows do not",
        ),
        (f"DELETE FROM candidates WHERE {LAST('candidates')}", "candidates (sightings)"),
        ("INSERT INTO candidates VALUES (1, x'')", "candidates: 1 have no sighting"),
        (f"DELETE FROM contenders WHERE {FIRST('contenders')}", "contenders (rows)"),
        (f"UPDATE contenders SET weight = weight + 1 WHERE {FIRST('contenders')}", "contenders (weight)"),
        ("DELETE FROM known_pairs WHERE digest = (SELECT min(digest) FROM known_pairs)", "known pairs"),
        (
            "UPDATE known_pairs SET digest = 1 WHERE digest = (SELECT min(digest) FROM known_pairs)",
            "known pairs",
        ),
        (f"DELETE FROM sentence_pairs WHERE {FIRST('sentence_pairs')}", "sentence pairs of 01-the-key.srt"),
        ("INSERT INTO sentence_pairs VALUES (99 << 24, 'a', 'b', 1)", "total (rows of sentence pairs)"),
        ("UPDATE facts SET value = value + 1 WHERE name = 'sentence_pairs'", "total (sentence pairs)"),
        ("UPDATE facts SET value = value - 1 WHERE name = 'candidates'", "total (candidates)"),
        ("UPDATE tallies SET count = count + 1 WHERE name = 'word'", "total (word)"),
        ("UPDATE entries SET verdict = NULL WHERE verdict = 0", "verdicts: 1 entries"),
        ("DELETE FROM entries WHERE verdict = 1", "verdicts: 2 entries"),
        ("UPDATE documents SET work = id", "candidates (works)"),
        ("DELETE FROM documents WHERE id = 2", "document_evidence: 1 rows refer to missing documents"),
        ("DELETE FROM document_evidence WHERE document = 2", "02-the-oven.srt: its evidence is missing"),
        ("UPDATE document_evidence SET evidence = substr(evidence, 1, 999)", "its evidence is damaged"),
        ("UPDATE document_evidence SET evidence = substr(evidence, 4)", "its evidence is damaged"),
        ("UPDATE document_evidence SET links = x'00' WHERE document = 2", "its evidence is damaged"),
        ("UPDATE document_evidence SET content = x'00' WHERE document = 2", "its stored text is damaged"),
    ],
)
def test_each_kind_of_damage_is_named(workspace, damage, named):
    workspace.database.connection.executescript(f"PRAGMA foreign_keys = OFF; {damage}")
    assert named in faults(workspace)


@pytest.mark.parametrize("column", Count)
def test_one_wrong_count_is_named_by_its_column(workspace, column):
    ids, records = next(Inspection(workspace.database).candidates())
    records["counts"][0, column] += 1
    Counts(workspace.database).put_records(ids[:1], records[:1])
    assert f"candidates ({column.name.lower().replace('_', ' ')})" in faults(workspace)


def test_learning_in_the_middle_of_a_check_goes_unseen(workspace, monkeypatch):
    checker, terms = Database(workspace.database.path), Inspection.terms

    def learn_first(self):
        with workspace.learner() as learner:
            learner.learn(episodes()[4:5])
        return terms(self)

    before = workspace.check()
    monkeypatch.setattr(Inspection, "terms", learn_first)
    assert checking.check_store(checker) == before
    assert workspace.status().documents == before.documents + 1


def test_a_damaged_journal_fails(workspace):
    (workspace.folder / "answers.db").write_bytes(b"not a database, " * 100)
    with pytest.raises(NebelError, match=r"answers\.db"):
        workspace.check()


def test_the_command_fails_on_wrong_counts_and_on_a_damaged_page(workspace, nebel):
    passed = nebel("check", "--state", workspace.folder)
    assert (passed.returncode, passed.stdout[:31]) == (0, "The store is sound: 5 documents")

    workspace.database.add_to_fact("candidates", 1)
    failed = nebel("check", "--state", workspace.folder)
    assert (failed.returncode, failed.stdout[:18]) == (1, "total (candidates)")

    page = workspace.database.value("SELECT rootpage FROM sqlite_master WHERE name = 'entries_by_target'")
    workspace.database.close()
    with workspace.database.path.open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(bytes(4096))
    failed = nebel("check", "--state", workspace.folder)
    assert failed.returncode == 1
    assert "damaged" in failed.stdout + failed.stderr
    assert "Traceback" not in failed.stderr


@pytest.mark.parametrize("command", ["check", "backup"])
def test_a_mistyped_workspace_is_refused_and_not_created(nebel, tmp_path, command):
    result = nebel(command, "--state", tmp_path / "stat")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "holds no store" in result.stderr
