import time
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nebel.identity import SOURCE, TARGET, entry_id, term_id
from nebel.review.audit import precision
from nebel.store import database
from nebel.store.journal import Answer, Journal
from nebel.workspace import Workspace


def put(workspace, entries):
    """Write entries as the promoter does: source, target, kind, score, sightings."""
    rows = [
        (entry_id(source, target), term_id(source, SOURCE), term_id(target, TARGET), source, target, *rest)
        for source, target, *rest in entries
    ]
    with workspace.database.transaction() as connection:
        connection.executemany(
            "INSERT INTO entries (id, source_id, target_id, source, target, kind, score, sightings, promoted)"
            " VALUES (?, ?, ?, ?, ?, ?, ?7, ?8, ?7 > 0.8) ON CONFLICT DO UPDATE SET kind = excluded.kind,"
            " score = excluded.score, sightings = excluded.sightings, promoted = excluded.promoted",
            rows,
        )


def crowd(start, stop):
    return [
        (f"dog w{n}" if n % 3 == 0 else f"w{n}", f"p{n}", "word" if n % 3 else "phrase", n * 0.6180339 % 1, 2)
        for n in range(start, stop)
    ]


def asked(workspace, limit=100):
    return [(question.entry.source, question.entry.target) for question in workspace.review.queue(limit)]


def test_the_queue_asks_once_about_each_doubt_and_belief_but_no_name(workspace):
    sources = sorted(source for source, _ in asked(workspace))
    assert sources == ["book", "car", "cat", "dog", "dog", "garden", "heart"]
    assert all(question.audit == question.entry.believed for question in workspace.review.queue(100))


def test_judged_and_skipped_entries_leave_the_queue_and_can_return(workspace):
    workspace.judge([("car", "carro", False)])
    workspace.review.answer([Answer("Heart", "coração", "skip")])
    workspace.settle()
    assert not {("car", "carro"), ("heart", "coração")} & set(asked(workspace))
    workspace.judge([("car", "carro", None)])
    with workspace.database.transaction() as connection:
        connection.execute("UPDATE skips SET at = at - 8 * 86400")
    assert {("car", "carro"), ("heart", "coração")} <= set(asked(workspace))


def test_one_question_in_five_is_a_fair_sample_and_only_those_give_the_precision(workspace):
    put(workspace, crowd(0, 4000))
    audited = []
    for _ in range(400):
        (question,) = workspace.review.queue(1)
        pair = question.entry.source, question.entry.target
        workspace.judge([(*pair, question.audit and question.entry.confidence > 0.85)])
        if question.audit:
            workspace.review.mark_audited([pair])
            audited.append(pair)
    found = workspace.review.dashboard().precision
    assert found.judged == len(set(audited)) == 80
    assert found.low < 0.75 < found.high  # the share of the beliefs that score above 0.85
    workspace.judge([(*audited[0], None)])
    assert workspace.review.dashboard().precision.judged == 79


def test_answers_left_by_a_crash_go_in_once_and_in_order(workspace):
    journal = Journal(workspace.database)
    journal.add([Answer("car", "carro", "reject")])
    journal.add([Answer("car", "carro", "accept"), Answer("cat", "gato", "reject")])
    file = workspace.folder / "answers.db"
    unsettled = file.read_bytes()
    journal.settle()
    workspace.judge([("cat", "gato", True)])
    file.write_bytes(unsettled)  # as if it had crashed again, before it cleared the journal
    journal.settle()
    assert [workspace.review.entry(*pair).verdict for pair in [("car", "carro"), ("cat", "gato")]] == [
        True
    ] * 2


def test_the_interval_is_wilsons():
    found = precision([True] * 9 + [False], 0.8)
    assert (found.low, found.high, found.warning) == (
        pytest.approx(0.5958, abs=1e-4),
        pytest.approx(0.9821, abs=1e-4),
        None,
    )


@pytest.mark.parametrize(
    ("recent_wrong", "earlier_wrong", "warning"),
    [(3, 8, None), (10, 8, "fallen from 95% to 75%"), (14, 56, "below 80%")],
)
def test_a_fall_is_told_and_bad_luck_is_not(recent_wrong, earlier_wrong, warning):
    verdicts = [n >= recent_wrong for n in range(40)] + [n >= earlier_wrong for n in range(160)]
    told = precision(verdicts, 0.8).warning
    assert warning in told if warning else told is None


def test_a_case_has_rivals_and_measures(workspace):
    case = workspace.review.case(workspace.review.entry("dog", "cão"))
    assert [rival.target for rival in case.source_rivals] == ["cachorro"]
    weights = list(map(abs, case.measures.values()))
    assert len(weights) > 5 and weights == sorted(weights, reverse=True)


def test_the_dashboard_tells_what_is_new_since_the_last_verdict(workspace):
    workspace.judge([("book", "livro", True)])
    with workspace.database.transaction() as connection:
        connection.execute("UPDATE history SET at = at - 60")
        connection.execute("UPDATE growth SET at = at - 1e6 - 60")
        connection.execute("UPDATE growth SET at = at + 1e6")
        connection.execute(
            "INSERT INTO history VALUES (NULL, ?, ?, 'promoted', 0.9, '')",
            (entry_id("car", "carro"), time.time()),
        )
    put(workspace, [("car", "carro", "word", 0.9, 4)])
    board = workspace.review.dashboard()
    assert (board.news.net_beliefs, [entry.source for entry in board.news.promoted]) == (1, ["car"])
    assert (board.growth[0].beliefs, board.growth[-2].beliefs, board.growth[-1].beliefs) == (0, 5, 6)
    assert [source.name for source in board.sources] == ["inbox"]


def test_verdicts_and_counts_survive_forgetting(workspace):
    workspace.judge([("car", "carro", True)])
    workspace.forget("pets.tsv")
    assert workspace.dictionary.lookup("carro").headwords[0].translations[0].standing == "accepted"
    assert workspace.review.dashboard().status == workspace.status()
    assert workspace.status().beliefs == 1


def assert_counts_are_right(workspace):
    assert workspace.review.dashboard().status == workspace.status()
    phrases = workspace.database.rows(
        "SELECT id, sightings, source, target FROM entries WHERE believed AND kind = 'phrase'"
    )
    assert set(workspace.database.rows("SELECT * FROM phrase_words")) == {
        (side, word, sightings, entry)
        for entry, sightings, *terms in phrases
        for side, term in enumerate(terms)
        for word in term.lower().split()
        if " " in term
    }


CHANGES = st.tuples(
    st.sampled_from(["dog", 'Say "no" no', "a\\ b"]),
    st.sampled_from(["cão", "de nada"]),
    st.sampled_from([True, False, None, "gone"])
    | st.tuples(st.sampled_from(["word", "phrase", "name"]), st.sampled_from([0.1, 0.9]), st.integers(1, 2)),
)


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(CHANGES, max_size=12))
def test_running_counts_and_the_phrase_index_follow_any_changes(workspace, changes):
    for source, target, change in changes:
        if isinstance(change, tuple):
            put(workspace, [(source, target, *change)])
        elif change == "gone":
            workspace.database.rows(
                "DELETE FROM entries WHERE id = ? AND verdict IS NULL", [entry_id(source, target)]
            )
        else:
            workspace.judge([(source, target, change)])
    assert_counts_are_right(workspace)


def test_an_older_store_gets_its_counts_when_it_is_migrated(tmp_path):
    (tmp_path / "nebel.toml").write_text("seed = []")
    with patch.object(database, "MIGRATIONS", database.MIGRATIONS[:2]):
        old = Workspace(tmp_path)
    put(old, crowd(0, 50))
    old.judge([("w1", "p1", True)])
    assert_counts_are_right(Workspace(tmp_path))


def test_no_reader_works_harder_as_the_lexicon_grows(workspace):
    def steps():
        counted = []
        workspace.database.connection.set_progress_handler(lambda: counted.append(1), 10)
        for term in ("dog", "dgo", "dog dog"):
            workspace.dictionary.lookup(term)
        workspace.review.case(workspace.review.queue(5)[0].entry)
        workspace.review.dashboard()
        workspace.database.connection.set_progress_handler(None, 0)
        return len(counted)

    put(workspace, crowd(0, 3000))
    small = steps()
    put(workspace, crowd(3000, 30_000))
    assert steps() < 1.3 * small
