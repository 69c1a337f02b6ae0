"""`nebel translate` and `nebel senses`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nebel.cli.options import AsJson, Languages, State, open_workspace
from nebel.cli.startup import quick_imports

if TYPE_CHECKING:
    from nebel.disambiguation.senses import Senses

app = typer.Typer()
senses = typer.Typer(no_args_is_help=True, help="Train, inspect and evaluate the word-sense models.")
app.add_typer(senses, name="senses")

_CHOICES_SHOWN = 3

From = Annotated[
    str | None,
    typer.Option(
        "--from", metavar="LANGUAGE", help="The language to translate from. Default: told from the words."
    ),
]
Bilingual = Annotated[bool, typer.Option("--bilingual", help="With the context of the translation as well.")]
OneWord = Annotated[str, typer.Argument(metavar="WORD", help="In either language and any inflection.")]


@contextmanager
def _senses(state: Path | None, languages: str | None) -> Iterator["Senses"]:
    workspace = open_workspace(state, languages)
    with quick_imports(workspace.settings):
        yield workspace.senses


@contextmanager
def _progress(description: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda share: bar.update(task, total=1, completed=share)


@app.command()
def translate(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="One or more sentences; - reads standard input.")
    ],
    state: State = None,
    languages: Languages = None,
    language: From = None,
    partial: Annotated[
        str,
        typer.Option(metavar="TEXT", help="The sentence's translation so far, with _ for what is missing."),
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Say which translation each word and phrase has in this text, and why."""
    workspace = open_workspace(state, languages)
    if text == "-":
        from nebel.disambiguation.texts import MAX_CHARACTERS
        from nebel.formats.decoding import decode

        text = decode(sys.stdin.buffer.read(4 * MAX_CHARACTERS + 8), workspace.languages)
    with quick_imports(workspace.settings):
        translations = workspace.senses.translate(text, language=language, partial=partial)
    if not workspace.senses.is_trained:
        print("To choose senses by their context, run `nebel senses train`.", file=sys.stderr)
    if as_json:
        print(json.dumps(translations, default=vars))
        return
    width = max((len(each.word) for each in translations), default=0)
    for each in translations:
        choices = [
            f"{choice.translation} {choice.probability:.0%}" for choice in each.choices[:_CHOICES_SHOWN]
        ]
        print(f"{each.word:<{width}}  {', '.join(choices) or '?'}\n{'':<{width}}    {each.reason}")


@senses.command()
def train(
    state: State = None,
    languages: Languages = None,
    thorough: Annotated[
        bool, typer.Option(" /--quick", help="Leave a word alone until a tenth of its examples are new.")
    ] = True,
) -> None:
    """Train the ambiguous words whose senses or examples have changed."""
    with _senses(state, languages) as models, _progress("Training") as progress:
        report = models.train(thorough=thorough, progress=progress)
    print(
        f"Words trained: {report.trained:,}, on {report.examples:,} examples; {report.models:,} have a model."
    )


@senses.command()
def rules(
    word: OneWord,
    state: State = None,
    languages: Languages = None,
    language: From = None,
    bilingual: Bilingual = False,
) -> None:
    """Print a word's rules in order, with the examples that each covers and its precision on them."""
    with _senses(state, languages) as models:
        found = models.rules(word, language=language, bilingual=bilingual)
    print("coverage  precision  rule")
    for rule in found:
        print(f"{rule.covered:>8}  {rule.precision:>9.2f}  {rule}")


@senses.command()
def evaluate(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Default: all frequent words.")
    ] = None,
    state: State = None,
    languages: Languages = None,
    language: From = None,
    bilingual: Bilingual = False,
    as_json: AsJson = False,
) -> None:
    """Compare six learners by cross-validation, split by document."""
    from statistics import fmean

    with _senses(state, languages) as models, _progress("Evaluating") as progress:
        results = models.evaluate(words or (), language=language, bilingual=bilingual, progress=progress)
    if as_json:
        print(json.dumps({"words": results}, default=vars))
        return
    systems = list(next(iter(results.values())).systems)
    print("Accuracy (distance-weighted error)")
    print(f"{'word':<16}{'examples':>9}{'senses':>7}", *(f"{system:>14}" for system in systems))

    def cells(*lemmas: str) -> Iterator[str]:
        for system in systems:
            scores = [results[lemma].systems[system] for lemma in lemmas]
            yield f"{fmean(s.accuracy for s in scores):>7.3f} ({fmean(s.weighted_error for s in scores):.2f})"

    for lemma, result in results.items():
        print(f"{lemma:<16}{result.examples:>9}{result.senses:>7}", *cells(lemma))
    print(f"{'mean':<32}", *cells(*results))


@senses.command()
def cluster(
    word: OneWord,
    state: State = None,
    languages: Languages = None,
    language: From = None,
    clusters: Annotated[
        int | None, typer.Option(metavar="N", help="Default: as many as separate best.")
    ] = None,
) -> None:
    """Group a word's contexts without labels, to show a sense that the lexicon lacks."""
    with _senses(state, languages) as models:
        found = models.cluster(word, language=language, count=clusters)
    for number, group in enumerate(found, 1):
        counts = [
            *(f"{sense} {count}" for sense, count in group.senses.items()),
            f"unlabelled {group.unlabelled}",
        ]
        print(f"Cluster {number}: {group.size} contexts; {', '.join(counts)}")
        print(f"  cues: {'; '.join(group.cues) or '-'}")
        if group.suggestions:
            print(f"  typical of the unlabelled: {', '.join(group.suggestions)}")
        for sentence, translation in group.examples:
            print(f"    {sentence}  =  {translation}")


@senses.command()
def rerank(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="The sentences that were translated, one a line.")
    ],
    nbest: Annotated[Path, typer.Argument(metavar="NBEST", help="Their n-best list, in Moses's format.")],
    state: State = None,
    languages: Languages = None,
    language: From = None,
    references: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Tune the weight for BLEU on these translations.")
    ] = None,
    weight: Annotated[float | None, typer.Option(help="The feature's weight, as tuned before.")] = None,
    best: Annotated[
        bool, typer.Option("--best", help="Print only each sentence's best translation.")
    ] = False,
) -> None:
    """Add the sense feature to an n-best list, and print the list ranked again."""
    with _senses(state, languages) as models:
        result = models.rerank(source, nbest, references=references, weight=weight, language=language)
    for hypotheses in result.lists:
        if best:
            print(hypotheses[0].text if hypotheses else "")
        else:
            sys.stdout.writelines(f"{each.line(result.weight)}\n" for each in hypotheses)
    if references:
        print(
            f"Weight {result.weight:g}: BLEU {result.bleu_before:.2f} -> {result.bleu_after:.2f}.",
            file=sys.stderr,
        )


@senses.command()
def senseval(
    training: Annotated[
        Path, typer.Argument(metavar="TRAIN", help="A lexical sample with answers; may be .gz.")
    ],
    test: Annotated[Path, typer.Argument(metavar="TEST", help="The instances to answer.")],
    state: State = None,
    languages: Languages = None,
    language: Annotated[str, typer.Option(help="The language of the files.")] = "en",
) -> None:
    """Learn from a Senseval file, and print an answer key for another: item, instance, sense.

    Only the workspace's settings are used, if there is a workspace.
    """
    from nebel.disambiguation.senseval import answer_key
    from nebel.settings import load_settings
    from nebel.workspace import workspace_folder

    settings = load_settings(workspace_folder(state))
    with quick_imports(settings):
        key = answer_key(training, test, language, settings)
    for line in key:
        print(*line)
