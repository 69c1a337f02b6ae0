"""`nebel lookup` and `nebel review`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from nebel.cli.options import AsJson, Languages, State, open_workspace
from nebel.text.folding import printable

if TYPE_CHECKING:
    from nebel.review.dictionary import Equivalent, Lookup

app = typer.Typer()

_STANDINGS = {"accepted": "accepted", "believed": "", "candidate": "not yet believed"}
_WITH_EXAMPLES = 4  # translations of each headword


@app.command()
def lookup(
    words: Annotated[list[str], typer.Argument(metavar="TERM", help="A word or phrase, in either language.")],
    state: State = None,
    languages: Languages = None,
    as_json: AsJson = False,
) -> None:
    """Show a term's translations, with examples. Any inflection will do, and accents may be left out."""
    workspace = open_workspace(state, languages)
    found = workspace.dictionary.lookup(" ".join(words))
    if as_json:
        print(json.dumps(asdict(found)))
    elif found.headwords or found.phrases:
        print(
            "\n".join(
                printable(line, limit=None) for line in _lines(found, workspace.languages.target)
            ).strip()
        )
    else:
        print(printable(f"Nothing is known yet of “{found.query}”."), file=sys.stderr)


@app.command()
def review(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: 8765. 0 takes a free one.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Default: 127.0.0.1. Others need a token.")
    ] = None,
    state: State = None,
    languages: Languages = None,
) -> None:
    """Serve the review page and the JSON API, without crawling."""
    from nebel.web.server import serve

    serve(open_workspace(state, languages), host, port)


def _lines(found: "Lookup", target_language: str) -> Iterator[str]:
    for headword in found.headwords:
        yield f"{headword.term} ({headword.language}{', the nearest spelling' * (headword.match == 'typo')})"
        width = max((len(one.translation) for one in headword.translations), default=0)
        for rank, one in enumerate(headword.translations):
            yield f"  {one.translation:<{width}}  {_figures(one)}"
            for example in one.examples[: rank < _WITH_EXAMPLES]:
                sentences = example.source, example.target
                for sentence in reversed(sentences) if headword.language == target_language else sentences:
                    yield f"      {sentence}"
        if headword.rejected:
            yield f"  Rejected pairs, not shown: {len(headword.rejected)}"
        yield ""
    if found.phrases:
        yield "Phrases"
        yield from (f"  {phrase.phrase} = {phrase.translation}" for phrase in found.phrases)


def _figures(one: "Equivalent") -> str:
    if one.confidence is None:
        return "from the seed, not seen here"
    notes = [f"{one.share:4.0%}", f"confidence {one.confidence:.2f}", f"seen {one.sightings:,}×"]
    return "  ".join(filter(None, [*notes, "name" * (one.kind == "name"), _STANDINGS[one.standing]]))
