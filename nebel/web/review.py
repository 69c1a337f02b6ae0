"""The review queue, and verdicts."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from nebel.identity import MAX_TERM_LENGTH
from nebel.lexicon import Entry
from nebel.review.desk import Case, Question
from nebel.store.journal import Answer, Decision
from nebel.web.pages import PromptWorkspace, render
from nebel.workspace import Workspace

MAX_VERDICTS = 10_000  # in one request

router = APIRouter(tags=["Review"])

Term = Annotated[str, Field(max_length=MAX_TERM_LENGTH, pattern=r"^[^\x00-\x08\x0e-\x1f\x7f-\x9f]*$")]


class Pair(BaseModel):
    model_config = ConfigDict(extra="forbid")

    source: Term
    target: Term


class Verdict(Pair):
    verdict: Decision
    audit: bool = Field(default=False, description="Whether the queue gave the pair as an audit question.")


class Skip(Pair):
    skipped: bool = Field(default=True, description="False lets the pair back into the queue.")


@dataclass(frozen=True)
class Saved:
    undo: list[Verdict]  # sending these restores what was there before


@router.get("/api/queue")
def queue(workspace: PromptWorkspace, limit: Annotated[int, Query(ge=1, le=1000)] = 10) -> list[Question]:
    """The entries to judge next: those the promoter is least sure of, and one in five for the audit."""
    return workspace.review.queue(limit)


@router.get("/api/entry")
def entry(workspace: PromptWorkspace, source: str, target: str) -> Case:
    """An entry's examples, rivals and history, and what each measure added to its log-odds."""
    return workspace.review.case(_entry(workspace, source, target))


@router.post("/api/verdicts")
def give_verdicts(
    workspace: PromptWorkspace,
    verdicts: Annotated[
        list[Verdict],
        Body(max_length=MAX_VERDICTS, examples=[[{"source": "key", "target": "chave", "verdict": "accept"}]]),
    ],
) -> Saved:
    """Save verdicts, all or none. Accepting a pair that Nebel has not seen adds it."""
    undo = workspace.review.answer(Answer(one.source, one.target, one.verdict, one.audit) for one in verdicts)
    return Saved([Verdict(source=source, target=target, verdict=was) for source, target, was in undo])


@router.post("/api/skips", status_code=204)
def skip(
    workspace: PromptWorkspace, skip: Annotated[Skip, Body(examples=[{"source": "key", "target": "chave"}])]
) -> None:
    """Keep a pair out of the queue for a week."""
    workspace.review.answer([Answer(skip.source, skip.target, "skip" if skip.skipped else "unskip")])


@router.get("/review", include_in_schema=False)
def page(
    request: Request, workspace: PromptWorkspace, source: str = "", target: str = "", audit: bool = False
) -> Response:
    """The named entry, or else the next in the queue."""
    asked = [Question(_entry(workspace, source, target), audit)] if source else workspace.review.queue(1)
    if not asked:
        return render(request, "review.html", case=None)
    return render(request, "review.html", case=workspace.review.case(asked[0].entry), audit=asked[0].audit)


def _entry(workspace: Workspace, source: str, target: str) -> Entry:
    workspace.settle()
    if found := workspace.review.entry(source, target):
        return found
    raise HTTPException(404, f"There is no entry “{source}” = “{target}”. Look up either term.")
