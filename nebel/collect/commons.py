"""Subtitles of the videos on Wikimedia Commons, from its TimedText namespace."""

from itertools import product
from urllib.parse import quote, urlencode

from nebel.collect.failures import SourceError
from nebel.collect.http import Url
from nebel.collect.source import Context, WebOptions
from nebel.documents import Document, FilePair, TextFile
from nebel.settings import Seconds
from nebel.tasks import Data
from nebel.text.languages import identify

NEW_LISTING, CURSOR = "new listing", "cursor"
LAG_SECONDS = 5
LIST_QUERY = {
    "action": "query",
    "list": "allpages",
    "apnamespace": 102,
    "apfilterredir": "nonredirects",
    "aplimit": 500,
    "format": "json",
    "maxlag": 5,
}


class CommonsOptions(WebOptions):
    url: Url = "https://commons.wikimedia.org"
    every: Seconds = 7 * 24 * 3600
    patience: int = 50  # many tracks are a line or two, or left unfinished


class CommonsSource:
    """Lists a page of titles, fetches the pairs that it completes, and lists the next."""

    Options = CommonsOptions

    def __init__(self, options: CommonsOptions, context: Context) -> None:
        self._options, self._context, self._memory = options, context, context.memory
        self._site = options.url.rstrip("/")
        # The API has a policy of its own. Wikimedia's robots.txt closes all of /w/ to page crawlers.
        self._client = context.web.client([options.url], options.delay, robots=False)

    def step(self) -> list[Document] | None:
        self._memory.add(NEW_LISTING, every=self._options.every)
        task = self._memory.take()
        if task and task.key == NEW_LISTING:
            task.every = self._options.every
            self._memory.put(CURSOR, {"continue": {}})
        elif task:
            return [self._fetch(**task.data)]
        elif cursor := self._memory.get(CURSOR):
            self._list(cursor["continue"])
        else:
            return None
        return []

    def _list(self, continuation: Data) -> None:
        reply = self._client.get(f"{self._site}/w/api.php?{urlencode(LIST_QUERY | continuation)}")
        answer = reply.json()
        if error := answer.get("error"):
            if error.get("code") in ("maxlag", "ratelimited"):
                raise self._context.web.pause(reply, LAG_SECONDS)
            raise SourceError(f"Commons refused to list its subtitles: {error.get('info', error)}")
        for page in answer["query"]["allpages"]:
            self._note_track(page["title"])
        self._memory.put(CURSOR, {"continue": answer["continue"]} if answer.get("continue") else {})

    def _note_track(self, title: str) -> None:
        """Titles are `TimedText:<media>.<language>.srt`. A media's tracks may lie on different pages."""
        parts = title.partition(":")[2].rsplit(".", 2)
        if len(parts) < 3 or parts[2] not in ("srt", "vtt"):
            return
        media, tag, _ = parts
        language = identify(tag)
        if not language or language.code not in self._context.languages:
            return
        key = f"tracks:{media}"
        tracks = self._memory.get(key) or {code: {} for code in self._context.languages}
        tracks[language.code].setdefault(tag, title)
        self._memory.put(key, tracks)
        for source, target in product(*(tracks[code].items() for code in self._context.languages)):
            pair = {"media": media, "source": source, "target": target}
            self._memory.add(f"pair:{media}.{source[0]}.{target[0]}", pair)

    def _fetch(self, media: str, source: list[str], target: list[str]) -> Document:
        (source_tag, source_title), (target_tag, target_title) = source, target
        language = identify(target_tag)
        return Document(
            f"{self._site}/wiki/{quote(target_title.replace(' ', '_'), safe=':(),')}#{source_tag}",
            FilePair([self._track(source_title)], [self._track(target_title)]),
            self._context.name,
            variety=language.variety if language else None,
            work=f"commons:{media}",
        )

    def _track(self, title: str) -> TextFile:
        query = urlencode({"title": title, "action": "raw"})
        return TextFile(title, self._client.get(f"{self._site}/w/index.php?{query}").content)
