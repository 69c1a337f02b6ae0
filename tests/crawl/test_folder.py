import os
import shutil
import sqlite3

from nebel.documents import FilePair, Unreadable
from tools.fakes.texts import sentence_pairs, subtitles


def drop(folder, name, languages=("en", "pt-BR")):
    folder.mkdir(exist_ok=True)
    for language in languages:
        (folder / f"{name}.{language}.srt").write_bytes(subtitles(name)[language != "en"])


def test_each_document_is_handed_over_once_even_if_touched_or_moved(crawl, tmp_path):
    drop(tmp_path / "inbox", "film")
    (document,) = crawl(kind="folder", settle=0).fetch()
    assert (document.origin, document.variety, document.copyrighted) == ("inbox", "pt-BR", False)
    os.utime(tmp_path / "inbox/film.en.srt", (1, 1))
    assert crawl(kind="folder", settle=0).fetch() == []
    shutil.copytree(tmp_path / "inbox", tmp_path / "moved/inbox")
    assert crawl(kind="folder", path="moved/inbox", settle=0).fetch() == []


def test_a_file_is_paired_when_its_partner_arrives(crawl, tmp_path):
    source = crawl(kind="folder", settle=0)
    assert source.fetch() == []
    drop(tmp_path / "inbox", "film", ["en"])
    (lone,) = source.fetch()
    assert isinstance(lone.content, Unreadable) and source.fetch() == []
    drop(tmp_path / "inbox", "film", ["pt-BR"])
    assert [type(document.content) for document in source.fetch()] == [FilePair]


def test_a_growing_file_waits_and_holds_up_no_other(crawl, tmp_path):
    source = crawl(kind="folder", settle=0.4)
    drop(tmp_path / "inbox", "ready")
    drop(tmp_path / "inbox", "growing", ["en"])
    whole, growing = subtitles("growing")[1], tmp_path / "inbox/growing.pt.srt"
    for size in range(1, len(whole)):
        growing.write_bytes(whole[:size])
        if source.runner.step():
            break
    growing.write_bytes(whole)
    assert [one.content.target[0].content for one in source.fetch()] == [subtitles("ready")[1], whole]


def test_a_long_file_resumes_after_a_restart_or_a_step_that_was_not_stored(crawl, tmp_path, monkeypatch):
    pairs = sentence_pairs("memory", 6500)
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox/memory.tsv").write_text("en\tpt\n" + "".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
    documents = crawl(kind="folder", settle=0).fetch(1)
    source = crawl(kind="folder", settle=0)
    documents += source.fetch(1)

    def full(*_, **__):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(type(source.spool), "add", full)
        assert source.fetch() == []
    documents += source.fetch()
    assert [text for one in documents for text in one.content.source] == [pair[0] for pair in pairs]


def test_a_missing_folder_is_named_and_not_made(crawl, tmp_path):
    source = crawl(kind="folder", path="misspelt")
    assert source.fetch() == [] and str(tmp_path / "misspelt") in source.health.problem
    assert not (tmp_path / "misspelt").exists()
