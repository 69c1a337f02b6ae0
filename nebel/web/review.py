"""The review queue, and verdicts."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from nebel.lexicon import Entry
from nebel.review.desk import Case, Question
from nebel.review.dictionary import MAX_TERM_LENGTH
from nebel.web.pages import CurrentWorkspace, render
from nebel.workspace import Workspace

MAX_VERDICTS = 10_000  # in one request

router = APIRouter(tags=["Review"])

Decision = Literal["accept", "reject", "undo"]
_DECISIONS: dict[bool | None, Decision] = {True: "accept", False: "reject", None: "undo"}
_ACCEPTED = {decision: accepted for accepted, decision in _DECISIONS.items()}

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
    changed: int
    undo: list[Verdict]  # sending these restores what was there before


@router.get("/api/queue")
def queue(workspace: CurrentWorkspace, limit: Annotated[int, Query(ge=1, le=1000)] = 10) -> list[Question]:
    """The entries to judge next: those the promoter is least sure of, and one in five for the audit."""
    return workspace.review.queue(limit)


@router.get("/api/entry")
def entry(workspace: CurrentWorkspace, source: str, target: str) -> Case:
    """An entry's examples, rivals and history, and what each measure added to its log-odds."""
    return workspace.review.case(_entry(workspace, source, target))


@router.post("/api/verdicts")
def give_verdicts(
    workspace: CurrentWorkspace,
    verdicts: Annotated[
        list[Verdict],
        Body(max_length=MAX_VERDICTS, examples=[[{"source": "key", "target": "chave", "verdict": "accept"}]]),
    ],
) -> Saved:
    """Save verdicts, all or none. Accepting a pair that Nebel has not seen adds it."""
    undo = []
    with workspace.database.transaction():
        for one in verdicts:
            known = workspace.review.entry(one.source, one.target)
            before = _DECISIONS[known.verdict if known else None]
            undo.append(Verdict(source=one.source, target=one.target, verdict=before))
        changed = workspace.judge((one.source, one.target, _ACCEPTED[one.verdict]) for one in verdicts)
        workspace.review.mark_audited((one.source, one.target) for one in verdicts if one.audit)
    return Saved(changed, undo)


@router.post("/api/skips", status_code=204)
def skip(
    workspace: CurrentWorkspace, skip: Annotated[Skip, Body(examples=[{"source": "key", "target": "chave"}])]
) -> None:
    """Keep a pair out of the queue for a week."""
    workspace.review.skip(skip.source, skip.target, skipped=skip.skipped)


@router.get("/review", include_in_schema=False)
def page(
    request: Request, workspace: CurrentWorkspace, source: str = "", target: str = "", audit: bool = False
) -> Response:
    """The named entry, or else the next in the queue."""
    asked = [Question(_entry(workspace, source, target), audit)] if source else workspace.review.queue(1)
    if not asked:
        return render(request, "review.html", case=None)
    return render(request, "review.html", case=workspace.review.case(asked[0].entry), audit=asked[0].audit)


def _entry(workspace: Workspace, source: str, target: str) -> Entry:
    if found := workspace.review.entry(source, target):
        return found
    raise HTTPException(404, f"There is no entry “{source}” = “{target}”. Look up either term.")
