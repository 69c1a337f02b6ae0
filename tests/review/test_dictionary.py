import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nebel.errors import UsageError
from nebel.workspace import Workspace


def offered(workspace, term):
    return {
        headword.term: [one.translation for one in headword.translations]
        for headword in workspace.dictionary.lookup(term).headwords
    }


def nebel(workspace, *arguments):
    command = [sys.executable, "-m", "nebel", *arguments, "--state", workspace.folder]
    return subprocess.run(command, capture_output=True, text=True, check=True)


@pytest.mark.parametrize(
    ("typed", "term", "match"),
    [
        ("dog", "dog", "exact"),
        ("  DOG? ", "dog", "exact"),
        ("dogs", "dog", "inflection"),
        ("jardins", "jardim", "inflection"),
        ("corac\u0327a\u0303o", "coração", "exact"),
        ("coracao", "coração", "accents"),
        ("corações", "coração", "inflection"),  # never seen
        ("dog’s", "dog", "inflection"),
        ("vi-o", "ver", "inflection"),
        ("owls", "owl", "inflection"),  # in the seed alone
        ("i dont know", "I don't know", "accents"),
        ("maca", "maçã", "accents"),
        ("gadren", "garden", "typo"),
        ("kachorro", "cachorro", "typo"),
        ("cachoru", "cachorro", "typo"),
        ("corja", "coruja", "typo"),
    ],
)
def test_a_term_is_found_however_it_is_typed(workspace, typed, term, match):
    workspace.judge([("see", "ver", True), ("I don't know", "não sei", True)])
    first = workspace.dictionary.lookup(typed).headwords[0]
    assert (first.term, first.match) == (term, match)


def test_translations_have_shares_and_marked_examples(workspace):
    (dog,) = workspace.dictionary.lookup("dog").headwords
    assert [(one.translation, one.share) for one in dog.translations] == [("cachorro", 0.6), ("cão", 0.4)]
    for example in dog.translations[1].examples:
        assert example.source[slice(*example.source_span)] == "dog"
        assert example.target[slice(*example.target_span)] == "cão"
    assert dog.translations[1].examples


def test_names_candidates_and_seed_entries_are_marked(workspace):
    def first(term):
        return workspace.dictionary.lookup(term).headwords[0].translations[0]

    assert first("oliver").kind == "name"
    assert [first(term).standing for term in ("dog", "car", "train", "owl")] == [
        "believed", "candidate", "candidate", "seed",
    ]  # fmt: skip
    assert first("owl").confidence is None


def test_a_rejected_pair_is_never_offered_not_even_by_the_seed(workspace):
    workspace.judge([("dog", "cão", False), ("owl", "coruja", False)])
    assert offered(workspace, "dog") == {"dog": ["cachorro"]}
    assert offered(workspace, "cão") == {"cão": []}
    assert offered(workspace, "owl") == {"owl": []}
    workspace.judge([("dog", "cão", None)])
    again = workspace.dictionary.lookup("cão").headwords[0].translations[0]
    assert [event.event for event in again.history[:2]] == ["undone", "rejected"]


def test_own_entries_are_found_like_any_other(workspace):
    workspace.judge([("blender", "liquidificador", True), ("guide dog", "cão de guia", True)])
    assert offered(workspace, "liquidifcador") == {"liquidificador": ["blender"]}
    assert offered(workspace, "guide dogs") == {"guide dog": ["cão de guia"]}
    assert offered(workspace, "cao de guia") == {"cão de guia": ["guide dog"]}


def test_phrases_that_contain_the_words_follow_the_verdicts(workspace):
    def phrases(term):
        return sorted(phrase.phrase for phrase in workspace.dictionary.lookup(term).phrases)

    workspace.judge([("raining cats and dogs", "chovendo muito", True), ("hot dog", "cachorro-quente", True)])
    assert phrases("dog") == ["hot dog", "raining cats and dogs"]
    assert phrases("raining dog") == ["raining cats and dogs"]
    assert phrases("muito") == ["chovendo muito"]
    workspace.judge([("hot dog", "cachorro-quente", False)])
    assert phrases("dogs") == ["raining cats and dogs"]


@pytest.mark.parametrize(("term", "told"), [(" ", "Give a word"), ("a" * 201, "200 characters")])
def test_an_impossible_term_is_refused(workspace, term, told):
    with pytest.raises(UsageError, match=told):
        workspace.dictionary.lookup(term)


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters() | st.sampled_from("'\"%?\\\0 \ud800"), max_size=30))
def test_any_text_can_be_looked_up(workspace, text):
    assert workspace.dictionary.lookup(f"zqx{text}zqx").headwords == []


def test_the_command_prints_json_and_keeps_control_codes_from_the_terminal(workspace):
    with workspace.database.transaction() as connection:
        connection.execute("UPDATE sentence_pairs SET target = target || ?", ["\x1b[2J\x9b\u202e"])
    text = nebel(workspace, "lookup", "dogs").stdout
    assert "cachorro" in text and "[2J" in text
    assert text.replace("\n", "").isprintable()
    printed = nebel(workspace, "lookup", "dogs", "--json").stdout
    assert printed.strip().isprintable()
    assert json.loads(printed)["headwords"][0]["translations"][0]["translation"] == "cachorro"


def test_the_command_puts_the_headwords_language_first_in_any_encoding(workspace, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    _, translation, first, second = nebel(workspace, "lookup", "coracao").stdout.splitlines()[:4]
    assert "heart" in translation and "cora\\xe7\\xe3o" in first and "heart" in second


def test_a_seen_form_needs_no_heavy_import(workspace):
    (workspace.folder / "nebel.toml").write_text("")
    script = (
        "import sys, nebel.cli.main, nebel.workspace;"
        "assert nebel.workspace.Workspace(sys.argv[1]).dictionary.lookup('dogs').headwords;"
        "nebel.workspace.Workspace(sys.argv[1]).dictionary.lookup('the dog is here');"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script, workspace.folder], text=True).split())
    assert "sqlite3" in loaded
    assert not loaded & {"numpy", "pydantic", "rich", "simplemma", "rapidfuzz", "fastapi"}


def test_a_language_without_a_word_list_is_looked_up_all_the_same(tmp_path):
    workspace = Workspace(tmp_path, "en-zu")
    workspace.judge([("dog", "inja", True)])
    assert offered(workspace, "dogs") == {"dog": ["inja"]}
    assert offered(workspace, "injaa") == {"inja": ["dog"]}


def test_an_empty_workspace_knows_nothing(tmp_path):
    (tmp_path / "nebel.toml").write_text("seed = []")
    result = nebel(Workspace(tmp_path), "lookup", "dog")
    assert (result.stdout, result.stderr) == ("", "Nothing is known yet of “dog”.\n")
