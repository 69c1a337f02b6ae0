"""The web application: its sections, and how failures are told."""

from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from nebel.errors import NebelError, UsageError
from nebel.web import analysis, dashboard, export, lookup, monitoring, reference, review, senses
from nebel.web.guard import Guard
from nebel.web.pages import Section, render
from nebel.workspace import Workspace

# In the order of the navigation bar. A section's template and stylesheet are its own.
SECTIONS = [
    Section(lookup.router, "Look up", "/"),
    Section(senses.router, "In context", "/translate"),
    Section(review.router, "Review", "/review"),
    Section(dashboard.router, "Dashboard", "/dashboard"),
    Section(analysis.router, "Analyse", "/analyze"),
    Section(export.router, "Export", "/export"),
    Section(reference.router, "API", "/docs"),
    Section(monitoring.router),
]


def create_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    """Without a token, only requests addressed to this machine's loopback are answered."""
    app = FastAPI(
        title="Nebel",
        summary="Look words up, review beliefs, watch the learner and export the lexicon.",
        version="1",
        docs_url=None,  # FastAPI's own pages load scripts from a CDN
        redoc_url=None,
        exception_handlers=dict.fromkeys((NebelError, HTTPException, RequestValidationError), _failure),
    )
    app.state.workspace, app.state.languages = workspace, workspace.languages
    app.state.navigation = [section for section in SECTIONS if section.label]
    for section in SECTIONS:
        app.include_router(section.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(Guard, token=token)
    return app


async def _failure(request: Request, error: Exception) -> Response:
    status, message, headers = 400 if isinstance(error, UsageError) else 500, str(error), None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}." for one in error.errors()[:5])
        status, message = 422, " ".join(problems)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status, headers)
    return render(request, "failure.html", status, title=HTTPStatus(status).phrase, message=message)
