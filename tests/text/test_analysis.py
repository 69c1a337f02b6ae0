import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.errors import UsageError
from nebel.text.analysis import analyse
from nebel.text.dictionaries import dictionary
from nebel.text.tags import Tag
from tools import train_tagger
from tools.treebanks import Word


def rows(analysis):
    forms = [analysis.tokens.forms[form] for form in analysis.tokens.form]
    columns = zip(forms, analysis.tag, analysis.lemma, analysis.inner, strict=True)
    return [
        (form, Tag(tag).name, analysis.lemmas[lemma], analysis.lemmas[inner])
        for form, tag, lemma, inner in columns
    ]


def read(sentence, language, **options):
    return rows(analyse([sentence], language, **options))


@pytest.mark.parametrize(
    ("language", "sentence", "lemmas"),
    [
        ("en", "She's gonna tell me that I can't", "she be go to tell me that i can not"),
        ("en", "Let's see what Ann's son's been doin'", "let us see what ann 's son have be do"),
        ("en", "The children saw him and left", "the child see him and leave"),
        ("en", "My glasses are on the left", "my glasses be on the left"),
        ("en", "WHO TOOK THE KNIVES", "who take the knife"),
        ("pt", "O cara comprou uma casa cara", "o cara comprar um casa caro"),
        ("pt", "Minhas filhas estão cansadas", "meu filha estar cansado"),
        ("pt", "As garotas adoram o vestido dela", "o garota adorar o vestido dela"),
        ("pt", "Ela foi ao cinema e foi ótimo", "ela ir a cinema e ser ótimo"),
        ("pt", "Tô indo pro trabalho pela praia", "estar ir para trabalho por praia"),
        ("pt", "Ela nos viu nos jardins", "ela nos ver em jardim"),
        ("pt-PT", "Quero amá-lo e dar-te-ei idéias", "querer amar o e dar te ideia"),
        ("es", "Las casas blancas", "el casa blanco"),
        ("zz", "Some Words", "some words"),
    ],
)
def test_lemmas_are_headwords(language, sentence, lemmas):
    assert [lemma for _, _, lemma, _ in read(sentence, language)] == lemmas.split()


@pytest.mark.parametrize(
    ("language", "sentence", "inner"),
    [
        ("pt", "boas rosas vermelhas", "boa rosa vermelha"),
        ("en", "I ordered the biggest frozen pizzas", "i order the biggest frozen pizza"),
    ],
)
def test_modifiers_keep_their_form_inside_a_phrase(language, sentence, inner):
    assert [form for *_, form in read(sentence, language)] == inner.split()


@pytest.mark.parametrize(
    ("language", "sentence", "names"),
    [
        ("en", "Gwen, meet Mr. Banks on Monday in June.", ["Gwen", "Banks"]),
        ("en", "Pencils are cheap for Americans.", []),
        ("pt", "Gwen, meu Deus, o Sr. Banks chegou!", ["Gwen", "Banks"]),
        ("pt", "Traga o guarda-chuva.", []),
    ],
)
def test_names_are_told_from_capitalised_words(language, sentence, names):
    assert [(form, lemma) for form, tag, lemma, _ in read(sentence, language) if tag == "PROPN"] == [
        (name, name.lower()) for name in names
    ]


def test_a_language_with_no_tagger_gets_the_evident_tags():
    assert [tag for _, tag, _, _ in read("Vi a Marta 3 veces.", "es")] == [
        "X",
        "X",
        "PROPN",
        "NUM",
        "X",
        "PUNCT",
    ]


WORDS = st.sampled_from(
    ["foi", "ao", "Cara", "CASA", "vê-la", "'s", "been", "let", "frozen", "food", ".", "&"]
)
SENTENCES = st.lists(WORDS | st.text(max_size=4), max_size=6).map(
    lambda words: " ".join(" ".join(words).split())
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(SENTENCES, max_size=4), st.sampled_from(["en", "pt", "zz"]))
def test_a_sentence_does_not_depend_on_its_batch(sentences, language):
    together = analyse(sentences, language)
    assert rows(together) == [row for sentence in sentences for row in read(sentence, language)]
    assert len(set(together.lemmas)) == len(together.lemmas)
    assert together.tag.dtype == np.uint8
    assert together.lemma.dtype == together.inner.dtype == np.int32


def test_a_null_character_is_a_token_like_any_other():
    assert analyse(["dogs\0"], "en").lemmas == ["dog", "\0"]


def test_a_language_is_added_with_a_treebank_alone(tmp_path):
    sentences = [
        "ta/ta/DET miru/miru/NOUN miru/mira/VERB",
        "ta/ta/DET kolus/kolu/NOUN senu/sena/VERB",
        "Pim/Pim/PROPN miru/mira/VERB ta/ta/DET kolu/kolu/NOUN",
    ]
    blocks = [
        "".join(
            "\t".join([str(i), *word.split("/"), *"______"]) + "\n"
            for i, word in enumerate(sentence.split(), 1)
        )
        for sentence in sentences * 20
    ]
    (tmp_path / "train.conllu").write_text("\n".join(blocks), encoding="utf-8")
    (tmp_path / "text.txt").write_text("ta palo/NOUN senu\nta kolu miru\n", encoding="utf-8")
    models = tmp_path / "models"
    train_tagger.main(
        ["zz", str(tmp_path / "train.conllu"), "--models", str(models), "--text", str(tmp_path / "text.txt")]
    )
    assert [row[1:3] for row in read("ta kolus miru ta miru", "zz", models=models)] == [
        ("DET", "ta"),
        ("NOUN", "kolu"),
        ("VERB", "mira"),
        ("DET", "ta"),
        ("NOUN", "miru"),
    ]


def test_excluded_sentences_are_found_despite_their_tokenisation():
    texts = ["Ninguém sabe o que a equipe quer fazer agora .", "Outra frase fica em o treino ."]
    sentences = [[Word(form, form, Tag.X) for form in text.split()] for text in texts]
    assert train_tagger.without(sentences, ["Ninguém sabe o_que a equipe quer fazer agora"]) == sentences[1:]


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "en.npz").write_bytes(b"not a model")
    with pytest.raises(UsageError, match=r"en\.npz"):
        analyse(["Hello"], "en", models=tmp_path)


def test_a_cache_folder_that_cannot_be_read_is_done_without(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ("too long" * 99)))
    assert dictionary.__wrapped__("en")["mice"] == "mouse"
