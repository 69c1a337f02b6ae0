"""For supervisors and Prometheus."""

from collections.abc import Iterator, Mapping

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from nebel.review.dashboard import TROUBLED, Dashboard
from nebel.web.pages import PromptWorkspace

router = APIRouter(tags=["Monitoring"])

_COUNTS = {
    "documents": "Documents learnt.",
    "sentence_pairs": "Sentence pairs stored.",
    "candidates": "Pairs of terms counted.",
    "beliefs": "Words and phrases believed.",
    "phrases": "Phrases believed.",
    "names": "Names believed.",
    "verdicts": "Entries that a person has judged.",
    "set_aside": "Documents set aside.",
}
_AUDIT = {
    "audit_verdicts": ("judged", "Audit verdicts behind the precision."),
    "audit_precision": ("estimate", "Their accepted share."),
    "audit_precision_low": ("low", "The lower end of its 95% interval."),
    "audit_precision_high": ("high", "The upper end of its 95% interval."),
}
_SOURCES = {
    "source_documents": ("documents", "Documents learnt from the source."),
    "source_set_aside": ("set_aside", "Its documents set aside."),
    "source_spooled": ("spooled", "Its documents fetched and not yet learnt."),
    "source_last_success_timestamp_seconds": ("last_success", "When it last worked."),
}
_LABEL_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})


@router.get("/healthz")
def health(workspace: PromptWorkspace) -> dict[str, str]:
    """Answers if the store can be read. It needs no token."""
    workspace.database.fact("languages")
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(workspace: PromptWorkspace) -> PlainTextResponse:
    """The dashboard's figures, as gauges in Prometheus's text format."""
    text = "".join(_gauges(workspace.review.dashboard()))
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")


def _gauges(board: Dashboard) -> Iterator[str]:
    for name, meaning in _COUNTS.items():
        yield _gauge(name, meaning, {"": getattr(board.status, name)})
    if board.precision:
        for name, (field, meaning) in _AUDIT.items():
            yield _gauge(name, meaning, {"": getattr(board.precision, field)})
        yield _gauge("audit_warning", "1 if precision is low or fell.", {"": bool(board.precision.warning)})
    sources = {f'{{source="{one.name.translate(_LABEL_ESCAPES)}"}}': one for one in board.sources}
    troubled = {labels: one.state in TROUBLED for labels, one in sources.items()}
    yield _gauge("source_troubled", "1 if the source is failing, offline or unhealthy.", troubled)
    for name, (field, meaning) in _SOURCES.items():
        yield _gauge(name, meaning, {labels: getattr(one, field) for labels, one in sources.items()})


def _gauge(name: str, meaning: str, samples: Mapping[str, float | None]) -> str:
    lines = [f"# HELP nebel_{name} {meaning}", f"# TYPE nebel_{name} gauge"]
    lines += (f"nebel_{name}{labels} {value + 0}" for labels, value in samples.items() if value is not None)
    return "\n".join(lines) + "\n"
