"""Translation in context."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from nebel.disambiguation.results import Translation
from nebel.errors import NebelError, UsageError
from nebel.web.pages import CurrentWorkspace, render

router = APIRouter(tags=["Word senses"])


class TranslationRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="One or more sentences.")
    language: str = Field(default="", description="The language of the text. Default: told from its words.")
    partial: str = Field(
        default="", description="One sentence's translation so far, with _ for what is missing."
    )


@router.get("/api/translate")
def translate(
    workspace: CurrentWorkspace, question: Annotated[TranslationRequest, Query()]
) -> list[Translation]:
    """For each word and phrase, its translations here with their probabilities, and what decided."""
    return workspace.senses.translate(
        question.text, language=question.language or None, partial=question.partial
    )


@router.post("/api/translate")
def translate_long(
    workspace: CurrentWorkspace,
    question: Annotated[TranslationRequest, Body(examples=[{"text": "She lost the key."}])],
) -> list[Translation]:
    """The same, for a text that is too long for an address."""
    return translate(workspace, question)


@router.get("/translate", include_in_schema=False)
def page(
    request: Request, workspace: CurrentWorkspace, text: str = "", language: str = "", partial: str = ""
) -> Response:
    question = TranslationRequest(text=text, language=language, partial=partial)
    found, problem, status = [], "", 200
    if text:
        try:
            found = translate(workspace, question)
        except NebelError as error:
            problem, status = str(error), 400 if isinstance(error, UsageError) else 500
    untrained = bool(found) and not workspace.senses.is_trained
    return render(
        request, "senses.html", status, question=question, found=found, problem=problem, untrained=untrained
    )
