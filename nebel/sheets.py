"""Review in a spreadsheet: the queue goes out as a table, and comes back with verdicts."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nebel.errors import NebelError, UsageError
from nebel.evidence import EXAMPLES_KEPT
from nebel.export.contents import printable
from nebel.export.files import replacing
from nebel.export.mangling import TRUTH_WORDS, restored, without_automatic_capital
from nebel.export.spreadsheets import decimal, guarded, write_table
from nebel.formats.tables import WORKBOOKS, Row, read_table
from nebel.identity import SOURCE, TARGET, entry_id, tidy_term
from nebel.review.desk import Question
from nebel.store.sentences import examples_of
from nebel.store.spellings import terms_of
from nebel.text.folding import fold
from nebel.text.languages import language_name
from nebel.workspace import Workspace

_HEADER = (
    "source",
    "target",
    "verdict",
    "correction",
    "confidence",
    "example",
    "translated as",
    "audit",
    "key",
)
_KEY = re.compile(r"k[0-7][0-9a-f]{15}", re.IGNORECASE)  # the letter keeps it from being read as a number
_PROBLEMS_SHOWN = 10

_SPELLINGS = {
    "accept": "a accepted approve approved y yes ok right good correct 1 ✓ ✔ si aceptar oui ja"
    " s sim aceitar aceito aceita aceite aprovar aprovado aprovada certo certa correto correta",
    "reject": "r rejected n no wrong bad incorrect 0 ✗ ✘ rechazar non nein nao rejeitar rejeito rejeita"
    " rejeitado rejeitada recusar recusado reprovado errado errada incorreto incorreta corrigir",
    "undo": "desfazer",
    "skip": "skipped ? pular",
}
_MEANINGS = {
    "": "skip",
    **{word: meaning for meaning, words in _SPELLINGS.items() for word in (meaning, *words.split())},
    **{false: "reject" for false, _ in TRUTH_WORDS.values()},
    **{true: "accept" for _, true in TRUTH_WORDS.values()},
}
_ACCEPTED = {"accept": True, "reject": False, "undo": None}


class _Verdict(NamedTuple):
    source: str
    target: str
    accepted: bool | None
    line: int
    audit: bool = False


class _BadRowError(Exception):
    pass


@dataclass(frozen=True)
class SheetReport:
    accepted: int
    rejected: int
    undone: int
    changed: int
    audits: int
    new: int  # pairs that the lexicon did not have
    skipped: int  # rows without a verdict

    def __str__(self) -> str:
        return (
            f"Verdicts: {self.accepted:,} accepted, {self.rejected:,} rejected, {self.undone:,} undone;"
            f" {self.changed:,} changed. New pairs: {self.new:,}. Audits: {self.audits:,}."
            f" Rows without a verdict: {self.skipped:,}."
        )


def write_queue(
    workspace: Workspace, path: Path, limit: int, *, semicolons: bool = False, copyrighted: bool = False
) -> int:
    """Write the next questions as CSV, or as TSV if the suffix says so. Returns how many there were."""
    if path.suffix.lower() in WORKBOOKS:
        raise UsageError(f"{path}: workbooks are not written. Name it .csv, which any spreadsheet opens.")
    separator = "\t" if path.suffix.lower() == ".tsv" else ";" if semicolons else ","

    def row(question: Question) -> list[str]:
        entry = question.entry
        examples = examples_of(workspace.database, entry.id, EXAMPLES_KEPT)
        quoted = next(((e.source, e.target) for e in examples if copyrighted or not e.copyrighted), ("", ""))
        return [
            *map(guarded, (entry.source, entry.target, "", "")),
            decimal(f"{entry.confidence:.2f}", separator),
            *map(guarded, quoted),
            "yes" if question.audit else "",
            f"k{entry.id:016x}",
        ]

    questions = workspace.review.queue(limit)
    with replacing([path]) as (file,):
        write_table(file, separator, _HEADER, map(row, questions))
    return len(questions)


def take_verdicts(workspace: Workspace, path: Path) -> SheetReport:
    """Save every verdict in the sheet or, if any row is unclear, none."""
    optional = ["key", "audit", "correction", "correcao"]
    rows = read_table(path, ["source", "target", "verdict"], optional, workspace.languages)
    if not rows:
        raise NebelError(f"{path} has no rows. Check that the sheet was saved.")
    verdicts: dict[int, _Verdict] = {}
    problems, skipped = [], 0
    for row in rows:
        try:
            given = _verdicts_in(row, workspace)
            skipped += not given
            for verdict in given:
                _add(verdict, verdicts)
        except _BadRowError as problem:
            problems.append(f"{path}, line {row.line}: {problem}.")
    if problems:
        rest = [f"And {len(problems) - _PROBLEMS_SHOWN:,} more."] if problems[_PROBLEMS_SHOWN:] else []
        raise NebelError("\n".join([*problems[:_PROBLEMS_SHOWN], *rest, "No verdict was saved."]))
    new = [verdict for entry, verdict in verdicts.items() if not terms_of(workspace.database, entry)]
    turned = sum(terms_of(workspace.database, entry_id(v.target, v.source)) is not None for v in new)
    if turned > len(verdicts) - len(new):
        first, second = map(language_name, workspace.languages)
        raise NebelError(
            f"{path}: its source column seems to hold {second}. Head the two columns {second} and {first},"
            " or swap them. No verdict was saved."
        )
    audits = [(verdict.source, verdict.target) for verdict in verdicts.values() if verdict.audit]
    with workspace.database.transaction():
        changed = workspace.judge((v.source, v.target, v.accepted) for v in verdicts.values())
        workspace.review.mark_audited(audits)
    answers = Counter(verdict.accepted for verdict in verdicts.values())
    return SheetReport(answers[True], answers[False], answers[None], changed, len(audits), len(new), skipped)


def _add(verdict: _Verdict, verdicts: dict[int, _Verdict]) -> None:
    if any(printable(term) != term for term in (verdict.source, verdict.target)):
        raise _BadRowError(f"{verdict.source!r} = {verdict.target!r} has a control character; type it again")
    entry = entry_id(verdict.source, verdict.target)
    earlier = verdicts.setdefault(entry, verdict)
    if earlier.accepted != verdict.accepted:
        raise _BadRowError(
            f"{verdict.source!r} = {verdict.target!r} has another verdict on line {earlier.line}; keep one"
        )
    if verdict.audit:
        verdicts[entry] = verdict


def _meaning(cell: str) -> str | None:
    return _MEANINGS.get(fold(cell).rstrip(".!\ufe0f"))


def _verdicts_in(row: Row, workspace: Workspace) -> list[_Verdict]:
    """The row's own verdict, then the acceptance of each correction."""
    cells = {column: tidy_term(cell) for column, cell in row.cells.items()}
    corrections = [
        text for part in (cells["correction"] or cells["correcao"]).split(";") if (text := part.strip())
    ]
    if not (meaning := _meaning(cells["verdict"])):
        raise _BadRowError(
            f"{cells['verdict']!r} is not a verdict; write accept or reject, or leave it blank"
        )
    if corrections and fold(cells["verdict"]) in ("", "correct"):
        meaning = "reject"
    if meaning == "skip":
        return []
    if not (cells["source"] and cells["target"]):
        raise _BadRowError("a verdict needs both a source and a target")
    key, audit = cells["key"], _meaning(cells["audit"])
    if not audit or (key and not _KEY.fullmatch(key)):
        raise _BadRowError(
            f"{key or cells['audit']!r} stands where `nebel queue` writes its key or audit mark;"
            " name each column in a header row, and leave those two as they were"
        )
    database, languages = workspace.database, workspace.languages
    asked = terms_of(database, int(key[1:], 16)) if key else None
    typed, target = (
        restored(cells[column], asked and asked[side], languages[side])
        for side, column in enumerate(("source", "target"))
    )
    source = without_automatic_capital(database, typed, SOURCE, doubt=False)
    target = without_automatic_capital(database, target, TARGET, doubt=source != typed)
    # A row whose terms were edited no longer answers the question that was drawn.
    is_drawn = not key or int(key[1:], 16) == entry_id(source, target)
    is_audit = audit == "accept" and is_drawn and meaning != "undo"
    verdicts = [_Verdict(source, target, _ACCEPTED[meaning], row.line, is_audit)]
    for correction in corrections:
        better = restored(correction, None, languages.target)
        better = without_automatic_capital(database, better, TARGET, doubt=target[0].islower())
        if better.lower() == target.lower() and meaning != "accept":
            raise _BadRowError("the correction is the same as the target; clear it and write accept")
        verdicts.append(_Verdict(source, better, True, row.line))
    return verdicts
