"""What an export holds. The command, the API and `nebel.toml` share these names."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, Strict


class Selection(BaseModel):
    """By default: every belief about words and phrases. Rejected pairs are never selected."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    candidates: bool = Field(default=False, description="Add the unpromoted candidates.")
    names: bool = Field(default=False, description="Add names of people and places.")
    seed: bool = Field(default=False, description="Add the seed's entries, attested or not.")
    copyrighted: bool = Field(default=False, description="Let sentences of copyrighted sources leave.")
    direction: str | None = Field(default=None, description="Which language comes first, such as pt-en.")
    min_confidence: float = Field(default=0, ge=0, le=1, description="The lowest confidence to keep.")
    reviewed: bool = Field(default=False, description="Only what a person accepted.")
    only: Literal["words", "phrases"] | None = Field(default=None, description="Only words, or only phrases.")
    variety: str | None = Field(default=None, description="Such as pt-BR; text of no known variety counts.")
    sources: list[str] = Field(default=[], description="Only what these sources, folders or documents show.")
    since: Annotated[date | None, Strict(False)] = Field(
        default=None, description="Only what was promoted, accepted or first seen from this day on."
    )
