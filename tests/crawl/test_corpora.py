import bz2
import io
import zipfile

import pytest

from nebel.collect import downloads, opus, tatoeba
from nebel.documents import Unreadable
from tools.fakes.server import Response, as_json
from tools.fakes.services import Commons, Files, Opus, moses_zip, tatoeba_export
from tools.fakes.texts import sentence_pairs, subtitles

WEEK = 7 * 24 * 3600
ZIP = "/OPUS-OpenSubtitles/v2018/moses/en-pt_br.txt.zip"


@pytest.fixture(autouse=True)
def small_portions(monkeypatch):
    monkeypatch.setattr(tatoeba, "PORTION_PAIRS", 40)
    monkeypatch.setattr(opus, "PORTION_PAIRS", 40)
    monkeypatch.setattr(downloads, "BLOCK_BYTES", 1024)


def pairs_in(documents):
    return [pair for one in documents for pair in zip(one.content.source, one.content.target, strict=True)]


def test_tatoeba_resumes_and_later_takes_only_new_pairs(serve, crawl, clock, tmp_path):
    pairs = sentence_pairs("tatoeba", 130)
    server = serve(site := Files(tatoeba_export(pairs[:100])))
    source = {"kind": "tatoeba", "url": server.url, "delay": 0}
    documents = crawl(**source).fetch(1) + crawl(**source).fetch()
    assert [len(document.content.source) for document in documents] == [40, 40, 20]
    assert pairs_in(documents) == pairs[:100] and len(server.requests) == 3
    assert not documents[0].copyrighted and documents[0].variety is None
    assert not list((tmp_path / "downloads").rglob("*"))

    clock(WEEK)
    assert crawl(**source).fetch() == [] and len(server.requests) == 4
    clock(WEEK)
    site.files = tatoeba_export(pairs)
    assert pairs_in(crawl(**source).fetch()) == pairs[100:]


def test_tatoeba_links_are_many_to_many_and_quotes_are_text(serve, crawl):
    tables = {
        "/eng/eng_sentences": '1\teng\t"Go\u2028now.\n2\teng\tLeave.\n',
        "/por/por_sentences": "3\tpor\tVá.\n4\tpor\tSaia.\n",
        "/eng/eng-por_links": "1\t3\n1\t4\n2\t4\n2\t99\n",
    }
    server = serve(Files({f"{name}.tsv.bz2": bz2.compress(text.encode()) for name, text in tables.items()}))
    assert pairs_in(crawl(kind="tatoeba", url=server.url, delay=0).fetch()) == [
        ('"Go\u2028now.', "Vá."),
        ('"Go\u2028now.', "Saia."),
        ("Leave.", "Saia."),
    ]


def test_tatoeba_fetches_a_damaged_export_again(serve, crawl):
    pairs = sentence_pairs("tatoeba", 10)
    server = serve(site := Files(tatoeba_export(pairs) | {"/por/por_sentences.tsv.bz2": b"<html>"}))
    first = crawl(kind="tatoeba", url=server.url, delay=0)
    assert first.fetch() == [] and "could not be read" in first.health.problem
    site.files = tatoeba_export(pairs)
    assert pairs_in(crawl(kind="tatoeba", url=server.url, delay=0).fetch()) == pairs


def opus_source(server, **options):
    catalogue = f"{server.url}/opusapi/"
    return {
        "kind": "opus",
        "corpus": "OpenSubtitles",
        "catalogue": catalogue,
        "url": server.url,
        "delay": 0,
    } | options


@pytest.mark.parametrize("has_ranges", [True, False])
def test_opus_keeps_films_apart_and_resumes_without_fetching_anything_twice(serve, crawl, has_ranges):
    films = {film: sentence_pairs(str(film), size) for film, size in [(7, 30), (8, 50), (9, 5)]}
    other_pair = {ZIP.replace("pt_br", "es"): b""}
    server = serve(Opus({ZIP: moses_zip(films)} | other_pair, has_ranges))
    documents = crawl(**opus_source(server)).fetch(2) + crawl(**opus_source(server)).fetch()
    assert [(one.work, len(one.content.source)) for one in documents] == [
        ("imdb:7", 30),
        ("imdb:8", 40),
        ("imdb:8", 10),
        ("imdb:9", 5),
    ]
    assert pairs_in(documents) == films[7] + films[8] + films[9]
    assert all(one.copyrighted and one.variety == "pt-BR" and one.content.one_work for one in documents)
    asked = [(request.target, request.headers["Range"]) for request in server.requests]
    assert len(asked) == len(set(asked))


def test_opus_fetches_only_the_parts_that_it_has_reached(serve, crawl, monkeypatch):
    monkeypatch.setattr(downloads, "BLOCK_BYTES", 8192)
    archive = moses_zip({1: sentence_pairs("long", 30_000)}, ids=False)
    server = serve(Opus({ZIP: archive}))
    (document,) = crawl(**opus_source(server)).fetch(1)
    assert len(document.content.source) == 40 and not document.content.one_work and document.work is None
    assert len(server.requests) * 8192 < len(archive) / 4


@pytest.mark.parametrize(
    ("corpus", "variety", "copyrighted"), [("TED2020", "pt-PT", True), ("Tatoeba", None, False)]
)
def test_opus_by_direct_address_knows_each_corpus_convention(serve, crawl, corpus, variety, copyrighted):
    archive = moses_zip({1: sentence_pairs("x", 5)}, "pt", ids=False)
    server = serve(Files({f"/OPUS-{corpus}/v1/moses/en-pt.txt.zip": archive}))
    (document,) = crawl(**opus_source(server, corpus=corpus, version="v1", pairs=["en-pt"])).fetch()
    assert (document.variety, document.copyrighted) == (variety, copyrighted)


def test_opus_turns_a_pair_that_is_not_alphabetical(serve, crawl):
    server = serve(Opus({ZIP: moses_zip({1: [("Yes.", "Sim.")]})}))
    assert pairs_in(crawl("pt-en", **opus_source(server)).fetch()) == [("Sim.", "Yes.")]


def test_opus_reports_sides_of_unequal_length(serve, crawl):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("c.en", "One\u2028more.\nTwo.\n")
        archive.writestr("c.pt_br", "Mais\rum.\n")
    first, last = crawl(**opus_source(serve(Opus({ZIP: packed.getvalue()})))).fetch()
    assert pairs_in([first]) == [("One\u2028more.", "Mais\rum.")]
    assert isinstance(last.content, Unreadable) and "after line 1" in last.content.reason


def test_opus_names_a_corpus_that_does_not_exist(serve, crawl):
    source = crawl(**opus_source(serve(Opus({ZIP: b""})), corpus="opensubtitles"))
    assert source.fetch() == [] and "letter case" in source.health.problem


def test_commons_pairs_tracks_across_pages_and_later_fetches_only_new_ones(serve, crawl, clock):
    names = [
        "A & B 2.0.ogv.de.srt",
        "A & B 2.0.ogv.en.srt",
        "A & B 2.0.ogv.en.vtt",
        "A & B 2.0.ogv.pt-br.srt",
    ]
    site = Commons([f"TimedText:{name}" for name in [*names, "Lone.webm.en.srt", "Notes"]], page_size=2)
    source = {"kind": "commons", "url": (server := serve(site)).url, "delay": 0}
    (document,) = crawl(**source).fetch()
    assert (document.content.source[0].content, document.content.target[0].content) == subtitles(
        "A & B 2.0.ogv"
    )
    assert (document.variety, document.work, document.copyrighted) == (
        "pt-BR",
        "commons:A & B 2.0.ogv",
        False,
    )
    assert document.name == f"{server.url}/wiki/TimedText:A_%26_B_2.0.ogv.pt-br.srt#en"

    site.titles.append("TimedText:Lone.webm.pt.srt")
    assert crawl(**source).fetch() == []
    clock(WEEK)
    assert [(one.work, one.variety) for one in crawl(**source).fetch()] == [("commons:Lone.webm", None)]


def test_commons_waits_out_lag_that_comes_as_success(serve, crawl):
    server = serve(lambda _: as_json({"error": {"code": "maxlag"}}, headers={"Retry-After": "1"}))
    source = crawl(kind="commons", url=server.url, delay=0)
    assert source.fetch() == []
    assert source.health.state == "waiting" and "pause of 5 s" in source.health.problem


def test_a_page_that_keeps_failing_holds_up_no_other_and_is_retried(serve, crawl, clock):
    site = Commons([f"TimedText:{n}.webm.{code}.srt" for n in range(3) for code in ("en", "pt")], 10)
    broken = ["TimedText:0.webm.pt.srt"]
    server = serve(
        lambda request: Response(status=500) if request.query.get("title") in broken else site(request)
    )
    source = crawl(kind="commons", url=server.url, delay=0)
    assert [one.work for one in source.fetch()] == ["commons:1.webm", "commons:2.webm"]
    broken.clear()
    clock(3600)
    assert [one.work for one in source.fetch()] == ["commons:0.webm"]
    assert source.health.state == "idle"
