import logging
import time

import pytest

from nebel.collect.opensubtitles_api import KEY, PASSWORD, USERNAME
from tools.fakes.server import Response
from tools.fakes.services import OpenSubtitles
from tools.fakes.services import subtitle_row as row
from tools.fakes.texts import subtitles


def titles(count):
    return [
        row(n, code, 10 * n + side) for n in range(1, count + 1) for side, code in enumerate(["en", "pt-BR"])
    ]


@pytest.fixture
def service(serve, crawl, monkeypatch):
    monkeypatch.setenv(KEY, OpenSubtitles.KEY)
    monkeypatch.setenv(USERNAME, "ana")
    monkeypatch.setenv(PASSWORD, OpenSubtitles.PASSWORD)
    service = OpenSubtitles(titles(1))
    service.api, service.vip, service.host = serve(service), serve(service), serve(service.file)
    service.files_url = service.host.url
    service.crawl = lambda: crawl(
        kind="opensubtitles",
        url=service.api.url,
        vip_url=service.vip.url,
        download_hosts=[service.host.url],
        delay=0,
    )
    return service


def test_downloads_the_best_human_pair_from_overlapping_pages_by_canonical_queries(service):
    service.page_size = 2
    service.rows = [
        row(1, "pt-PT", 1, release="Film.2001.720p.WEB-ONE", ai_translated=True),
        row(1, "pt-PT", 2, release="Film.2001.720p.WEB-ONE", machine_translated=True),
        row(1, "en", 3, release="Film.2001.720p.WEB-ONE"),
        row(1, "en", 4, release="Film 2001 DVDRip-TWO", foreign_parts_only=True),
        row(1, "en", 5, release="Film 2001 DVDRip-TWO", nb_cd=2),
        row(1, "en", 6, release="Film 2001 DVDRip-TWO", fps=25.0),
        row(1, "en", 7, release="Film 2001 DVDRip-TWO", fps=23.98),
        row(1, "pt-PT", 8, release="film.2001.dvdrip.two", fps=23.976),
        row(2, "pt-BR", 9),
    ]
    (document,) = service.crawl().fetch()
    assert service.downloads == [7, 8]
    assert (document.work, document.variety, document.copyrighted) == ("imdb:1001", "pt-PT", True)
    targets = [request.target for request in service.api.requests if request.method == "GET"]
    assert "/subtitles?ai_translated=exclude&id=1&languages=en,pt-br,pt-pt" in targets
    assert len(targets) == 4 + 4 + 1  # charts and pages, with no redirect


def test_a_film_in_parts_keeps_their_order(service):
    service.rows = [row(1, "en", 1, 2), row(1, "pt-BR", 3, 4)]
    service.rows[1]["attributes"]["files"].reverse()
    (document,) = service.crawl().fetch()
    assert [file.name for file in document.content.target] == ["f3.srt", "f4.srt"]
    assert [file.content for file in document.content.source] == [subtitles(f"1:{n}")[0] for n in (0, 1)]


def test_another_episode_or_a_season_pack_is_not_taken_and_the_show_is_followed(service):
    episode = {"season_number": 1, "episode_number": 2, "parent_feature_id": 50}
    pack = row(1, "en", 3, 4, release="Show.S01E02", details=episode)
    pack["attributes"]["files"][1]["file_name"] = "Show.1x03"
    service.rows = [
        row(1, "pt-BR", 1, release="Show.S01E02", details=episode),
        row(1, "en", 2, release="Show.S01E03", details=episode),
        pack,
        row(1, "en", 5, release="Something else 1920x1080", details=episode),
        *titles(2)[2:],
    ]
    service.charted, service.episodes = 1, [1, 2]
    assert [document.work for document in service.crawl().fetch()] == ["imdb:1001", "imdb:1002"]
    assert service.downloads == [5, 1, 20, 21]


def test_waits_for_the_quota_across_restarts_and_pays_for_nothing_twice(service, clock):
    service.rows, service.quota = titles(2), 3
    source = service.crawl()
    assert len(source.fetch()) == 1
    assert service.crawl().health.state == "waiting"
    assert source.health.next_run - time.time() == pytest.approx(7200, abs=120)
    assert service.crawl().fetch() == []  # told by a 406 this time
    clock(24 * 3600)
    service.quota = 3
    assert len(service.crawl().fetch()) == 1
    assert service.downloads == [10, 11, 20, 21]


@pytest.mark.parametrize(
    "notice", [b"Become a VIP member.", subtitles("notice")[0]], ids=["tiny", "repeated"]
)
def test_a_notice_in_place_of_subtitles_makes_the_source_unhealthy(service, notice):
    service.rows, service.bodies = titles(3), dict.fromkeys(range(40), notice)
    source = service.crawl()
    assert source.fetch() == []
    assert source.health.state == "unhealthy" and len(service.downloads) <= 2


def test_an_empty_reply_is_fetched_again_by_the_same_link_and_an_expired_one_by_a_new(service, clock):
    faults = [Response(status=410), Response(b"")]
    service.host.service = lambda request: faults.pop() if faults else service.file(request)
    source = service.crawl()
    documents = source.fetch()
    clock(60)
    assert len(documents + source.fetch()) == 1
    assert service.downloads == [10, 10, 11]


def test_a_link_to_an_unlisted_host_is_not_followed(service, serve):
    stranger = serve(service.file)
    service.rows, service.files_url = titles(3), stranger.url
    source = service.crawl()
    assert source.fetch() == [] and not stranger.requests
    assert "download_hosts" in source.health.problem and len(service.downloads) == 1


def test_credentials_reach_no_log_store_or_other_host(service, serve, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    stranger = serve(service)
    service.base_url = stranger.url.removeprefix("http://")
    assert service.crawl().fetch() and not stranger.requests
    elsewhere = b"".join(path.read_bytes() for path in tmp_path.iterdir()).decode("latin-1") + caplog.text
    elsewhere += "".join(str(request.headers) for request in service.host.requests)
    assert not [secret for secret in (service.KEY, service.PASSWORD, service.token) if secret in elsewhere]


def test_moves_to_the_vip_host_and_logs_in_again_when_the_token_is_refused(service):
    service.rows, service.base_url = titles(2), service.vip.url.removeprefix("http://")
    source = service.crawl()
    source.fetch(1)
    service.token = "revoked"
    assert len(source.fetch()) == 1
    assert [request.path for request in service.api.requests] == ["/login", "/login"]


def test_a_refused_password_is_never_repeated(service, monkeypatch, clock):
    monkeypatch.setenv(PASSWORD, "wrong")
    source = service.crawl()
    for _ in range(3):
        assert source.fetch() == []
        clock(3600)
    assert len(service.api.requests) == 1 and "refused the login" in source.health.problem


def test_works_with_a_key_alone_and_says_when_there_is_none(service, monkeypatch):
    for name in (KEY, USERNAME, PASSWORD):
        monkeypatch.delenv(name)
    source = service.crawl()
    assert source.fetch() == [] and KEY in source.health.problem and not service.api.requests
    monkeypatch.setenv(KEY, f"{service.KEY}\n")
    assert len(service.crawl().fetch()) == 1
