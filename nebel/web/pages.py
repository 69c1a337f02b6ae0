"""What every section shares: the workspace, and the rendering of templates."""

from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from nebel.web.wording import FILTERS
from nebel.workspace import Workspace

_TEMPLATES = Environment(
    loader=PackageLoader("nebel.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= FILTERS


class Section(NamedTuple):
    router: APIRouter
    label: str = ""  # of its link in the navigation bar, if it has one
    path: str = ""


async def _workspace(request: Request) -> Workspace:
    state = request.app.state
    if (languages := state.workspace.languages) != state.languages:  # the first documents chose another pair
        state.workspace, state.languages = Workspace(state.workspace.folder), languages
    return state.workspace


# For what must not wait for the learner. The latest verdicts may still be in the journal.
PromptWorkspace = Annotated[Workspace, Depends(_workspace)]


def _settled(workspace: PromptWorkspace) -> Workspace:
    workspace.settle()
    return workspace


CurrentWorkspace = Annotated[Workspace, Depends(_settled)]


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    """Templates extend `base.html`, and are also given `languages`, `navigation` and `path`."""
    state = request.app.state
    shared = {"languages": state.languages, "navigation": state.navigation, "path": request.url.path}
    return HTMLResponse(_TEMPLATES.get_template(template).render(shared | values), status)
