"""Exports, as downloads."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict

from nebel.export.formats import FORMATS, format_named
from nebel.selection import Selection
from nebel.web.pages import CurrentWorkspace, render

router = APIRouter(tags=["Export"])

_CHUNK_BYTES = 2**18


class _Filters(Selection):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a model that is built late


@router.get(
    "/api/export/{format}",
    response_class=StreamingResponse,
    description=f"Download the lexicon or the sentences as one of: {', '.join(FORMATS)}."
    " The header Nebel-Report says how much was written, and what was left out.",
)
def download(workspace: CurrentWorkspace, format: str, selection: Annotated[_Filters, Query()]) -> Response:
    name = workspace.exporter.file_name(format, selection)
    # The file is finished first, so that a failure is told as one and a slow reader holds no snapshot open.
    with ExitStack() as cleanup:
        path = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="nebel-")), name)
        report = replace(workspace.exporter.write(path, selection, format), paths=[Path(name)])
        headers = {
            "Content-Disposition": f'attachment; filename="{name}"',
            "Content-Length": str(path.stat().st_size),
            "Nebel-Report": str(report).encode("ascii", "replace").decode(),
        }
        return StreamingResponse(
            _chunks(path, cleanup.pop_all()), 200, headers, format_named(format).media_type
        )


def _chunks(path: Path, cleanup: ExitStack) -> Iterator[bytes]:
    with cleanup, path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


@router.get("/export", include_in_schema=False)
def page(request: Request) -> Response:
    return render(request, "export.html", formats=FORMATS.values())
