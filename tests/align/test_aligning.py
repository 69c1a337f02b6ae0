import pytest

from nebel.aligning import align_sentences, align_words


def test_files_that_name_no_language_may_be_in_a_western_code_page(tmp_path):
    for name, text in {"a.srt": "My heart is not here.", "b.srt": "Meu coração não está aqui."}.items():
        (tmp_path / name).write_bytes(f"1\n00:00:01,000 --> 00:00:03,000\n{text}\n".encode("cp1252"))
    (pair,) = align_sentences(tmp_path / "a.srt", tmp_path / "b.srt", state=tmp_path)
    assert pair.target == "Meu coração não está aqui."


@pytest.mark.parametrize("codes", [("en", "pt"), ("pt", "en")])
def test_a_workspaces_own_list_serves_either_order_of_its_languages(tmp_path, codes):
    (tmp_path / "nebel.toml").write_text('languages = "en-pt"\nseed = ["mine.tsv"]')
    (tmp_path / "mine.tsv").write_text("source\ttarget\nblick\tzorra\nwug\tfumo\n")
    (tmp_path / "x.en").write_text("blick wug\n")
    (tmp_path / "x.pt").write_text("fumo zorra\n")
    (links,) = align_words(*(tmp_path / f"x.{code}" for code in codes), state=tmp_path)
    assert set(links.pharaoh().split()) == {b"0-1", b"1-0"}


def test_a_workspaces_own_list_is_left_out_for_other_languages(tmp_path):
    (tmp_path / "nebel.toml").write_text('languages = "en-pt"\nseed = ["mine.tsv"]')
    (tmp_path / "mine.tsv").write_text("English\tPortuguese\nyes\tsim\n")
    (tmp_path / "x.en.txt").write_text("It rains.\n")
    (tmp_path / "x.de.txt").write_text("Es regnet.\n")
    assert len(align_sentences(tmp_path / "x.en.txt", tmp_path / "x.de.txt", state=tmp_path)) == 1
