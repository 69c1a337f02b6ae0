import re

import pytest
import requests

from nebel.web.server import TOKEN_FILE, access_token
from nebel.workspace import Workspace
from tests.review.conftest import settled

ACCEPT = [{"source": "car", "target": "carro", "verdict": "accept"}]
PAGES = ["/", "/?term=dog", "/review", "/dashboard", "/export", "/docs", "/translate", "/analyze"]


def test_a_verdict_is_taken_while_the_learner_writes_and_can_be_undone(site, workspace):
    with workspace.database.transaction():
        saved = requests.post(f"{site}/api/verdicts", json=[ACCEPT[0] | {"audit": True}], timeout=30).json()
        again = requests.post(f"{site}/api/verdicts", json=ACCEPT, timeout=30).json()
        queue = requests.get(f"{site}/api/queue", timeout=30).json()
        assert requests.get(f"{site}/review", timeout=30).ok
    assert [one["undo"][0]["verdict"] for one in (saved, again)] == ["undo", "accept"]
    assert len(queue) == 6 and "car" not in [question["entry"]["source"] for question in queue]
    found = requests.get(f"{site}/api/lookup", {"term": "carros"}).json()
    assert found["headwords"][0]["translations"][0]["standing"] == "accepted"
    assert requests.get(f"{site}/api/dashboard").json()["precision"]["judged"] == 1
    requests.post(f"{site}/api/verdicts", json=saved["undo"]).raise_for_status()
    assert requests.get(f"{site}/api/entry?source=car&target=carro").json()["entry"]["verdict"] is None


@pytest.mark.parametrize(
    ("wrong", "status", "told"),
    [
        ({"target": " "}, 400, "both a source and a target"),
        ({"target": "a" * 201}, 422, "200 characters"),
        ({"target": "\x1b[2J"}, 422, "target"),
        ({"target": "\ud800"}, 422, "target"),
        ({"verdict": "maybe"}, 422, "'accept', 'reject' or 'undo'"),
        ({"target": "a" * 2**22}, 413, "4 MiB"),
    ],
)
def test_one_wrong_verdict_saves_none(site, workspace, wrong, status, told):
    response = requests.post(f"{site}/api/verdicts", json=[*ACCEPT, ACCEPT[0] | wrong])
    assert response.status_code == status
    assert told in response.json()["detail"]
    assert settled(workspace).status().verdicts == 0


def test_a_missing_entry_is_told_as_json_or_as_a_page(site):
    for path, kind in (("/api/entry", "application/json"), ("/review", "text/html")):
        response = requests.get(site + path, {"source": "dog", "target": "gato"})
        assert response.status_code == 404
        assert kind in response.headers["content-type"] and "There is no entry" in response.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "nebel.example"}, 403),
        ({"Host": "127.0.0.1.nebel.example:80"}, 403),
        ({"Origin": "http://nebel.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "[::1]:9", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_foreign_hosts_and_other_sites_cannot_write(site, workspace, headers, status):
    assert requests.post(f"{site}/api/verdicts", json=ACCEPT, headers=headers).status_code == status
    assert settled(workspace).status().verdicts == (status == 200)


def test_another_site_may_link_to_the_page_but_not_load_its_data(site):
    def status(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return requests.get(f"{site}/?term=dog", headers=headers).status_code

    assert (status("document"), status("script"), status("iframe")) == (200, 403, 403)


def test_a_token_guards_all_but_the_health_check(serve, workspace):
    site = serve(workspace, "sesame")
    for path in [*PAGES, "/metrics", "/openapi.json", "/api/export/tsv"]:
        assert requests.get(site + path).status_code == 401
    for wrong in ("Bearer sesam", "Bearer ", "Basic !", "Basic é"):
        assert requests.get(site, headers={"Authorization": wrong}).status_code == 401
    assert requests.get(site, auth=("anyone", "sesame")).ok
    assert requests.get(site, headers={"Authorization": "Bearer sesame", "Host": "nebel.example"}).ok
    assert requests.get(f"{site}/healthz").json() == {"status": "ok"}


def test_any_address_but_loopback_gets_a_lasting_private_token(tmp_path, monkeypatch):
    monkeypatch.setenv("NEBEL_TOKEN", "")
    assert access_token("127.0.0.1", tmp_path) is access_token("::1", tmp_path) is None
    token = access_token("0.0.0.0", tmp_path)
    assert len(token) >= 32 and token == access_token("::", tmp_path)
    assert (tmp_path / TOKEN_FILE).stat().st_mode & 0o077 == 0
    monkeypatch.setenv("NEBEL_TOKEN", "sesame")
    assert access_token("127.0.0.1", tmp_path) == "sesame"


def test_metrics_are_gauges_in_the_text_format(site):
    requests.post(f"{site}/api/verdicts", json=[ACCEPT[0] | {"audit": True}])
    lines = requests.get(f"{site}/metrics").text.splitlines()
    assert {"nebel_beliefs 5", "nebel_audit_precision 1.0", 'nebel_source_troubled{source="inbox"} 0'} < set(
        lines
    )
    assert all(
        re.fullmatch(r'# (HELP|TYPE) nebel_\w+ .+|nebel_\w+({\w+="\w+"})? [\d.]+', line) for line in lines
    )


def test_an_export_is_filtered_and_reported(site):
    response = requests.get(f"{site}/api/export/tsv", {"direction": "pt-en", "min_confidence": 0.985})
    assert [line.split("\t")[:2] for line in response.text.splitlines()[1:]] == [["cachorro", "dog"]]
    assert response.headers["nebel-report"].startswith("Wrote 1 entry ")
    refused = requests.get(f"{site}/api/export/pdf")
    assert refused.status_code == 400 and "tbx" in refused.json()["detail"]


def test_every_request_with_a_body_has_an_example_that_works(site):
    paths = requests.get(f"{site}/openapi.json").json()["paths"]
    bodies = {path: methods["post"]["requestBody"] for path, methods in paths.items() if "post" in methods}
    assert len(bodies) >= 5
    for path, body in bodies.items():
        (example,) = body["content"]["application/json"]["schema"]["examples"]
        assert requests.post(site + path, json=example).ok, path


def test_the_apis_types_have_plain_names(site):
    names = requests.get(f"{site}/openapi.json").json()["components"]["schemas"]
    assert [name for name in names if not name.isalpha()] == []


def test_an_empty_workspace_has_every_page_and_follows_the_pair_chosen_later(serve, tmp_path):
    site = serve(Workspace(tmp_path))
    assert [requests.get(site + path).status_code for path in PAGES] == [200] * len(PAGES)
    Workspace(tmp_path, "en-es").judge([("dog", "perro", True)])
    assert requests.get(f"{site}/api/lookup?term=perro").json()["headwords"][0]["language"] == "es"
