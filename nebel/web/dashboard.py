"""The dashboard."""

from fastapi import APIRouter, Request, Response

from nebel.review.dashboard import TROUBLED, Dashboard
from nebel.web.pages import CurrentWorkspace, render

router = APIRouter(tags=["Dashboard"])


@router.get("/api/dashboard")
def dashboard(workspace: CurrentWorkspace) -> Dashboard:
    """Counts, beliefs over time, audited precision, news, the sources' health and documents set aside."""
    return workspace.review.dashboard()


@router.get("/dashboard", include_in_schema=False)
def page(request: Request, workspace: CurrentWorkspace) -> Response:
    return render(request, "dashboard.html", board=workspace.review.dashboard(), troubled=TROUBLED)
