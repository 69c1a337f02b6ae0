import shutil
from pathlib import Path

import pytest

from tests.review.conftest import MARKUP, settled

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PAGES = ["/", "/?term=dog", "/review", "/dashboard", "/export", "/docs", "/translate", "/analyze"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="No chromium on PATH: install it to test the page.")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, site):
    """A tab that must raise no error and ask no other host."""
    page, problems = browser.new_page(base_url=site), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text) if "Policy" in message.text else None)
    page.on("request", lambda request: None if site in request.url else problems.append(request.url))
    yield page
    page.close()
    assert not problems


def question(page):
    card = page.locator("#question")
    return card.get_attribute("data-source"), card.get_attribute("data-target")


def press(page, key, told):
    page.keyboard.press(key)
    expect(page.locator("#toast")).to_contain_text(told)
    expect(page.locator("main[aria-busy]")).to_have_count(0)


def test_the_queue_is_worked_through_by_keys_and_undone_after_a_reload(page, workspace):
    page.goto("/review")
    pairs = []
    for key, told in (("a", "Accepted"), ("R", "Rejected"), ("a", "Accepted"), ("s", "Skipped")):
        pairs.append(question(page))
        press(page, key, told)
    assert question(page) not in pairs
    assert [settled(workspace).review.entry(*pair).verdict for pair in pairs] == [True, False, True, None]
    assert settled(workspace).review.dashboard().precision.judged == 1
    page.reload()
    for pair in reversed(pairs):
        press(page, "u", f"Took back {pair[0]} = {pair[1]}")
        assert question(page) == pair
    assert settled(workspace).status().verdicts == 0
    assert len(settled(workspace).review.queue(100)) == 7


def test_a_correction_is_typed_and_its_undoing_keeps_an_earlier_verdict(page, workspace):
    workspace.judge([("car", "automóvel", True)])
    page.goto("/review?source=car&target=carro")
    expect(page.locator(".example mark").first).to_have_text("car")
    expect(page.locator(".measures tbody tr")).to_have_count(7)
    page.keyboard.press("c")
    page.keyboard.type("automóvel")  # holds the keys for accept and undo
    press(page, "Enter", "Corrected")
    assert settled(workspace).review.entry("car", "carro").verdict is False
    press(page, "u", "Took back")
    assert [settled(workspace).review.entry("car", target).verdict for target in ("carro", "automóvel")] == [
        None,
        True,
    ]


def test_a_verdict_that_was_not_saved_is_told_and_the_question_stays(page):
    page.goto("/review")
    shown = question(page)
    page.context.set_offline(True)
    press(page, "a", "does not answer")
    assert question(page) == shown


def test_looking_up_rejecting_and_adding(page):
    page.goto("/")
    page.get_by_role("searchbox").fill("dogs")
    page.keyboard.press("Enter")
    page.wait_for_url("/?term=dogs")
    expect(page.locator(".term")).to_have_text(["cachorro", "cão"])
    page.get_by_role("button", name="Reject dog = cão").click()
    expect(page.locator(".term")).to_have_text(["cachorro"])
    page.locator("#add").get_by_label("Portuguese").fill("totó")
    page.keyboard.press("Enter")
    expect(page.locator(".term")).to_have_text(["cachorro", "totó"])


def test_crawled_and_typed_text_stays_text(page, workspace):
    workspace.judge([(f'"{MARKUP}', MARKUP, True)])
    with workspace.database.transaction() as connection:
        connection.execute("UPDATE sentence_pairs SET target = target || ?", [MARKUP])
        connection.execute("UPDATE documents SET name = ?", [f'">{MARKUP}'])
    for path in ("/?term=dog", f'/?term="{MARKUP}', "/review", "/dashboard", f"/review?source={MARKUP}"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)


def test_an_export_is_downloaded_and_a_wrong_choice_explained(page):
    page.goto("/export")
    page.get_by_label("TBX").check()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    assert started.value.suggested_filename == "nebel-en-pt.tbx"
    assert "coração" in Path(started.value.path()).read_text(encoding="utf-8")
    expect(page.locator("output")).to_contain_text("Wrote 4 entries")
    page.get_by_label("Sentences as TMX").check()
    page.get_by_label("Only what a person accepted").check()
    page.get_by_role("button", name="Download").click()
    expect(page.locator("#toast")).to_contain_text("holds sentences")


def test_the_api_can_be_tried_from_its_manual(page):
    page.goto("/docs")
    for path, typed, answer in (
        ("/api/lookup", ["dog"], "cachorro"),
        ("/api/verdicts", [], '"verdict": "undo"'),
    ):
        page.get_by_text(path, exact=True).click()
        form = page.locator(f'form[data-path="{path}"]')
        for text in typed:
            form.get_by_role("textbox").fill(text)
        form.get_by_role("button").click()
        expect(form.locator("pre")).to_contain_text(answer)


def test_every_page_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    for path in [*PAGES, f"/?term={'x' * 150}"]:
        page.goto(path)
        assert page.locator("html").evaluate("html => html.scrollWidth") <= 340, path
    expect(page.get_by_role("link", name="API")).to_be_in_viewport()


def test_the_page_works_behind_a_token(browser, serve, workspace):
    page = browser.new_page(http_credentials={"username": "", "password": "sesame"})
    page.goto(f"{serve(workspace, 'sesame')}/review")
    press(page, "a", "Accepted")
    page.close()
    assert settled(workspace).status().verdicts == 1
