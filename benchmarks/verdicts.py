"""What 300 verdicts on the review queue do for the other words.

    python -m benchmarks.verdicts EPISODES REFERENCE.tsv LABELS.tsv [--no-seed]

In a throwaway workspace, a pair in the reference is accepted, and any other takes its verdict from LABELS
(source, target, then accept or reject). The promoter is retrained, and the lexicon is scored before and after
without the source words that were judged. Pairs that have no label are printed, to be added to LABELS.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.score import lemma, rows, score_lexicon
from nebel.lexicon import Entry
from nebel.reports import CycleReport
from nebel.workspace import Workspace

Pair = tuple[str, str]


def lemmas(source: str, target: str) -> Pair:
    return lemma(source, "en"), lemma(target, "pt")


def rescored(workspace: Workspace) -> list[Entry]:
    with workspace.learner() as learner:
        learner.catch_up(CycleReport())
    return workspace.beliefs(candidates=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("episodes", "reference", "labels"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--verdicts", type=int, default=300)
    parser.add_argument("--no-seed", action="store_true")
    parser.add_argument("--pass-over", action="store_true", help="go on without the pairs that have no label")
    asked = parser.parse_args()
    reference = {lemmas(source, target) for source, target, _ in rows(asked.reference)}
    labels = {(source, target): verdict == "accept" for source, target, verdict in rows(asked.labels)}

    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "nebel.toml").write_text("seed = []\n" if asked.no_seed else "")
        workspace = Workspace(scratch)
        workspace.learn(asked.episodes)
        before = rescored(workspace)
        pairs = [(one.entry.source, one.entry.target) for one in workspace.review.queue(asked.verdicts)]
        verdicts = {pair: lemmas(*pair) in reference or labels.get(pair) for pair in pairs}
        unlabelled = [pair for pair, accepted in verdicts.items() if accepted is None]
        sys.stderr.writelines(f"{source}\t{target}\n" for source, target in unlabelled)
        if unlabelled and not asked.pass_over:
            sys.exit(f"Add these {len(unlabelled)} pairs to {asked.labels}, each with accept or reject.")
        given = workspace.judge((*pair, accepted) for pair, accepted in verdicts.items())
        judged = {lemma(source, "en") for source, _ in pairs}
        figures: dict[str, object] = {"verdicts": given, "accepted": sum(map(bool, verdicts.values()))}
        for name, entries in (("before", before), ("after", rescored(workspace))):
            others = (entry for entry in entries if lemma(entry.source, "en") not in judged)
            path = Path(scratch, "lexicon.tsv")
            path.write_text("".join(f"{e.source}\t{e.target}\t{e.confidence}\n" for e in others), "utf-8")
            score = score_lexicon(path, asked.episodes, asked.reference)
            figures[name] = {"found_at_90": score["confirmed_at_90"], "p_at_1": score["p_at_1"]}
        workspace.database.close()
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
