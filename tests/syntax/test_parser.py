import subprocess
import sys

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.errors import UsageError
from nebel.syntax.parser import has_parser, parse
from nebel.syntax.schemes import to_universal
from nebel.text.analysis import analyse
from tools import train_parser

TREE = """\
1\tEla\tela\tPRON\t_\tGender=Fem\t2\tnsubj\t_\t_
2\tgosta\tgostar\tVERB\t_\tVerbForm=Fin\t0\troot\t_\t_
3-4\tdele\t_\t_\t_\t_\t_\t_\t_\t_
3\tde\tde\tADP\t_\t_\t4\tcase\t_\t_
4\tele\tele\tPRON\t_\tGender=Masc\t2\tobj\t_\t_
5-6\tno\t_\t_\t_\t_\t_\t_\t_\t_
5\tem\tem\tADP\t_\t_\t7\tcase\t_\t_
6\to\to\tDET\t_\tDefinite=Def\t7\tdet\t_\t_
7\tverão\tverão\tNOUN\t_\t_\t2\tobl\t_\t_

"""


def arcs(sentence, language, **options):
    analysis = analyse([sentence], language)
    parsed = parse(analysis, language, **options)
    forms = [analysis.tokens.forms[form] for form in analysis.tokens.form]
    return {
        (forms[head], parsed.labels[label], form)
        for form, head, label in zip(forms, parsed.head, parsed.label, strict=True)
    }


def test_english_has_subjects_objects_and_particles():
    assert arcs("She picked up the phone.", "en") >= {
        ("picked", "nsubj", "She"),
        ("picked", "compound:prt", "up"),
        ("picked", "obj", "phone"),
    }


@pytest.mark.parametrize("by", ["pelo", "por o"])
def test_contractions_parse_whole_or_split(by):
    assert arcs(f"A casa foi vendida {by} banco.", "pt-BR") >= {
        ("vendida", "nsubj:pass", "casa"),
        ("vendida", "obl:agent", "banco"),
        ("banco", "case", by.split()[0]),
    }


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.sampled_from(["o", "do", "gato", "viu", "que", ",", ".", "!", "Ana", "e", "7", "☃"])).map(
            " ".join
        ),
        max_size=4,
    )
)
def test_each_sentence_is_one_tree(sentences):
    analysis = analyse(sentences, "pt")
    parsed = parse(analysis, "pt")
    offsets = analysis.tokens.offsets
    sentence_of = np.repeat(np.arange(len(sentences)), np.diff(offsets))
    assert np.array_equal(sentence_of[parsed.head], sentence_of)
    assert np.array_equal(sentence_of[parsed.labelled("root")], np.unique(sentence_of))
    top = parsed.head
    for _ in range(len(top)):
        top = parsed.head[top]
    assert parsed.labelled("root")[top].all()


def test_a_language_with_no_parser_says_what_to_do():
    assert has_parser("pt")
    assert not has_parser("es")
    with pytest.raises(UsageError, match=r"no parser for the language 'es'.*spaCy pipeline"):
        parse(analyse(["Hola."], "es"), "es")


def test_asking_for_a_parser_loads_none():
    code = "import sys, nebel.syntax.parser as p; assert p.has_parser('en'); sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_named_pipeline_must_exist_and_parse(tmp_path):
    with pytest.raises(UsageError, match="'xx_none' cannot be loaded"):
        arcs("Olá.", "pt", pipeline="xx_none")
    spacy.blank("xx").to_disk(tmp_path)
    with pytest.raises(UsageError, match="has no parser"):
        arcs("Olá.", "pt", pipeline=str(tmp_path))


def test_clearnlp_prepositions_hang_from_their_nouns():
    # It was sold by banks
    heads, labels = to_universal([2, 2, 2, 2, 3], ["nsubjpass", "auxpass", "ROOT", "agent", "pobj"])
    assert heads == [2, 2, 2, 4, 2]
    assert labels == ["nsubj:pass", "aux:pass", "root", "case", "obl:agent"]


def test_a_trained_parser_is_found_in_the_models_folder(tmp_path):
    (tmp_path / "trees.conllu").write_text(TREE * 25, encoding="utf-8")
    train_parser.main(["pt", str(tmp_path / "trees.conllu"), "--models", str(tmp_path), "--epochs", "25"])
    assert arcs("Ela gosta dele no verão", "pt", models=tmp_path) >= {
        ("gosta", "obj", "dele"),
        ("verão", "case", "no"),
    }
