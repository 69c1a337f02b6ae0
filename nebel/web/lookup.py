"""Look-up."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from nebel.review.dictionary import Lookup
from nebel.web.pages import CurrentWorkspace, render

router = APIRouter(tags=["Look-up"])


@router.get("/api/lookup")
def look_up(
    workspace: CurrentWorkspace,
    term: Annotated[str, Query(description="A word or phrase, in either language and any inflection.")],
) -> Lookup:
    """Translations with their shares, examples and history, and the phrases that contain the term."""
    return workspace.dictionary.lookup(term)


@router.get("/", include_in_schema=False)
def page(request: Request, workspace: CurrentWorkspace, term: str = "") -> Response:
    if term.strip():
        return render(request, "lookup.html", found=workspace.dictionary.lookup(term))
    return render(request, "home.html", board=workspace.review.dashboard())
