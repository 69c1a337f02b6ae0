"""The same text in another form, place or version."""

import random
import shutil

import pytest

from nebel.daemon import Daemon
from nebel.formats import bitext as portioning
from nebel.selection import Selection
from nebel.sheets import write_queue
from tests.learning_support import NOUNS, bitext, learn, new_workspace, sentence_pairs, write_episodes

PAIRS = sentence_pairs(200)
SPOILT = [(source, target.replace("cachorro", "tijolo")) for source, target in PAIRS]
SETTINGS = 'seed = []\nreview = { enabled = false }\nsources = [{ kind = "folder", settle = 0 }]\n'


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(portioning, "PORTION_PAIRS", 50)
    return new_workspace(tmp_path / "state", SETTINGS)


@pytest.fixture(params=["command", "daemon"])
def save_and_learn(request, workspace):
    path = workspace.folder / "inbox/corpus.tsv"
    path.parent.mkdir()

    def save_and_learn(pairs):
        path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")
        if request.param == "command":
            workspace.learn(path)
        else:
            Daemon(workspace, once=True).run()
        assert not workspace.check().faults

    return save_and_learn


def stored_pairs(workspace):
    return sorted(workspace.database.rows("SELECT source, target FROM sentence_pairs"))


@pytest.mark.parametrize(
    "versions",
    [
        pytest.param([SPOILT, PAIRS], id="corrected"),
        pytest.param([PAIRS, SPOILT, PAIRS], id="spoilt and restored"),
        pytest.param([SPOILT[:40], PAIRS[:40]], id="one portion"),
        pytest.param([PAIRS, PAIRS[70:]], id="start cut"),
        pytest.param([PAIRS, PAIRS[:100]], id="end cut"),
        pytest.param([PAIRS, PAIRS[:100], PAIRS], id="end cut and restored"),
        pytest.param([PAIRS, PAIRS[:10]], id="nearly all cut"),
        pytest.param([PAIRS[:70], PAIRS], id="appended"),
        pytest.param([PAIRS[:60], PAIRS, PAIRS[:60]], id="appended and cut again"),
    ],
)
def test_an_edited_corpus_counts_as_it_now_stands(workspace, save_and_learn, versions):
    for pairs in versions:
        save_and_learn(pairs)
    assert stored_pairs(workspace) == sorted(versions[-1])
    assert "tijolo" not in {entry.target for entry in workspace.beliefs(candidates=True)}


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_edits_leaves_the_latest_text(workspace, save_and_learn, seed):
    chance, fresh = random.Random(seed), iter(sentence_pairs(400, seed=1))
    pairs = [next(fresh) for _ in range(160)]
    for _ in range(5):
        save_and_learn(pairs)
        assert stored_pairs(workspace) == sorted(pairs)
        start = chance.randrange(len(pairs))
        pairs[start : start + chance.randrange(20)] = [next(fresh) for _ in range(chance.randrange(20))]


@pytest.mark.parametrize("size", [30, 100])
def test_another_corpus_under_the_same_name_is_added_and_can_be_edited_alone(workspace, save_and_learn, size):
    for pairs in (PAIRS[:size], SPOILT[100 : 100 + size], PAIRS[100 : 100 + size]):
        save_and_learn(pairs)
    assert stored_pairs(workspace) == sorted(PAIRS[:size] + PAIRS[100 : 100 + size])


def test_a_version_that_cannot_be_used_replaces_nothing(workspace, save_and_learn):
    save_and_learn(PAIRS)
    save_and_learn([(source, source) for source, _ in PAIRS[:100]])
    assert stored_pairs(workspace) == sorted(PAIRS)


def test_a_corrected_episode_replaces_the_faulty_one(workspace, tmp_path):
    episodes = write_episodes(tmp_path / "episodes")
    path = sorted(episodes.glob("*.pt-BR.srt"))[0]
    right = path.read_bytes()
    path.write_bytes(right.replace(b"chave", b"tijolo"))
    workspace.learn(episodes)
    documents = workspace.status().documents
    assert workspace.review.entry("key", "tijolo")
    path.write_bytes(right)
    assert workspace.learn(episodes).replaced == [str(path)]
    assert workspace.status().documents == documents
    assert not workspace.review.entry("key", "tijolo")


@pytest.mark.parametrize("films_first", [True, False])
def test_films_and_their_bitext_count_once_and_outlive_each_other(workspace, films_first):
    forms = [bitext("film", PAIRS[:120], one_work=True), bitext("corpus", PAIRS[60:])]
    first, second = forms if films_first else forms[::-1]
    learn(workspace, first)
    learn(workspace, second)
    assert stored_pairs(workspace) == sorted(PAIRS)
    workspace.database.rows("UPDATE documents SET reread_from = 0")
    with workspace.learner() as learner:
        assert learner.idle().reread == 2
    assert stored_pairs(workspace) == sorted(PAIRS)
    workspace.forget(first.name)
    assert stored_pairs(workspace) == sorted(zip(second.content.source, second.content.target, strict=True))
    assert not workspace.check().faults


def test_pairs_shared_by_chance_count_in_both_forms(workspace):
    others = sentence_pairs(60, nouns=NOUNS[6:])
    own = sentence_pairs(60, nouns=NOUNS[:6])
    learn(workspace, bitext("film", own + others[:3], one_work=True), bitext("corpus", others))
    assert workspace.status().sentence_pairs == 123


def test_a_text_stays_until_its_copies_are_forgotten_too(workspace, tmp_path, caplog):
    old = write_episodes(tmp_path / "old")
    new = shutil.copytree(old, tmp_path / "new")
    workspace.learn(old)
    before = workspace.status()
    workspace.learn(new)
    assert workspace.exporter.write(tmp_path / "x.tsv", Selection(sources=[str(new)])).written
    workspace.forget(old)
    assert workspace.status() == before
    assert str(new) in caplog.text
    assert all(document.name.startswith(str(new)) for document in workspace.documents())
    workspace.forget(new)
    assert workspace.status().sentence_pairs == 0


def test_a_moved_folder_goes_by_its_new_name(workspace, tmp_path):
    old = write_episodes(tmp_path / "C# course")
    workspace.learn(old)
    workspace.learn(old)
    workspace.learn(new := old.rename(tmp_path / "new"))
    workspace.forget(new)
    assert workspace.status().sentence_pairs == 0


@pytest.mark.parametrize("name", ["review.csv", "lexicon.tsv", "lexicon.semicolon.csv", "x.deepl.tsv"])
def test_its_own_sheets_and_lexicons_are_no_evidence(workspace, tmp_path, name):
    episodes = write_episodes(tmp_path / "episodes")
    workspace.learn(episodes)
    before = stored_pairs(workspace)
    if name == "review.csv":
        write_queue(workspace, episodes / name, 50)
    else:
        workspace.exporter.write(episodes / name)
    (refused,) = (outcome for outcome in workspace.learn(episodes).outcomes if outcome.status != "known")
    assert "no evidence" in refused.reason
    assert stored_pairs(workspace) == before
