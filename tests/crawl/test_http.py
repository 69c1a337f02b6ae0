import gzip
import threading
import time
from email.utils import formatdate

import pytest

from nebel.collect.failures import PageError, SourceError, Stopped, UnreachableError, WaitError
from nebel.collect.http import Web
from tools.fakes.server import Response, closed_port_url
from tools.fakes.services import Files


def client_for(server, *, robots=False, delay=0, **options):
    return Web(**options).client([server.url], delay, robots=robots)


def with_robots(robots):
    return lambda request: robots if request.path == "/robots.txt" else Response(b"page")


def redirect(location):
    return Response(status=302, headers={"Location": location})


def test_names_itself_and_sends_no_cookie_or_netrc_password(serve, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ana password hidden")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    server = serve(lambda _: Response(headers={"Set-Cookie": "a=b"}))
    client = client_for(server, contact="ana@example.org")
    client.get(server.url)
    client.get(server.url)
    headers = server.requests[1].headers
    assert headers["User-Agent"].startswith("Nebel/") and "(ana@example.org)" in headers["User-Agent"]
    assert "Cookie" not in headers and "Authorization" not in headers


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("\ufeffUser-agent: *\nDisallow: /a", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: nebel\nAllow: /a", True),
        ("User-agent: python\nDisallow: /", True),
        ("User-agent: *\nDisallow: /a/\nAllow: /a/b", True),
        ("# " + "x" * 490_000 + "\nUser-agent: *\nDisallow: /*b$", False),
    ],
    ids=["byte-order mark", "own group", "another's group", "longest match", "large"],
)
def test_obeys_robots(serve, text, allowed):
    server = serve(with_robots(Response(text.encode())))
    client = client_for(server, robots=True)
    if allowed:
        assert client.get(f"{server.url}/a/b").content == b"page"
    else:
        with pytest.raises(PageError, match=r"robots\.txt"):
            client.get(f"{server.url}/a/b")
    assert len(server.requests) == 1 + allowed


def test_missing_robots_allows_all_and_is_asked_for_once_a_day(serve, clock):
    server = serve(with_robots(Response(status=404)))
    client = client_for(server, robots=True)
    for seconds in (0, 3600, 24 * 3600):
        clock(seconds)
        client.get(f"{server.url}/a")
    assert [request.path for request in server.requests] == ["/robots.txt", "/a", "/a", "/robots.txt", "/a"]


def test_failing_robots_forbids_all_without_dropping_the_page(serve):
    server = serve(with_robots(Response(status=500)))
    with pytest.raises(UnreachableError):
        client_for(server, robots=True).get(f"{server.url}/a")
    assert [request.path for request in server.requests] == ["/robots.txt"]


def test_robots_may_redirect_to_another_host_and_governs_redirected_pages(serve):
    other = serve(lambda _: Response(b"User-agent: *\nDisallow: /private"))
    server = serve(lambda request: redirect(other.url if request.path == "/robots.txt" else "/private"))
    with pytest.raises(PageError, match="forbidden"):
        client_for(server, robots=True).get(f"{server.url}/a")
    assert [request.path for request in server.requests] == ["/robots.txt", "/a"]


def test_sources_share_a_hosts_pace_and_crawl_delay_slows_it(serve, monkeypatch):
    server = serve(with_robots(Response(b"User-agent: *\nCrawl-delay: 300")))
    web, waits = Web(), []
    monkeypatch.setattr(web.stop, "wait", waits.append)
    web.client([server.url], 100, robots=False).get(server.url)
    web.client([server.url], 100).get(server.url)
    assert [round(seconds, -2) for seconds in waits] == [0, 100, 400]


@pytest.mark.parametrize(("value", "seconds"), [("120", 120), ("1.5", 1.5), ("date", 600), ("soon", 60)])
def test_retry_after_pauses_that_host_alone(serve, value, seconds):
    value = formatdate(time.time() + 600, usegmt=True) if value == "date" else value
    busy = serve(lambda _: Response(status=503, headers={"Retry-After": value}))
    free = serve(lambda _: Response(b"page"))
    client = Web().client([busy.url, free.url], 0, robots=False)
    for _ in range(2):
        with pytest.raises(WaitError) as caught:
            client.get(busy.url)
        assert caught.value.seconds == pytest.approx(seconds, rel=0.5)
    assert len(busy.requests) == 1
    assert client.get(free.url).content == b"page"


def test_conditional_request(serve):
    server = serve(Files({"/a": b"page"}))
    client = client_for(server)
    first = client.get(f"{server.url}/a")
    assert client.get(f"{server.url}/a", headers=first.validators).unchanged and not first.unchanged


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\n\r\n", b"HTTP/1.1 200 OK\r\nX-Slow: "])
def test_a_trickle_in_the_body_or_the_headers_is_cut_off(serve, start):
    hung_up = threading.Event()

    def trickle(_):
        try:
            yield start
            while True:
                time.sleep(0.02)
                yield b"x"
        finally:
            hung_up.set()

    server = serve(trickle)
    with pytest.raises(SourceError, match="did not finish"):
        client_for(server, timeout=0.3).get(server.url)
    assert hung_up.wait(10)


def test_stopping_interrupts_a_request_that_hangs(serve):
    stop, done = threading.Event(), threading.Event()
    server = serve(lambda _: [stop.set() or (done.wait(30) and b"")])
    with pytest.raises(Stopped):
        client_for(server, stop=stop).get(server.url)
    done.set()


@pytest.mark.parametrize("status", [200, 302])
def test_size_is_capped_after_decompression(serve, status):
    bomb = gzip.compress(bytes(8 * 2**20))
    server = serve(lambda _: Response(bomb, status, {"Content-Encoding": "gzip", "Location": "/"}))
    with pytest.raises(PageError, match="limit of 1 MiB"):
        client_for(server).get(server.url, limit=2**20)


def test_a_reply_cut_short_is_not_taken_for_whole(serve):
    server = serve(lambda _: [bytes(Response(b"0123456789"))[:-4]])
    with pytest.raises(SourceError, match="could not be fetched"):
        client_for(server).get(server.url)


def test_never_leaves_its_hosts(serve):
    other = serve(lambda _: Response())
    server = serve(lambda request: redirect(request.query["to"]))
    client = client_for(server)
    disguised = other.url.replace("//", f"//{server.url.removeprefix('http://')}@")
    for target in (other.url, disguised, "file:///nothing", "http://["):
        assert not client.allows(target)
        with pytest.raises(PageError):
            client.get(f"{server.url}/?to={target}")
    assert not other.requests


def test_wildcards_cover_subdomains_only():
    client = Web().client(["https://*.example.org"], 0)
    hosts = ["example.org", "www.example.org", "dl.example.org", "badexample.org", "example.org.example.net"]
    assert [client.allows(f"https://{host}/") for host in hosts] == [True, True, True, False, False]


def test_credentials_do_not_follow_a_redirect_even_to_a_listed_host(serve):
    other = serve(lambda _: Response())
    server = serve(lambda _: Response(status=307, headers={"Location": other.url}))
    client = Web().client([server.url, other.url], 0, robots=False)
    client.get(server.url, headers={"Api-Key": "secret"})
    with pytest.raises(PageError):
        client.post(server.url, {"password": "secret"}, headers={})
    assert [(request.method, request.headers["Api-Key"]) for request in other.requests] == [("GET", None)]


def test_a_redirect_loop_ends(serve):
    server = serve(lambda _: redirect("/again"))
    with pytest.raises(PageError, match="more than 10 times"):
        client_for(server).get(server.url)


def test_no_connection_is_told_from_other_failures():
    url = closed_port_url()
    with pytest.raises(UnreachableError, match="Cannot connect"):
        Web().client([url], 0).get(url)
