"""Which two of a title's subtitles on OpenSubtitles are worth the day's downloads."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import product

from pydantic import BaseModel, ValidationError
from rapidfuzz import fuzz, utils

from nebel.tasks import Data

_EPISODE = re.compile(r"(?<![a-z\d])(?:s(\d{1,2})[ ._-]?e|(\d{1,2})x)(\d{1,3})(?!\d)", re.IGNORECASE)


class Feature(BaseModel):
    """A film or an episode."""

    feature_id: int
    imdb_id: int | None = None
    parent_feature_id: int | None = None
    season_number: int | None = None
    episode_number: int | None = None


class File(BaseModel):
    file_id: int
    cd_number: int | None = None
    file_name: str | None = None


class Subtitle(BaseModel):
    language: str
    feature_details: Feature
    files: list[File]
    release: str | None = None
    fps: float | None = None
    nb_cd: int | None = None
    download_count: int | None = None
    from_trusted: bool | None = None
    hearing_impaired: bool | None = None
    foreign_parts_only: bool | None = None
    ai_translated: bool | None = None
    machine_translated: bool | None = None

    @property
    def is_usable(self) -> bool:
        """Made by a person, complete, and not named as another episode or as a whole season."""
        is_whole = len(self.files) >= (self.nb_cd or 1) and not self.foreign_parts_only
        names = [self.release, *(file.file_name for file in self.files)]
        episodes = {
            (int(found[1] or found[2]), int(found[3]))
            for name in names
            if (found := _EPISODE.search(name or ""))
        }
        feature = self.feature_details
        is_other = feature.episode_number and episodes - {(feature.season_number, feature.episode_number)}
        return is_whole and not (is_other or self.ai_translated or self.machine_translated)


def subtitles_in(rows: Iterable[Data]) -> dict[str, Subtitle]:
    """By id, since pages overlap. A row that makes no sense is passed over."""
    subtitles = {}
    for row in rows:
        with suppress(ValidationError, KeyError):
            subtitles[row["id"]] = Subtitle.model_validate(row["attributes"])
    return subtitles


def best_pair(sources: list[Subtitle], targets: list[Subtitle]) -> tuple[Subtitle, Subtitle] | None:
    """Subtitles of one release share their cuts and timing, so they align best."""
    return max(product(sources, targets), key=lambda pair: _merit(*pair), default=None)


def _merit(source: Subtitle, target: Subtitle) -> float:
    merit = (
        fuzz.token_sort_ratio(source.release or "", target.release or "", processor=utils.default_process)
        / 100
    )
    if source.fps and target.fps:  # 0 is unknown, and 23.98 is 23.976
        merit += 0.2 if abs(source.fps - target.fps) < 0.01 else -0.2
    for subtitle in (source, target):
        merit += 0.05 * bool(subtitle.from_trusted) - 0.05 * bool(subtitle.hearing_impaired)
        merit += 0.02 * math.log10(1 + max(subtitle.download_count or 0, 0))
        merit -= 0.25 * (len(subtitle.files) - 1)  # each part costs a download
    return merit
