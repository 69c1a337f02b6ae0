"""Entities, roles, relations, chains and summaries of a pasted text."""

from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, Field

from nebel.discourse.marking import mark
from nebel.discourse.results import Discourse, Extract
from nebel.web.pages import CurrentWorkspace, render
from nebel.workspace import Workspace

if TYPE_CHECKING:
    from nebel.analyst import Analyst

MAX_CHARACTERS = 200_000

_EXAMPLE = {"text": "A Vivo foi vendida pela PT."}

router = APIRouter(tags=["Analysis"])


class Passage(BaseModel):
    text: Annotated[str, Field(max_length=MAX_CHARACTERS)]
    language: Annotated[
        str | None, Field(description="By default, judged from the words.", examples=["pt"])
    ] = None
    tokenized: Annotated[bool, Field(description="A sentence to a line, tokens between spaces.")] = False


class SummaryRequest(Passage):
    sentences: Annotated[int | None, Field(ge=1, description="By default a quarter, and at most 20.")] = None


@lru_cache(1)  # it holds the seed, which takes longer to read than a paragraph to analyse
def _analyst(workspace: Workspace) -> "Analyst":
    from nebel.analyst import Analyst  # a server that is never asked loads no model

    return Analyst(workspace)


@router.post("/api/analyze")
def analyze(workspace: CurrentWorkspace, passage: Annotated[Passage, Body(examples=[_EXAMPLE])]) -> Discourse:
    """What `nebel analyze --json` prints. Offsets count a sentence's tokens, and ends are exclusive."""
    return _analyst(workspace).analyze(**passage.model_dump())


@router.post("/api/summarize")
def summarize(
    workspace: CurrentWorkspace, asked: Annotated[SummaryRequest, Body(examples=[_EXAMPLE])]
) -> list[Extract]:
    """The main sentences, each with what was spelt out in it."""
    return _analyst(workspace).summarize(**asked.model_dump())


@router.get("/analyze", include_in_schema=False)
def page(request: Request) -> Response:
    return render(request, "analysis.html", limit=MAX_CHARACTERS)


@router.post("/api/analyze/view", include_in_schema=False)
def findings(request: Request, workspace: CurrentWorkspace, passage: Passage) -> Response:
    discourse = analyze(workspace, passage)
    return render(request, "findings.html", discourse=discourse, rows=mark(discourse))
