from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from nebel.errors import NebelError
from nebel.identity import entry_id
from nebel.learn.neighbourhood import load_table
from nebel.measures import registry
from nebel.measures.table import Knowledge
from nebel.measures.thesaurus import load_thesaurus
from nebel.promote.lessons import primer
from nebel.store.entries import explanation_of
from nebel.store.scores import Scores
from tests.learning_support import bitext, learn, new_workspace, sentence_pairs

PAIRS = sentence_pairs(150)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    workspace = new_workspace(tmp_path_factory.mktemp("measures") / "state")
    with workspace.learner() as learner:
        learner.count([bitext("a", PAIRS)])
    return load_table(
        workspace.database, Scores(workspace.database).stale_sources(-1), Knowledge(workspace.languages)
    )[0]


def value(table, name, pair=("horse", "cavalo"), **knowledge):
    table = replace(table, knowledge=replace(table.knowledge, **knowledge))
    return registry.all_measures()[name].function(table)[table.id.tolist().index(entry_id(*pair))]


def test_every_family_is_there_and_in_the_primer():
    families = Counter(measure.family for measure in registry.all_measures().values())
    assert min(families[name] for name in ("simple", "linguistic", "edit_distance", "statistical")) >= 5
    assert registry.all_measures().keys() - primer().values.keys() == {"thesaurus"}


def test_values_against_the_text(table):
    count = sum("horse" in source for source, _ in PAIRS)
    assert value(table, "source_frequency") == value(table, "independent_works") == count
    assert value(table, "co_occurrence") == pytest.approx(count / (count + 1))
    assert value(table, "levenshtein", ("car", "carro")) == pytest.approx(3 / 5)
    assert value(table, "letter_dice", ("car", "carro")) == pytest.approx(6 / 8)
    both = value(table, "links")
    cells = [[both, count - both], [count - both, len(PAIRS) - 2 * count + both]]
    expected = chi2_contingency(cells, correction=False, lambda_="log-likelihood").statistic
    assert value(table, "log_likelihood") == pytest.approx(expected, rel=1e-3)


def test_patterns_are_learnt_from_other_beliefs_only(table):
    itself = [("horse", "cavalo")]
    others = [("nurse", "galo"), ("purse", "estalo"), *((f"a{n}", f"b{n}") for n in range(20))]
    assert (
        value(table, "suffix_pattern", beliefs=itself) <= 0 < value(table, "suffix_pattern", beliefs=others)
    )
    assert value(table, "synonym_of_belief", beliefs=[*itself, ("horse", "corcel")]) == 0
    assert (
        value(
            table,
            "synonym_of_belief",
            beliefs=[("horse", "corcel"), ("steed", "corcel"), ("steed", "cavalo")],
        )
        == 1
    )
    assert value(table, "antonym_of_belief", ("buy", "comprar"), beliefs=[("buy", "mprar")])


def test_a_thesaurus_gives_synonyms_and_antonyms(table, tmp_path):
    path = tmp_path / "th.dat"
    text = "ISO8859-1\ncavalo|1\n(Sinônimo)|alazão|animal (generic term)\ncomprar|1\n(Antônimo)|vender\n"
    path.write_bytes(text.encode("latin-1"))
    books = (None, load_thesaurus(path, "pt"))
    assert value(table, "thesaurus", thesauri=books, beliefs=[("horse", "alazão")]) == 1
    assert value(table, "thesaurus", thesauri=books, beliefs=[("horse", "animal")]) == 0
    assert value(table, "thesaurus", ("buy", "comprar"), thesauri=books, beliefs=[("buy", "vender")]) == 2
    path.write_text("not a thesaurus")
    with pytest.raises(NebelError, match="not a MyThes"):
        load_thesaurus(path, "pt")


def test_a_new_measure_is_one_function(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_MEASURES", registry.all_measures())

    @registry.measure()
    def vowels(table):
        return table.columns[0].map(lambda term: sum(map(term.count, "aeiou")), np.float32)

    workspace = new_workspace(tmp_path / "state")
    learn(workspace, bitext("a", PAIRS))
    assert "vowels" in workspace.database.fact("promoter")


def test_an_encoder_from_a_folder_encodes_each_term_once(tmp_path, monkeypatch):
    library = pytest.importorskip("sentence_transformers", reason="the `neural` extra is not installed")
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    torch.manual_seed(0)
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *(mark + letter for mark in ("", "##") for letter in "abcdefghijklmnopqrstuvwxyz"),
    ]
    folder = tmp_path / "encoder"
    BertModel(
        BertConfig(
            vocab_size=len(pieces),
            hidden_size=16,
            num_hidden_layers=1,
            num_attention_heads=1,
            intermediate_size=16,
        )
    ).save_pretrained(folder)
    BertTokenizerFast(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    encoded, encode = [], library.SentenceTransformer.encode
    monkeypatch.setattr(
        library.SentenceTransformer,
        "encode",
        lambda self, terms, **options: encoded.extend(terms) or encode(self, terms, **options),
    )

    workspace = new_workspace(
        tmp_path / "state", 'seed = []\n[neural]\nenabled = true\nmodel = "../encoder"\n'
    )
    learn(workspace, bitext("a", PAIRS[:80]))
    learn(workspace, bitext("b", PAIRS[80:]))
    assert "horse" in encoded
    assert len(encoded) == len(set(encoded))
    assert any("meaning" in explanation_of(workspace.database, entry.id) for entry in workspace.beliefs())
