"""The song and the layouts are model-written."""

import pytest

from nebel.demo.server import serve_site
from nebel.documents import Passages
from nebel.settings import SettingsError
from tests.collect.crawl_support import Pages, crawl

ENGLISH = [
    [
        "I keep a lantern by the gate",
        "For all the ships that come too late",
        "Blue harbour",
        "You never call",
    ],
    ["The tide has taken what we had", "And still the morning isn't sad", "Blue harbour", "I miss it all"],
]
PORTUGUESE = [
    ["Eu guardo uma lanterna no portão", "Para os navios que chegam tarde", "Porto azul", "Você nunca liga"],
    ["A maré levou o que nós tínhamos", "E a manhã ainda não é triste", "Porto azul", "Sinto falta de tudo"],
]
EN, PT = ([line for stanza in song for line in stanza] for song in (ENGLISH, PORTUGUESE))
SONG = Passages(EN, PT, verse=True)

REMARKS = [
    "This is the best song of all!",
    "I love it so much.",
    "Who is here in May?",
    "You have to hear it.",
] * 3
FURNITURE = f"""<div class="top"><a href="/">Home</a> <a href="/">All the songs</a></div><h1>Blue Harbour</h1>
    <div>{{}}</div><div class="credits">Composição: Ana e Tom</div><div class="tools">Add to your list</div>
    <ul>{"<li><a href='/'>The one that you will love</a></li>" * 9}</ul>
    <section>{"".join(f"<div class=remark>{remark}</div>" for remark in REMARKS)}</section>"""


def stanzas(song):
    return "".join(f"<p>{'<br>'.join(stanza)}</p>" for stanza in song)


def breaks(song):
    return "<br>\n<br>\n".join("<br>\n".join(stanza) for stanza in song)


def each(template):
    return "".join(template.format(en=en, pt=pt) for en, pt in zip(EN, PT, strict=True))


LAYOUTS = {
    "columns": f"<div class=l><h3>Lyric</h3>{stanzas(ENGLISH)}</div><div>{stanzas(PORTUGUESE)}</div>",
    "bare columns": f"<div>{breaks(PORTUGUESE)}</div><div>{breaks(ENGLISH)}<button>Print it</button></div>",
    "one block": f"<div>[Chorus]<br>{breaks(ENGLISH)}<h2>Tradução</h2>{breaks(PORTUGUESE)}</div>",
    "one block, no gap": "<br>".join(EN + PT),
    "table": f"<table><tr><th>In English<th>Em português{each('<tr><td>{en}<td>{pt}')}</table>",
    "alternate stanzas": stanzas([ENGLISH[0], PORTUGUESE[0], ENGLISH[1], PORTUGUESE[1]]),
    "alternate lines": each("{en}<br>{pt}<br>"),
    "italic lines": each("<p>{en}<br><i>{pt}</i></p>"),
    "nested spans": each("<span class=verse>{pt}<span class=romanization>{en}</span></span>"),
    "numbered lines": "".join(f"<div id=a{n}>{EN[n]}</div><div id=b{n}>{PT[n]}</div>" for n in range(8)),
    "preformatted": "".join(f"<pre>{chr(10).join(lines)}</pre>" for lines in (EN, PT)),
    "hidden tab": f"<ol>{each('<li>{en}')}</ol><ol hidden>{each('<li>{pt}')}</ol>",
    "annotated and cut by an advert": (
        f"<div class=t><a href='/'>{EN[0]}</a><br>{'<br>'.join(EN[1:4])}</div><div>Buy the tickets now</div>"
        f"<div class=t>{breaks(ENGLISH[1:])}</div><div class=u>{stanzas(PORTUGUESE)}</div>"
    ),
}


def run(folder, pages, start="/song", **block):
    with serve_site(pages) as base:
        return crawl(folder, {"kind": "lyrics", "start": [base + start], **block})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_the_lyric_is_taken_from_a_layout_that_no_preset_knows(tmp_path, layout):
    (document,) = run(tmp_path, Pages({"/song": FURNITURE.format(LAYOUTS[layout])}), depth=0)
    assert document.content == SONG
    assert document.copyrighted


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/song/pt">Ver tradução</a>',
        '<a href="/song/pt">Português</a>',
        '<link hreflang=pt href="/song/pt">',
    ],
)
def test_a_translation_on_another_page_is_found_by_its_link(tmp_path, link):
    pages = Pages(
        {
            "/song": f'<a href="/all">Translations</a>{link}' + FURNITURE.format(stanzas(ENGLISH)),
            "/song/pt": FURNITURE.format(breaks(PORTUGUESE)),
        }
    )
    assert [document.content for document in run(tmp_path, pages)] == [SONG]
    assert pages.asked.count("/song/pt") == 1


@pytest.mark.parametrize(
    ("preset", "song", "translation", "markup"),
    [
        (
            "letras",
            "/ana/{}/",
            "traducao.html",
            "<div class=lyric-translation-left>{}</div><div class=lyric-translation-right>{}</div>",
        ),
        (
            "Vagalume",
            "/ana/{}.html",
            "-traducao.html",
            "<div id=lyricsPair><div class=orig>{}</div><div class=trad>{}</div></div>",
        ),
        ("letras", "/ana/{}/", "traducao.html", "<section>{}</section><section>{}</section>"),
    ],
    ids=["letras", "vagalume", "letras after a redesign"],
)
def test_presets_follow_a_chart_and_then_related_songs(tmp_path, preset, song, translation, markup):
    pages = {"/chart/": f'<a href="{song.format("one")}?from=chart">One</a><a href="/a/b/c">Shop</a>'}
    for name, related in [("one", "two"), ("two", "native")]:
        pages[song.format(name)] = f'{stanzas(ENGLISH)}<a href="{song.format(related)}">Related</a>'
        pages[song.format(name).removesuffix(".html") + translation] = markup.format(
            stanzas(ENGLISH), stanzas(PORTUGUESE)
        )
    pages = Pages(pages | {song.format("native"): stanzas(PORTUGUESE)})
    assert [document.content for document in run(tmp_path, pages, "/chart/", preset=preset)] == [SONG, SONG]
    assert len(pages.asked) == len(set(pages.asked))
    assert "/a/b/c" not in pages.asked


def test_selectors_outrank_looks(tmp_path):
    page = (
        f"<div id=a>{stanzas(ENGLISH[:1])}</div><div id=b>{stanzas(PORTUGUESE[:1])}</div>{LAYOUTS['table']}"
    )
    (document,) = run(tmp_path, Pages({"/song": page}), verses=["#a", "#b"])
    assert document.content == Passages(EN[:4], PT[:4], verse=True)


@pytest.mark.parametrize("block", [{}, {"songs": "^/song"}])
@pytest.mark.parametrize(
    "page", ["<div id=app></div>", "<p>" + "These words are no longer available here. " * 9]
)
def test_a_page_without_its_verses_is_set_aside(tmp_path, page, block):
    (document,) = run(tmp_path, Pages({"/song": page}), **block)
    assert "no verses were found" in document.content.reason


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ({"preset": "other"}, "letras, vagalume"),
        ({"songs": "("}, "regular expression"),
        ({"verses": ["p["]}, "CSS"),
    ],
)
def test_wrong_settings_are_named(tmp_path, block, cause):
    with pytest.raises(SettingsError, match=cause):
        run(tmp_path, Pages({}), **block)
