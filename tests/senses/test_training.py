import json
import logging
import string
import threading
import time

import pytest

from nebel.daemon import Daemon
from nebel.disambiguation.upkeep import SenseUpkeep
from nebel.errors import NebelError
from nebel.senses.sentences import Reader
from nebel.store.documents import Documents
from tests.senses.conftest import NOUNS, best, choice_for, configure, episode

TABLES = ("sense_documents", "sense_words", "sense_occurrences", "sense_trees", "sense_models")


def learn(workspace, document):
    with workspace.learner() as learner:
        learner.learn([document])


def senses_of(workspace, word):
    return {rule.sense for rule in workspace.senses.rules(word)}


def test_only_what_changed_is_trained_again(workspace):
    assert workspace.senses.train().trained == 0
    workspace.judge([("ask", "rogar", True)])
    assert workspace.senses.train().trained == 1


def test_a_sentence_is_parsed_once(workspace, monkeypatch):
    parsed, add_trees = [], Reader.add_trees
    monkeypatch.setattr(Reader, "add_trees", lambda *given: parsed.extend(given[1]) or add_trees(*given))
    learn(workspace, episode("singer", "cantor"))
    assert workspace.senses.train().trained >= 3
    assert parsed
    assert all("singer" in each.text or "cantor" in each.text for each in parsed)


def test_a_rejected_belief_leaves_the_inventory(workspace):
    workspace.judge([("know", "conhecer", False)])
    with pytest.raises(NebelError, match="two translations"):
        workspace.senses.rules("know")
    workspace.judge([("know", "conhecer", True)])
    assert "conhecer" in senses_of(workspace, "KNOW")


def test_a_forgotten_document_teaches_nothing(workspace):
    learn(workspace, episode("zookeeper", "tratador", [("know {}s well.", "conhecer", "bem {}es.")]))
    workspace.senses.train()
    assert choice_for(workspace, "I know the doctor.", "know").reason.startswith("rule")
    workspace.forget("zookeeper")
    assert choice_for(workspace, "I know the doctor.", "know").reason == "beliefs, by frequency"
    assert choice_for(workspace, "I give the boy a book.", "give").reason != "the only belief"
    workspace.senses.train()
    assert best(workspace, "I know the doctor.", "know") == "conhecer"
    assert "zookeeper" not in str([workspace.database.rows(f"SELECT * FROM {table}") for table in TABLES])


def test_forgetting_everything_leaves_no_rows(workspace):
    workspace.forget(*(noun for noun, _ in NOUNS))
    workspace.senses.clear_forgotten()
    assert [workspace.database.value(f"SELECT count(*) FROM {table}") for table in TABLES] == [0] * len(
        TABLES
    )


def read_again(workspace):
    documents = Documents(workspace.database)
    for stored in documents:
        documents.schedule_reread(stored.id, 0)
    with workspace.learner() as learner:
        assert learner.idle().reread == len(NOUNS)


def test_reading_again_keeps_the_models_and_counts_nothing_twice(workspace):
    def counts():
        words = workspace.database.rows("SELECT lemma, occurrences FROM sense_words")
        return words, workspace.database.value("SELECT count(*) FROM sense_occurrences")

    before = counts()
    read_again(workspace)
    workspace.senses.clear_forgotten()
    assert best(workspace, "I know the doctor.", "know") == "conhecer"
    assert workspace.senses.train().trained >= 3
    assert counts() == before


def test_forgetting_what_was_just_read_again_still_withdraws_its_models(workspace):
    read_again(workspace)
    workspace.forget("doctor")
    assert choice_for(workspace, "I know the boy.", "know").reason == "beliefs, by frequency"


def test_new_settings_retire_the_models(workspace, wordnet_folder):
    workspace = configure(workspace, f"[senses]\nwordnet = '{wordnet_folder}'\n")
    assert not workspace.senses.is_trained
    assert workspace.senses.train().trained >= 3
    assert best(workspace, "I know the nurse.", "know") == "conhecer"


def test_a_wrong_setting_is_named_and_costs_no_model(workspace):
    assert workspace.senses.is_trained  # under the settings so far, which this object keeps
    with pytest.raises(NebelError, match="nowhere is not WordNet's folder"):
        configure(workspace, "[senses]\nwordnet = 'nowhere'\n").senses.train()
    assert best(workspace, "I know the doctor.", "know") == "conhecer"


def test_a_named_pipeline_is_used(untrained):
    with pytest.raises(NebelError, match="no_such_pipeline"):
        configure(untrained, "[senses.pipelines]\nen = 'no_such_pipeline'\n").senses.train()


def test_contextual_vectors_join_in(untrained, tmp_path):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces += [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    folder = tmp_path / "encoder"
    folder.mkdir()
    (folder / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    size = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **size)).save_pretrained(folder)

    workspace = configure(untrained, f"[neural]\nenabled = true\n[senses]\nencoder = '{folder}'\n")
    workspace.senses.train()
    # These differ only in their spelling, which no fact records.
    one, other = (choice_for(workspace, f"I know the {word}.", "know") for word in ("singer", "waitress"))
    assert one.choices[0].translation == "conhecer"
    assert one.choices != other.choices


def test_rules_are_printed_with_coverage_and_precision(nebel):
    status, output, _ = nebel("senses", "rules", "know")
    header, *rules, default = output.splitlines()
    assert (status, header.split()) == (0, ["coverage", "precision", "rule"])
    assert any(rule.split()[:4] == ["18", "1.00", "sense(A,", "conhecer)"] for rule in rules)
    assert default.endswith("sense(A, saber).")
    assert "_trns(" in nebel("senses", "rules", "ask", "--bilingual")[1]
    assert nebel("senses", "rules", "zebra")[0] == 1


def test_evaluation_scores_every_labelled_example(nebel):
    words = json.loads(nebel("senses", "evaluate", "--json")[1])["words"]
    assert (words["know"]["examples"], words["know"]["accuracy"]) == (54, 1)
    assert words["know"]["baseline"] == pytest.approx(2 / 3)
    assert len(words["know"]["systems"]) == 6
    assert words["ask"]["accuracy"] == pytest.approx(0.5)
    assert "rules + SVM" in nebel("senses", "evaluate", "know")[1]


def test_evaluation_with_translations_and_synonyms(workspace):
    assert workspace.senses.evaluate(["ask"], bilingual=True)["ask"].accuracy == 1
    assert workspace.senses.evaluate(["ask"])["ask"].systems["SVM"].weighted_error == 0.5
    workspace.judge([("request", "pedir", True), ("request", "perguntar", True)])
    assert workspace.senses.evaluate(["ask"])["ask"].systems["SVM"].weighted_error == 0.125


def test_clusters_show_a_sense_that_the_lexicon_lacks(workspace, nebel):
    workspace.judge([("know", "conhecer", False)])
    clusters = workspace.senses.cluster("know", count=3)
    (unlabelled,) = (group for group in clusters if group.unlabelled)
    assert (unlabelled.size, unlabelled.senses, unlabelled.suggestions[0]) == (18, {}, "conhecer")
    assert "typical of the unlabelled: conhecer" in nebel("senses", "cluster", "know")[1]


def test_upkeep_starts_nothing_when_nothing_has_changed(workspace):
    upkeep = SenseUpkeep(
        workspace.folder, workspace.database, workspace.languages, workspace.settings, once=False
    )
    assert not upkeep.tend()
    workspace.judge([("know", "conhecer", False)])
    assert upkeep.tend()
    upkeep.close()


def test_one_run_of_the_daemon_trains_nothing_unasked(untrained):
    assert Daemon(untrained, once=True).run()
    assert not untrained.senses.is_trained


def test_one_run_of_the_daemon_retrains_what_was_forgotten(workspace):
    workspace.forget("doctor")
    assert Daemon(workspace, once=True).run()
    assert best(workspace, "I know the boy.", "know") == "conhecer"


def test_the_idle_daemon_trains(untrained, caplog):
    caplog.set_level(logging.INFO)
    daemon = Daemon(configure(untrained, "[daemon]\ntick = 0.02\nupkeep = 0.02\n"))
    thread = threading.Thread(target=daemon.run)
    thread.start()
    try:
        while thread.is_alive() and "enses" not in caplog.text:
            time.sleep(0.05)
    finally:
        daemon.stop()
        thread.join()
    assert best(untrained, "I know the doctor.", "know") == "conhecer"
