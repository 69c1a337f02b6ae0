"""The demo site's pages, made from the model-written texts in `site/`.

Each line of a text is `English | Português`, after a first line of titles. The two languages' subtitles
are cut and timed apart, as releases by different people are.
"""

import random
import textwrap
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

TEXTS = Path(__file__).with_name("site")

_LINE_WIDTH = 38
_SHORT_CUE = 26  # characters
_PAL_SPEED = 23.976 / 25


class _Text(NamedTuple):
    slug: str
    titles: tuple[str, str]
    lines: list[tuple[str, str]]


class _Cue(NamedTuple):
    start: float
    end: float
    text: str


def site_pages() -> dict[str, bytes]:
    """Every file of the site, by its path."""
    episodes, songs = _texts("episodes"), _texts("songs")
    pages = {"/robots.txt": (TEXTS / "robots.txt").read_bytes()}
    for side, locale in enumerate(["en", "pt-BR"]):
        links = [(f"{episode.slug}.srt", episode.titles[side]) for episode in episodes]
        links.append(("members/", ("Members only", "Só para membros")[side]))
        pages[f"/{locale}/"] = _page(
            locale, ("The Corner Bakery", "A Padaria da Esquina")[side], _list(links)
        )
    for number, episode in enumerate(episodes):
        chance = random.Random(number)
        spoken = list(_spoken(episode, chance))
        english = [_Cue(cue.start, cue.end, line[0]) for cue, line in zip(spoken, episode.lines, strict=True)]
        pages[f"/en/{episode.slug}.srt"] = _srt(english).encode()
        portuguese = _retimed(list(_joined(spoken)), _PAL_SPEED if number % 3 == 1 else 1, chance)
        pages[f"/pt-BR/{episode.slug}.srt"] = _srt(portuguese).encode("cp1252" if number % 2 else "utf-8")
    pages["/songs/"] = _page(
        "en", "Songs", _list([(f"{song.slug}.html", song.titles[0]) for song in songs[:2]])
    )
    for song, related in zip(songs, [*songs[1:], songs[0]], strict=True):
        links = [(f"{song.slug}-traducao.html", "Tradução"), (f"{related.slug}.html", related.titles[0])]
        pages[f"/songs/{song.slug}.html"] = _page("en", song.titles[0], _verses(song, 0) + _list(links))
        pages[f"/songs/{song.slug}-traducao.html"] = _page("pt-BR", song.titles[1], _verses(song, 1))
    return pages


def _texts(folder: str) -> list[_Text]:
    texts = []
    for path in sorted((TEXTS / folder).glob("*.txt")):
        rows = (line.partition("|") for line in path.read_text(encoding="utf-8").splitlines())
        titles, *lines = [(english.strip(), portuguese.strip()) for english, _, portuguese in rows]
        texts.append(_Text(path.stem, titles, lines))
    return texts


def _spoken(episode: _Text, chance: random.Random) -> Iterator[_Cue]:
    """When each line is said, with its Portuguese text."""
    clock = 8.0
    for english, portuguese in episode.lines:
        end = clock + 0.7 + len(english) / 17
        yield _Cue(clock, end, portuguese)
        clock = end + 0.15 + chance.expovariate(1.2)


def _joined(cues: list[_Cue]) -> Iterator[_Cue]:
    """This subtitler leaves sounds out, and puts two short turns in one cue."""
    held = None
    for cue in (cue for cue in cues if cue.text):
        if held and max(len(held.text), len(cue.text)) <= _SHORT_CUE and cue.start - held.end < 0.8:
            yield _Cue(held.start, cue.end, f"- {held.text}\n- {cue.text}")
            held = None
        else:
            yield from [held] if held else []
            held = cue
    yield from [held] if held else []


def _retimed(cues: list[_Cue], speed: float, chance: random.Random) -> list[_Cue]:
    offset = chance.uniform(-3, 6)

    def moved(time: float) -> float:
        return time * speed + offset + chance.uniform(-0.07, 0.07)

    credit = _Cue(0.5, 2.5, '<font color="#ffff00">Legendas: Equipe Forno Quente</font>')
    return [credit, *(_Cue(moved(cue.start), moved(cue.end), cue.text) for cue in cues)]


def _srt(cues: list[_Cue]) -> str:
    def stamp(time: float) -> str:
        return f"00:{int(time // 60):02}:{time % 60 // 1:02.0f},{int(time % 1 * 1000):03}"

    return "".join(
        f"{number}\n{stamp(start)} --> {stamp(end)}\n"
        f"{text if text.startswith(('-', '<')) else textwrap.fill(text, _LINE_WIDTH)}\n\n"
        for number, (start, end, text) in enumerate(cues, 1)
    )


def _verses(song: _Text, side: int) -> str:
    stanzas = "\n".join(escape(line[side]) for line in song.lines).split("\n\n")
    return "<div>" + "".join("<p>" + stanza.replace("\n", "<br>") + "</p>" for stanza in stanzas) + "</div>"


def _list(links: list[tuple[str, str]]) -> str:
    return "<ul>" + "".join(f'<li><a href="{url}">{escape(text)}</a></li>' for url, text in links) + "</ul>"


def _page(locale: str, title: str, body: str) -> bytes:
    return (
        f'<!doctype html><html lang="{locale}"><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<header><h1>{escape(title)}</h1></header><main>{body}</main>"
        "<footer>Model-written texts for Nebel's demo.</footer></html>"
    ).encode()
