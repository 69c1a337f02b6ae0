"""Whatever is learnt, re-read, pruned and forgotten, the counts equal the evidence."""

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nebel.evidence import RECORD, Count
from nebel.learn import absorption
from nebel.learn.ledger import totals_of
from nebel.store import sentences
from nebel.store.counts import Counts
from nebel.store.documents import Documents
from tests.learning_support import believed, bitext, dump, new_workspace, sentence_pairs, write_episodes

PAIRS = sentence_pairs(120)


def assert_balanced(workspace):
    documents, counts = Documents(workspace.database), Counts(workspace.database)
    terms, candidates, pairs = totals_of([(stored, documents.evidence(stored.id)) for stored in documents])
    stored = dump(workspace, "terms", "candidates", "contenders")
    assert stored["terms"] == list(zip(terms["id"].tolist(), terms["counts"][:, 0].tolist(), strict=True))
    assert [row[0] for row in stored["candidates"]] == candidates["id"].tolist()
    records = counts.records(candidates["id"])
    assert np.array_equal(records["counts"], candidates["counts"])
    contending = candidates[records["counts"][:, Count.SIGHTINGS] > records["is_phrase"]]
    assert [(row[0], row[3]) for row in stored["contenders"]] == [
        (row["id"], row["counts"][Count.WEIGHT]) for row in contending
    ]
    assert (workspace.status().sentence_pairs, workspace.status().candidates) == (pairs, len(candidates))


steps = st.one_of(
    st.tuples(st.just("learn"), st.integers(0, 100), st.integers(5, 60), st.booleans()),
    st.tuples(st.just("forget"), st.integers(0, 5)),
    st.tuples(st.just("idle")),
)


@settings(max_examples=12, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(steps, min_size=3, max_size=6))
def test_counts_equal_the_evidence(tmp_path_factory, plan):
    workspace = new_workspace(tmp_path_factory.mktemp("ledger") / "state")
    with workspace.learner() as learner:
        for number, (action, *details) in enumerate(plan):
            if action == "learn":
                start, size, one_work = details
                learner.count([bitext(str(number), PAIRS[start : start + size], one_work)])
            elif action == "forget":
                learner.forget([str(details[0])])
            else:
                learner.idle()
            assert_balanced(workspace)


def test_pruning_keeps_beliefs_verdicts_and_forgetting(tmp_path, monkeypatch):
    episodes, results = write_episodes(tmp_path / "episodes"), []
    for name, threshold in (("whole", 10**9), ("pruned", 0)):
        monkeypatch.setattr(absorption, "PRUNE_FROM", threshold)
        workspace = new_workspace(tmp_path / name)
        workspace.learn(episodes)
        workspace.judge([("a rare phrase", "uma frase rara", True)])
        workspace.database.rows("UPDATE documents SET reread_from = 0")
        with workspace.learner() as learner:
            assert learner.idle().reread
        results.append((workspace.status().candidates, believed(workspace)))
    assert results[1][0] < 0.8 * results[0][0]
    assert results[1][1] == results[0][1]
    assert_balanced(workspace)
    workspace.forget(episodes)
    assert not any(dump(workspace, "terms", "candidates").values())
    assert believed(workspace) == {("a rare phrase", "uma frase rara")}


def test_look_up_reads_examples_where_the_learner_writes_them():
    layout, start = RECORD.fields["examples"]
    assert (start, layout.base.itemsize) == (sentences._EXAMPLES_START, sentences._EXAMPLE.size)
