"""The OpenSubtitles REST API: discover titles, choose a pair of subtitles, and download it."""

import hashlib

from pydantic import Field

from nebel.collect.failures import PageError, SourceError, UnhealthyError
from nebel.collect.http import Url
from nebel.collect.opensubtitles_api import DAY, Api
from nebel.collect.releases import Subtitle, best_pair, subtitles_in
from nebel.collect.source import Context, WebOptions
from nebel.documents import Document, FilePair, TextFile
from nebel.settings import Seconds
from nebel.tasks import Data, Task
from nebel.text.languages import identify

REGIONAL_CODES = {"pt": ["pt-br", "pt-pt"], "zh": ["zh-cn", "zh-tw"]}  # the plain codes do not exist there
MOST_PAGES = 10
SMALLEST_SUBTITLE = 500  # bytes
MOST_LINKS = 2  # for one file, since each spends a download
ANOTHER_TRY = 30 * DAY  # at a title that could not be had


class OpenSubtitlesOptions(WebOptions):
    url: Url = "https://api.opensubtitles.com/api/v1"
    vip_url: Url = "https://vip-api.opensubtitles.com/api/v1"
    download_hosts: list[Url] = Field(default=["https://*.opensubtitles.com", "https://*.opensubtitles.org"])
    delay: Seconds = 1
    patience: int = 5


class OpenSubtitlesSource:
    """A title's task keeps each link and file as it arrives, so no download is paid for twice."""

    Options = OpenSubtitlesOptions

    def __init__(self, options: OpenSubtitlesOptions, context: Context) -> None:
        self._options, self._context, self._memory = options, context, context.memory
        self._api = Api(context.web, options.url, options.vip_url, options.delay)
        self._files = context.web.client([options.url, *options.download_hosts], options.delay, robots=False)
        self._codes = [REGIONAL_CODES.get(language, [language]) for language in context.languages]

    def step(self) -> list[Document] | None:
        self._api.check()
        # Nearly every title has English subtitles, so titles are sought in the other language.
        for code in self._codes[self._context.languages.target != "en"]:
            for chart in ("most_downloaded", "latest"):
                self._memory.add(f"chart:{chart}:{code}", every=self._options.every)
        if not (task := self._memory.take()):
            return None
        kind, *arguments = task.key.split(":")
        if kind == "chart":
            task.every = self._options.every
            rows = self._api.get(f"discover/{arguments[0]}", language=arguments[1])["data"]
            for subtitle in filter(lambda subtitle: subtitle.is_usable, subtitles_in(rows).values()):
                self._queue_title(subtitle.feature_details.feature_id)
        elif kind == "show":
            for feature in self._api.get("features", feature_id=arguments[0])["data"]:
                for season in feature["attributes"].get("seasons") or []:
                    for episode in season["episodes"]:
                        self._queue_title(episode["feature_id"])
        elif not task.data:
            self._choose(task, int(arguments[0]))
        else:
            return self._download(task)
        return []

    def _queue_title(self, feature_id: int) -> None:
        self._memory.add(f"title:{int(feature_id)}", every=ANOTHER_TRY)

    def _search(self, feature_id: int) -> list[Subtitle]:
        languages = ",".join(sorted(self._codes[0] + self._codes[1]))
        found: dict[str, Subtitle] = {}
        for page in range(1, MOST_PAGES + 1):
            paging = {"page": page} if page > 1 else {}
            answer = self._api.get(
                "subtitles", ai_translated="exclude", id=feature_id, languages=languages, **paging
            )
            found |= subtitles_in(answer["data"])
            if page >= answer["total_pages"]:
                break
        return [
            one for one in found.values() if one.feature_details.feature_id == feature_id and one.is_usable
        ]

    def _choose(self, task: Task, feature_id: int) -> None:
        subtitles = self._search(feature_id)
        pair = best_pair(
            *([one for one in subtitles if one.language.lower() in codes] for codes in self._codes)
        )
        if not pair:
            return
        feature, language = pair[1].feature_details, identify(pair[1].language)
        task.unfinished = True
        task.data = {
            "name": f"opensubtitles:{feature_id}",
            "work": f"imdb:{feature.imdb_id}" if feature.imdb_id else f"opensubtitles:{feature_id}",
            "variety": language.variety if language else None,
            "sides": [
                [
                    {"id": file.file_id, "name": f"{file.file_name or file.file_id}.srt", "links": 0}
                    for file in sorted(subtitle.files, key=lambda file: file.cd_number or 0)
                ]
                for subtitle in pair
            ],
        }
        if feature.parent_feature_id:
            self._memory.add(f"show:{feature.parent_feature_id}")

    def _download(self, task: Task) -> list[Document]:
        title = task.data
        if file := next((file for side in title["sides"] for file in side if "text" not in file), None):
            if "link" in file:
                self._fetch(file)
            elif file["links"] < MOST_LINKS:
                file.update(link=self._api.download_link(file["id"]), links=file["links"] + 1)
            else:
                file["links"] = 0  # for the next try, in a month
                return []
            task.unfinished = True
            return []
        task.data, task.every = {}, None
        sides = [
            [TextFile(file["name"], file["text"].encode("latin-1")) for file in side]
            for side in title["sides"]
        ]
        origin = self._context.name
        return [Document(title["name"], FilePair(*sides), origin, title["variety"], title["work"], True)]

    def _fetch(self, file: Data) -> None:
        try:
            reply = self._files.get(file["link"], accept={404, 410})
        except PageError as error:  # dropping just this title would spend the next one's download too
            raise UnhealthyError(f"{error} Check `download_hosts`.") from None
        del file["link"]
        if reply.status in (404, 410):
            return
        if not reply.content:
            raise SourceError(f"OpenSubtitles sent nothing for file {file['id']}.")
        key = f"body:{hashlib.sha256(reply.content).hexdigest()}"
        if len(reply.content) < SMALLEST_SUBTITLE or self._memory.get(key) is not None:
            raise UnhealthyError(
                f"OpenSubtitles sent a tiny or repeated text for file {file['id']}, most likely a notice."
                " Check the account and the key."
            )
        self._memory.put(key, {})
        file["text"] = reply.content.decode("latin-1")
