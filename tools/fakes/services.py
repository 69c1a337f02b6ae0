"""Tatoeba, OPUS, Commons and OpenSubtitles, as their documentation describes them."""

import base64
import bz2
import hashlib
import io
import json
import time
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from tools.fakes.server import Request, Response, as_json
from tools.fakes.texts import subtitles


@dataclass
class Files:
    """A download host, with ETags and, if it `has_ranges`, partial replies."""

    files: dict[str, bytes]
    has_ranges: bool = True

    def __call__(self, request: Request) -> Response:
        if (body := self.files.get(request.path)) is None:
            return Response(status=404)
        tag = f'W/"{hashlib.sha256(body).hexdigest()}"'
        if request.headers["If-None-Match"] == tag:
            return Response(status=304)
        if self.has_ranges and (span := request.headers["Range"]):
            first, last = map(int, span.removeprefix("bytes=").split("-"))
            part = body[first : last + 1]
            return Response(
                part, 206, {"Content-Range": f"bytes {first}-{first + len(part) - 1}/{len(body)}"}
            )
        return Response(body, headers={"ETag": tag})


def tatoeba_export(pairs: Sequence[tuple[str, str]]) -> dict[str, bytes]:
    tables = {
        "/eng/eng_sentences": [f"{2 * n}\teng\t{pair[0]}" for n, pair in enumerate(pairs, 1)],
        "/por/por_sentences": [f"{2 * n + 1}\tpor\t{pair[1]}" for n, pair in enumerate(pairs, 1)],
        "/eng/eng-por_links": [f"{2 * n}\t{2 * n + 1}" for n, _ in enumerate(pairs, 1)],
    }
    return {f"{name}.tsv.bz2": bz2.compress(_lines(rows)) for name, rows in tables.items()}


def _lines(rows: Iterable[str]) -> bytes:
    return "".join(f"{row}\n" for row in rows).encode()


def moses_zip(
    films: Mapping[int, Sequence[tuple[str, str]]], target: str = "pt_br", ids: bool = True
) -> bytes:
    rows = [(film, pair) for film, pairs in films.items() for pair in pairs]
    members = {"en": [pair[0] for _, pair in rows], target: [pair[1] for _, pair in rows]}
    if ids:
        members["ids"] = [f"en/1999/{n}/1.xml.gz\t{target}/1999/{n}/2.xml.gz\t1 2\t1" for n, _ in rows]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README", "A corpus.")
        for suffix, lines in members.items():
            archive.writestr(f"Corpus.en-{target}.{suffix}", _lines(lines))
    return packed.getvalue()


class Opus(Files):
    """Its files are named `/OPUS-<corpus>/<version>/moses/<pair>.txt.zip`."""

    def __call__(self, request: Request) -> Response:
        if request.path != "/opusapi/":
            return super().__call__(request)
        releases = []
        for path in self.files:
            _, corpus, version, preprocessing, name = path.split("/")
            source, target = name.removesuffix(".txt.zip").split("-")
            release = {"corpus": corpus.removeprefix("OPUS-"), "version": version, "source": source}
            release |= {"target": target, "preprocessing": preprocessing, "documents": ""}
            releases.append(release | {"url": f"http://{request.headers['Host']}{path}"})
        return as_json({"corpora": [row for row in releases if row["corpus"] == request.query["corpus"]]})


@dataclass
class Commons:
    """Each track's text is `subtitles(<its media's name>)`."""

    titles: list[str]
    page_size: int = 3

    def __call__(self, request: Request) -> Response:
        query = request.query
        if request.path == "/w/index.php":
            media, language, _ = query["title"].removeprefix("TimedText:").rsplit(".", 2)
            found = query["title"] in self.titles
            return Response(subtitles(media)[language.startswith("pt")]) if found else Response(status=404)
        titles = sorted(title for title in self.titles if title >= query.get("apcontinue", ""))
        pages = [{"ns": 102, "title": title} for title in titles[: self.page_size]]
        rest = titles[self.page_size :]
        more = {"continue": {"apcontinue": rest[0], "continue": "-||"}} if rest else {}
        return as_json({"query": {"allpages": pages}} | more)


def subtitle_row(feature: int, language: str, *file_ids: int, **attributes: Any) -> dict[str, Any]:
    details = {"feature_id": feature, "imdb_id": 1000 + feature} | attributes.pop("details", {})
    files = [{"file_id": file, "cd_number": n, "file_name": f"f{file}"} for n, file in enumerate(file_ids, 1)]
    usual = {"release": "Film.2001.BluRay", "fps": 0.0, "nb_cd": len(files), "from_trusted": None}
    facts = {"language": language, "feature_details": details, "files": files}
    return {"id": str(file_ids[0]), "type": "subtitle", "attributes": usual | facts | attributes}


@dataclass
class OpenSubtitles:
    """The API, and at `/files/<id>` the host that its links lead to."""

    KEY, PASSWORD = "key-7f3a91", "password-c04e55"

    rows: list[dict[str, Any]]
    files_url: str = ""
    quota: int = 1000
    page_size: int = 50
    bodies: dict[int, bytes] = field(default_factory=dict)
    episodes: list[int] = field(default_factory=list)
    charted: int | None = None  # how many of the rows discovery shows
    base_url: str = "api.opensubtitles.com"
    token: str = ""
    downloads: list[int] = field(default_factory=list)

    def file(self, request: Request) -> Response:
        number = int(request.path.rpartition("/")[2])
        found = next(
            r["attributes"] for r in self.rows for f in r["attributes"]["files"] if f["file_id"] == number
        )
        seed = (
            f"{found['feature_details']['feature_id']}:{[f['file_id'] for f in found['files']].index(number)}"
        )
        return Response(self.bodies.get(number, subtitles(seed)[found["language"] != "en"]))

    def __call__(self, request: Request) -> Response:
        if request.headers["Api-Key"] != self.KEY or not request.headers["User-Agent"].startswith("Nebel v"):
            return as_json({"message": "You cannot consume this service"}, 403)
        if request.path == "/login":
            return self._log_in(json.loads(request.body))
        if request.headers.get("Authorization", f"Bearer {self.token}") != f"Bearer {self.token}":
            return as_json({"message": "invalid token"}, 401)
        if request.path == "/download":
            return self._download(json.loads(request.body)["file_id"])
        kept = sorted(item for item in request.query.items() if item != ("page", "1"))
        if request.target != (canonical := f"{request.path}?{urlencode(kept, safe=',').lower()}"):
            return Response(status=301, headers={"Location": canonical})
        if request.path == "/features":
            seasons = [{"episodes": [{"feature_id": episode} for episode in self.episodes]}]
            return as_json({"data": [{"attributes": {"seasons": seasons}}]})
        if request.path == "/subtitles":
            return self._search(request.query)
        return as_json({"data": _in_languages(self.rows[: self.charted], request.query["language"])})

    def _log_in(self, account: dict[str, str]) -> Response:
        if account["password"] != self.PASSWORD:
            return as_json({"message": "Error, invalid username/password", "status": 401}, 401)
        claims = base64.urlsafe_b64encode(json.dumps({"exp": time.time() + 86400}).encode())
        self.token = f"head.{claims.decode().rstrip('=')}.signature"
        return as_json({"token": self.token, "base_url": self.base_url, "status": 200})

    def _search(self, query: dict[str, str]) -> Response:
        rows = _in_languages(self.rows, query["languages"])
        rows = [row for row in rows if str(row["attributes"]["feature_details"]["feature_id"]) == query["id"]]
        start = (int(query.get("page", 1)) - 1) * self.page_size
        overlapping = rows[max(0, start - 1) : start + self.page_size]
        return as_json({"total_pages": -(-len(rows) // self.page_size), "data": overlapping})

    def _download(self, file_id: int) -> Response:
        reset = {
            "reset_time_utc": f"{datetime.fromtimestamp(time.time() + 7200, UTC):%Y-%m-%dT%H:%M:%S}.999Z"
        }
        if self.quota <= 0:
            return as_json({"remaining": -1} | reset, 406)
        self.quota -= 1
        self.downloads.append(file_id)
        return as_json({"link": f"{self.files_url}/files/{file_id}", "remaining": self.quota} | reset)


def _in_languages(rows: list[dict[str, Any]], languages: str) -> list[dict[str, Any]]:
    return [row for row in rows if row["attributes"]["language"].lower() in languages.split(",")]
