import pytest

from nebel.documents import LanguagePair
from nebel.errors import NebelError
from nebel.seed import MAX_COUNT, load_seed
from tests.learning_support import believed, bitext, learn, new_workspace

EN_PT = LanguagePair("en", "pt")


def test_the_shipped_seed_is_modern_and_serves_both_directions():
    seed = load_seed(["builtin"], EN_PT)
    assert len(seed) > 5000
    assert ("house", "casa", MAX_COUNT) in seed
    assert not {"thou", "unto", "saith"} & {entry.source for entry in seed}
    assert ("casa", "house", MAX_COUNT) in load_seed(["builtin"], LanguagePair("pt", "en"))
    assert load_seed(["builtin"], LanguagePair("en", "fi")) == []


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.tsv", "source\ttarget\tcount\napple\tmaçã\t1200\nbread\tpão\t2\n", "utf-8"),
        ("a.csv", "My list\n\nSource;Target;Count\r\napple;maçã;1.200\r\n;;\r\nbread;pão;2,0\r\n", "cp1252"),
        ("a.tsv", "apple\tmaçã\t\nbread\tpão\t2\n", "utf-16"),
    ],
)
def test_a_users_list_as_people_save_it(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert load_seed([str(tmp_path / name)], EN_PT) == [("apple", "maçã", MAX_COUNT), ("bread", "pão", 2)]


def test_a_bad_count_is_located(tmp_path):
    (tmp_path / "a.tsv").write_text("source\ttarget\tcount\napple\tmaçã\tmany\n", encoding="utf-8")
    with pytest.raises(NebelError, match=r"a\.tsv, line 2"):
        load_seed([str(tmp_path / "a.tsv")], EN_PT)


def test_the_seed_is_a_prior_and_never_evidence(tmp_path):
    workspace = new_workspace(tmp_path / "state", "")
    learn(workspace, bitext("a", [("The dog sleeps.", "O cachorro dorme.")]))
    assert ("dog", "cachorro") in believed(workspace)
    assert {entry.sightings for entry in workspace.beliefs()} == {1}
    assert len(believed(workspace)) <= 3


def test_a_list_loses_an_exports_guards_and_stray_control_characters(tmp_path):
    (tmp_path / "a.tsv").write_text("source\ttarget\n'-ly\t'-mente\n'tis\té\0\n", encoding="utf-8")
    seed = load_seed([str(tmp_path / "a.tsv")], EN_PT)
    assert [entry[:2] for entry in seed] == [("-ly", "-mente"), ("'tis", "é")]


def test_a_list_that_is_backwards_or_empty_is_named(tmp_path, caplog):
    (tmp_path / "a.tsv").write_text("casa\thouse\npão\tbread\ncoração\theart\n", encoding="utf-8")
    with pytest.raises(NebelError, match="Head the two columns pt and en"):
        load_seed([str(tmp_path / "a.tsv")], EN_PT)
    (tmp_path / "a.tsv").write_text("source\ttarget\n", encoding="utf-8")
    assert load_seed([str(tmp_path / "a.tsv")], EN_PT) == [] and "a.tsv has no row" in caplog.text
