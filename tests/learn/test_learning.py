"""The learning cycle, through the workspace."""

import pytest

from nebel.documents import Document, FilePair, TextFile, Unreadable
from nebel.errors import NebelError, UsageError, WorkspaceBusyError
from nebel.identity import entry_id
from nebel.learn import forgetting, intake, scoring, stages
from nebel.store.documents import Documents
from nebel.store.entries import explanation_of
from nebel.store.sentences import examples_of
from nebel.workspace import Workspace
from tests.learning_support import (
    NOUNS,
    believed,
    bitext,
    dump,
    learn,
    new_workspace,
    sentence_pairs,
    write_episodes,
)

TRUE_PAIRS = {noun[:2] for noun in NOUNS}
LEXICON = ("terms", "candidates", "contenders", "entries", "history")


@pytest.fixture
def workspace(tmp_path):
    return new_workspace(tmp_path / "state")


def test_subtitles_become_beliefs_with_reasons_and_examples(workspace, tmp_path):
    report = workspace.learn(write_episodes(tmp_path / "episodes"))
    assert {outcome.status for outcome in report.outcomes} == {"learnt"}
    assert report.promoted - report.demoted == workspace.status().beliefs > 150
    assert {("cake", "bolo"), ("not", "não"), ("give up", "desistir"), ("of course", "claro")} <= believed(
        workspace
    )

    cake = next(entry for entry in workspace.beliefs() if entry.id == entry_id("cake", "bolo"))
    assert cake.varieties == ("pt-BR",)
    assert cake.first_seen
    example = examples_of(workspace.database, cake.id, 1)[0]
    assert example.source[slice(*example.source_span)].lower().startswith("cake")
    assert example.target[slice(*example.target_span)].lower().startswith("bolo")
    assert sum(explanation_of(workspace.database, cake.id).values()) > 0
    ((event, reason),) = workspace.database.rows(
        "SELECT event, reason FROM history WHERE entry = ?", [cake.id]
    )
    assert (event, reason.count(",")) == ("promoted", 2)


def test_reading_again_changes_nothing(workspace, tmp_path):
    episodes = write_episodes(tmp_path / "episodes")
    workspace.learn(episodes)
    before = dump(workspace, "documents", *LEXICON)
    for path in episodes.glob("*.en.srt"):
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    assert {outcome.status for outcome in workspace.learn(episodes).outcomes} == {"known"}
    assert dump(workspace, "documents", *LEXICON) == before


def test_a_second_release_and_a_chorus_count_once(workspace):
    pairs = sentence_pairs(60)
    learn(workspace, bitext("first", pairs + pairs[:5] * 3, one_work=True))
    before = {entry.id: entry.sightings for entry in workspace.beliefs()}
    learn(workspace, bitext("second", pairs[3:], one_work=True))
    assert (workspace.status().documents, workspace.status().sentence_pairs) == (2, 60)
    nouns = [entry for entry in workspace.beliefs() if (entry.source, entry.target) in TRUE_PAIRS]
    assert nouns
    assert all(entry.works == 1 and entry.sightings == before[entry.id] for entry in nouns)

    workspace.forget("first")
    assert workspace.status().sentence_pairs == 57


def test_a_catalogue_id_joins_releases_that_share_no_sentence(workspace):
    pairs = sentence_pairs(60)
    learn(workspace, *(bitext(str(n), pairs[n::2], one_work=True, work="imdb:1") for n in range(2)))
    assert workspace.status().sentence_pairs == 30


def test_forgetting_a_source_takes_back_its_beliefs_but_no_verdict(workspace):
    learn(workspace, bitext("a", sentence_pairs(60, nouns=NOUNS[:6]), origin="kept", variety="pt-PT"))
    before = dump(workspace, "terms", "forms")
    learn(workspace, bitext("b", sentence_pairs(60, nouns=NOUNS[6:]), origin="gone", variety="pt-BR"))
    workspace.judge([("hat", "chapéu", True)])
    assert believed(workspace) >= TRUE_PAIRS

    assert workspace.forget("gone") == ["b"]
    assert believed(workspace) & TRUE_PAIRS == {noun[:2] for noun in NOUNS[:6]} | {("hat", "chapéu")}
    assert dump(workspace, "terms", "forms") == before
    buy = next(entry for entry in workspace.beliefs() if entry.source == "buy")
    assert buy.varieties == ("pt-PT",)
    assert {example.document for example in examples_of(workspace.database, buy.id, 4)} == {"a"}
    assert workspace.database.value("SELECT count(*) FROM history WHERE event = 'demoted'") >= 5


def test_pairs_that_two_files_hold_count_once_and_outlive_either(workspace):
    pairs = sentence_pairs(90)
    learn(workspace, bitext("a", pairs[:60]), bitext("b", pairs[30:]))
    assert workspace.status().sentence_pairs == 90
    workspace.forget("a")
    assert workspace.status().sentence_pairs == 60


def test_either_file_of_a_pair_names_it_for_forgetting(workspace, tmp_path):
    episodes = write_episodes(tmp_path / "episodes")
    workspace.learn(episodes)
    first, second = sorted(episodes.glob("*.en.srt"))[:2]
    assert workspace.forget(first) == [str(first).replace(".en.", ".pt-BR.")]
    assert len(workspace.forget(second.name.replace(".en.", ".pt-BR."))) == 1
    with pytest.raises(NebelError, match="No document or source is named 'episode'"):
        workspace.forget("episode")
    workspace.forget(episodes)
    assert not any(dump(workspace, *LEXICON[:-1], "forms", "sentence_pairs", "work_marks").values())


def test_verdicts_outrank_the_machine_and_retrain_it(workspace):
    learn(workspace, bitext("a", sentence_pairs(100)))
    emphasis = workspace.database.fact("emphasis")
    workspace.judge([("Dog", " cachorro", False), ("cat", "gato", False), ("hound", "cão", True)])
    with workspace.learner() as learner:
        assert learner.idle()
        assert learner.idle() is None
    assert workspace.database.fact("emphasis") != emphasis
    learn(workspace, bitext("b", sentence_pairs(300, seed=1)))
    assert ("dog", "cachorro") not in believed(workspace)
    assert ("hound", "cão") in believed(workspace)


@pytest.mark.parametrize("accepted", [False, True])
def test_verdicts_of_one_kind_leave_the_other_beliefs_standing(workspace, tmp_path, accepted):
    episodes = write_episodes(tmp_path / "episodes")
    workspace.learn(episodes)
    before = believed(workspace)
    entries = sorted(workspace.beliefs(candidates=True), key=lambda entry: entry.id)
    judged = [(e.source, e.target) for e in entries if ((e.source, e.target) in before) != accepted][:80]
    workspace.judge((*pair, accepted) for pair in judged)
    workspace.learn(episodes)
    others = len(before.difference(judged))
    assert len(believed(workspace).difference(judged)) == pytest.approx(others, rel=0.1)


def test_old_documents_are_read_again_once_the_store_has_doubled(workspace):
    pairs = sentence_pairs(200)
    with workspace.learner() as learner:
        learner.learn([bitext("old", pairs[:40])])
        assert learner.idle() is None
        learner.learn([bitext("new", pairs[40:])])
        reports = list(iter(learner.idle, None))
    assert sum(report.reread for report in reports) == 1
    assert workspace.status().sentence_pairs == 200
    dog = next(entry for entry in workspace.beliefs() if entry.source == "dog")
    assert dog.sightings == sum("dog" in source for source, _ in pairs)


def test_a_language_with_no_tagger_or_seed_is_learnt(tmp_path):
    for column, code in enumerate(["en", "es"]):
        text = "".join(pair[column] + "\n" for pair in sentence_pairs(200, column=2))
        (tmp_path / f"corpus.{code}").write_text(text, encoding="utf-8")
    workspace = Workspace(tmp_path / "state")
    workspace.learn(tmp_path / "corpus.en", tmp_path / "corpus.es")
    assert str(workspace.languages) == "en-es"
    assert {(noun[0], noun[2]) for noun in NOUNS} <= believed(workspace)
    with pytest.raises(UsageError, match="holds en-es"):
        Workspace(workspace.folder, "en-pt")


def test_files_of_another_pair_are_refused_with_the_remedy(tmp_path):
    for code in ("en", "es"):
        (tmp_path / f"corpus.{code}").write_text("No.\n")
    workspace = Workspace(tmp_path / "state", "en-pt")
    with pytest.raises(UsageError, match=r"named as en-es.*own --state"):
        workspace.learn(tmp_path / "corpus.en", tmp_path / "corpus.es")
    assert not workspace.documents()


def test_a_pair_that_contradicts_the_settings_is_refused(tmp_path):
    (tmp_path / "nebel.toml").write_text('languages = "en-pt"')
    with pytest.raises(UsageError, match=r"nebel\.toml sets en-pt, not en-es"):
        Workspace(tmp_path, "en-es").learn(tmp_path)


def test_bad_documents_are_set_aside_and_the_rest_learnt(workspace, monkeypatch):
    def fragile(content, *rest, read=stages.read_document):
        return 1 / 0 if isinstance(content, FilePair) else read(content, *rest)

    monkeypatch.setattr(stages, "read_document", fragile)
    files = FilePair([TextFile("a", b"")], [TextFile("b", b"")])
    report = learn(
        workspace,
        Document("x", Unreadable("no partner")),
        Document("y", files),
        bitext("z", sentence_pairs(30)),
    )
    assert [outcome.status for outcome in report.outcomes] == ["set aside", "set aside", "learnt"]
    assert workspace.status().set_aside == 2
    learn(workspace, bitext("x", sentence_pairs(30, seed=5)))
    assert workspace.status().set_aside == 1


def test_a_failed_commit_leaves_no_trace(workspace):
    workspace.database.rows(
        "CREATE TRIGGER fault BEFORE INSERT ON forms BEGIN SELECT raise(ABORT, 'fault'); END"
    )
    with pytest.raises(Exception, match="fault"):
        learn(workspace, bitext("a", sentence_pairs(30)))
    assert not any(dump(workspace, "documents", "known_pairs", *LEXICON).values())


def test_there_is_one_learner_at_a_time(workspace):
    with workspace.learner(), pytest.raises(WorkspaceBusyError, match="already learning"):
        learn(Workspace(workspace.folder))


def test_common_words_wait_for_an_idle_cycle_after_a_little_new_text(workspace, monkeypatch):
    monkeypatch.setattr(scoring, "_WELL_KNOWN", 20)
    pairs = sentence_pairs(300)
    with workspace.learner() as learner:
        learner.learn([bitext("much", pairs[2:])])
        learner.learn([bitext("little", pairs[:2], variety="pt-PT")])
        assert not any(entry.varieties for entry in workspace.beliefs() if entry.kind == "word")
        assert learner.idle()
    assert any(entry.varieties == ("pt-PT",) for entry in workspace.beliefs())


def test_a_failed_first_try_does_not_fix_the_languages(tmp_path):
    (tmp_path / "empty").mkdir()
    workspace = Workspace(tmp_path / "state")
    with pytest.raises(NebelError, match="No en-pt documents"):
        workspace.learn(tmp_path / "empty")
    for column, code in enumerate(["en", "es"]):
        text = "".join(pair[column] + "\n" for pair in sentence_pairs(30, column=2))
        (tmp_path / f"corpus.{code}").write_text(text, encoding="utf-8")
    workspace.learn(tmp_path / "corpus.en", tmp_path / "corpus.es")
    assert (str(workspace.languages), workspace.status().documents) == ("en-es", 1)


def test_text_counts_once_though_its_first_batch_is_not_yet_committed(workspace, monkeypatch):
    monkeypatch.setattr(intake, "_BATCH_DOCUMENTS", 1)
    pairs = sentence_pairs(150)
    shouted = [(source.upper(), target) for source, target in pairs[30:90]]
    report = learn(
        workspace,
        bitext("a", pairs[:60]),
        bitext("overlaps a", pairs[30:90]),
        bitext("the same again", shouted),
        bitext("film", pairs[90:], one_work=True),
        bitext("another release", pairs[93:], one_work=True),
    )
    assert [outcome.sentence_pairs for outcome in report.outcomes] == [60, 30, 0, 60, 57]
    assert workspace.status().sentence_pairs == 150
    assert not workspace.check().faults


def test_forgetting_in_portions_finds_dates_and_examples_anew(workspace, monkeypatch):
    monkeypatch.setattr(forgetting, "_PORTION_PAIRS", 40)
    pairs = sentence_pairs(240)
    for number in range(6):
        monkeypatch.setattr(intake.time, "time", lambda number=number: 1000 + number)
        origin, variety = ("kept", "pt-PT") if number == 4 else ("gone", "pt-BR")
        learn(workspace, bitext(str(number), pairs[number::6], origin=origin, variety=variety))
    workspace.forget("gone")
    assert not workspace.check().faults
    entries = workspace.beliefs(candidates=True)
    assert {(entry.first_seen, entry.varieties) for entry in entries} == {(1004, ("pt-PT",))}
    for entry in entries:
        assert {example.document for example in examples_of(workspace.database, entry.id, 4)} == {"4"}


@pytest.fixture
def scored(monkeypatch):
    """The source terms of each call to score."""
    calls = []

    def rescore(promotion, sources, *, retrain, original=scoring.Promotion.rescore):
        calls.append(set(sources.tolist()))
        return original(promotion, sources, retrain=retrain)

    monkeypatch.setattr(scoring.Promotion, "rescore", rescore)
    monkeypatch.setattr(scoring, "_SWEEP_PER_CYCLE", 1)
    monkeypatch.setattr(scoring, "_SWEEP_AFTER_LEARNING", 20)
    return calls


def test_verdicts_cost_a_bounded_sweep_that_starves_no_term(workspace, tmp_path, scored):
    episodes = write_episodes(tmp_path / "episodes")
    workspace.learn(episodes)
    terms, swept = scored.pop(), set()
    for number in range(len(terms) // 20 + 2):
        workspace.judge([(f"word{number}", "palavra", True)])
        scored.clear()
        workspace.learn(episodes)
        assert len(set().union(*scored)) < 25 < len(terms)
        swept.update(*scored)
    assert swept >= terms


def test_a_new_threshold_reaches_every_term(workspace, tmp_path, scored):
    episodes = write_episodes(tmp_path / "episodes")
    workspace.learn(episodes)
    terms = scored.pop()
    (workspace.folder / "nebel.toml").write_text("seed = []\nthreshold = 0.99\n")
    Workspace(workspace.folder).learn(episodes)
    assert set().union(*scored) == terms
    assert min(entry.confidence for entry in workspace.beliefs()) >= 0.94


@pytest.mark.parametrize("resume", ["forget", "learn"])
def test_an_interrupted_forgetting_is_finished_by_the_next_command(workspace, tmp_path, resume):
    pairs = sentence_pairs(90)
    for name, part in (("a", pairs[:60]), ("b", pairs[30:])):
        for side, code in enumerate(["en", "pt"]):
            (tmp_path / f"{name}.{code}").write_text("".join(f"{pair[side]}\n" for pair in part), "utf-8")
    workspace.learn(*sorted(tmp_path.glob("[ab].*")))
    forgetting.take_back(workspace.database, list(Documents(workspace.database))[:1])
    assert workspace.status().sentence_pairs == 30
    if resume == "forget":
        with pytest.raises(NebelError, match="No document"):
            workspace.forget(tmp_path / "a.pt")
    else:
        workspace.learn(*tmp_path.glob("b.*"))
    assert workspace.status().sentence_pairs == 60
    assert not workspace.database.value("SELECT count(*) FROM stale")
