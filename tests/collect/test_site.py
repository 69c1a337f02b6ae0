import pytest

from nebel.collect.crawling import Rule
from nebel.demo.server import serve_site
from nebel.documents import FilePair, Passages
from nebel.settings import SettingsError
from tests.collect.crawl_support import Pages, crawl

RULE = {"replace": "/en/", "with": "/pt-BR/"}
ENGLISH = "The oven is hot, and the bread is on the table."
PORTUGUESE = "O forno está quente, e o pão está na mesa."


def page(*paragraphs, links=(), head=""):
    anchors = "".join(f'<li><a href="{link}">More</a></li>' for link in links)
    return f"<html><head>{head}</head><body>{''.join(f'<p>{p}</p>' for p in paragraphs)}<ul>{anchors}</ul>"


def bilingual(name, links=()):
    return {
        f"/en/{name}": page(f"{name}: {ENGLISH}", links=links),
        f"/pt-BR/{name}": page(f"{name}: {PORTUGUESE}"),
    }


def run(folder, pages, start="/en/a", /, **block):
    with serve_site(pages) as base:
        documents = crawl(folder, {"kind": "site", "start": [base + start], **block})
    return {document.name.removeprefix(base): document for document in documents}


def test_only_translated_running_text_is_kept(tmp_path):
    layout = """<title>{0}</title><body class="menu"><nav>{0}</nav><ul class="docnav top"><li>{0}</ul>
        <div class="para">{1}<br>{2} <code>ls</code></div><pre>{0} -l</pre><script>{0}</script><!-- {0} -->
        <p><a href="x.pdf">{0}</a></p><p>This is the same in both.</p><p>It was {0} that they had to say.</p>
        <div role="navigation">{0}</div><p hidden>{0}</p><footer>{0}</footer>"""
    pages = Pages(
        {
            "/en/a": layout.format("Next", ENGLISH, "Type"),
            "/pt-BR/a": layout.format("Próxima", PORTUGUESE, "Digite").encode("cp1252"),
        }
    )
    (document,) = run(tmp_path, pages, translation=RULE).values()
    assert document.content.target == [f"{PORTUGUESE} Digite ls"]
    assert document.content.source == [f"{ENGLISH} Type ls", "It was Next that they had to say."]
    assert (document.variety, document.copyrighted) == ("pt-BR", True)


def test_each_page_is_fetched_once_within_the_rule_the_hosts_and_robots(tmp_path):
    other = Pages(bilingual("elsewhere"))
    with serve_site(other) as elsewhere:
        links = [
            "b",
            "b#top",
            "/pt-BR/a",
            "/de/a",
            "private",
            "a.png",
            f"{elsewhere}/en/elsewhere",
            "http://[",
        ]
        pages = Pages(bilingual("a", links) | bilingual("b", ["a"]) | bilingual("private"))
        pages["/robots.txt"] = b"User-agent: *\nDisallow: /en/private"
        assert list(run(tmp_path, pages, translation=RULE)) == ["/pt-BR/a", "/pt-BR/b"]
    assert pages.asked == ["/robots.txt", "/en/a", "/pt-BR/a", "/en/b", "/pt-BR/b"]
    assert other.asked == []


def test_a_later_look_fetches_only_the_start_and_what_is_new(tmp_path):
    pages = Pages(bilingual("a", ["b"]) | bilingual("b"))
    with serve_site(pages) as base:
        block = {"kind": "site", "start": [f"{base}/en/a"], "translation": RULE}
        crawl(tmp_path, block)
        pages.update(Pages(bilingual("a", ["b", "c"]) | bilingual("c")))
        pages.asked.clear()
        assert [document.name for document in crawl(tmp_path, block, look_again=True)] == [f"{base}/pt-BR/c"]
    assert pages.asked == ["/robots.txt", "/en/a", "/en/c", "/pt-BR/c"]


@pytest.mark.parametrize("bound", [{"depth": 2}, {"pages": 2}])
def test_the_crawl_is_bounded(tmp_path, bound):
    chain = {path: text for n in range(9) for path, text in bilingual(str(n), [str(n + 1)]).items()}
    assert len(run(tmp_path, Pages(chain), "/en/0", translation=RULE, **bound)) == 3


def test_faulty_pages_are_named_and_their_links_still_followed(tmp_path):
    pages = {"/en/a": page(ENGLISH, links=["same", "deep", "b"]), "/en/deep": "<div>" * 5000} | bilingual("b")
    pages["/en/same"] = pages["/pt-BR/same"] = page("Nobody has translated this yet.")
    documents = run(tmp_path, Pages(pages), translation=RULE)
    assert "answered 404" in documents["/en/a"].content.reason
    assert "not been translated into Portuguese" in documents["/pt-BR/same"].content.reason
    assert "limit of 250" in documents["/en/deep"].content.reason
    assert isinstance(documents["/pt-BR/b"].content, Passages)


def test_a_translation_that_fails_for_now_is_tried_again_without_holding_up_the_crawl(tmp_path):
    class Flaky(Pages):
        def get(self, path):
            if path == "/pt-BR/a" and "/pt-BR/b" not in self.asked:
                raise ConnectionAbortedError
            return super().get(path)

    documents = run(tmp_path, Flaky(bilingual("a", ["b"]) | bilingual("b")), translation=RULE)
    assert list(documents) == ["/pt-BR/b", "/pt-BR/a"]


def test_a_notice_on_every_page_is_learnt_from_one(tmp_path):
    pages = bilingual("a", ["b"]) | bilingual("b")
    pages = {
        path: text + ("<p>Buy our book" if "/en/" in path else "<p>Compre o livro")
        for path, text in pages.items()
    }
    documents = run(tmp_path, Pages(pages), translation=RULE).values()
    assert [len(document.content.target) for document in documents] == [2, 1]


@pytest.mark.parametrize("start", ["/oven", "/forno"])
def test_hreflang_pairs_pages_from_either_side(tmp_path, start):
    def versions(english, portuguese):
        named = {"x-default": "/", "de": "/ofen", "en": english, "pt-PT": portuguese}
        head = "".join(f'<link rel="alternate" hreflang="{tag}" href="{url}">' for tag, url in named.items())
        return {
            english: page(english + ENGLISH, links=["/ofen", portuguese, "/bread"], head=head),
            portuguese: page(portuguese + PORTUGUESE, links=[english, "/pao"], head=head),
        }

    pages = Pages(versions("/oven", "/forno") | versions("/bread", "/pao"))
    documents = run(tmp_path, pages, start).values()
    assert [(d.content, d.variety) for d in documents] == [
        (Passages(["/oven" + ENGLISH], ["/forno" + PORTUGUESE]), "pt-PT"),
        (Passages(["/bread" + ENGLISH], ["/pao" + PORTUGUESE]), "pt-PT"),
    ]
    assert len(pages.asked) == 5


@pytest.mark.parametrize(
    ("block", "cause"),
    [({}, "hreflang"), ({"translation": {"replace": "/en-US/", "with": "/pt/"}}, "fits neither")],
)
def test_settings_that_find_no_translation_say_so(tmp_path, block, cause):
    assert cause in run(tmp_path, Pages(bilingual("a")), **block)["/en/a"].content.reason


def test_linked_subtitles_are_paired_by_the_rule(tmp_path):
    pages = Pages(
        {"/": '<video><track src="/en/a%20b.vtt"></video>', "/en/a%20b.vtt": "1", "/pt-BR/a%20b.vtt": "2"}
    )
    (document,) = run(tmp_path, pages, "/", translation=RULE).values()
    assert document.content == FilePair([("a b.vtt", b"1")], [("a b.vtt", b"2")])


@pytest.mark.parametrize(
    ("rule", "url", "expected"),
    [
        ({"replace": "/", "with": "/pt/"}, "http://h/a", "http://h/pt/a"),
        ({"replace": "/", "with": "/pt/"}, "http://h/pt/a", None),
        ({"replace": "/en/", "with": "/"}, "http://h/en/a/en/", "http://h/a/en/"),
        ({"replace": "//en.", "with": "//pt."}, "http://en.h/a", "http://pt.h/a"),
        ({"append": "?lang=pt"}, "http://h/a", "http://h/a?lang=pt"),
        ({"append": "?lang=pt"}, "http://h/a?lang=pt", None),
    ],
)
def test_rules(rule, url, expected):
    assert Rule.model_validate(rule).apply(url) == expected


def test_half_a_rule_is_refused(tmp_path):
    with pytest.raises(SettingsError, match="a different `with`"):
        run(tmp_path, Pages({}), translation={"replace": "/en/"})
