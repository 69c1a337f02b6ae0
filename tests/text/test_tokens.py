import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.errors import UsageError
from nebel.text.tokens import tokenize


def written(tokens):
    return [tokens.forms[form] for form in tokens.form]


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("en", "I don’t know, she can't.", "I do n't know , she ca n't ."),
        (
            "en",
            "You shouldn't've, Ann's dog's gonna bite!",
            "You should n't 've , Ann 's dog 's gon na bite !",
        ),
        ("en", "WE CANNOT, WE DON'T", "WE CAN NOT , WE DO N'T"),
        ("en", "'Cause I'm doin' it at 5 o'clock", "'Cause I 'm doin' it at 5 o'clock"),
        ("en", "'Hello,' said the kids' aunt...", "' Hello , ' said the kids ' aunt ..."),
        ("en", "I-I-I mean, w-what's that--", "I mean , what 's that --"),
        ("en", "My ex-wife will re-read it, bye-bye.", "My ex-wife will re-read it , bye-bye ."),
        ("en", "Mr. Li paid $1,200.50 in the U.S. today", "Mr. Li paid $ 1,200.50 in the U.S. today"),
        (
            "en",
            "(See https://example.org/a?b=1), a@example.org",
            "( See https://example.org/a?b=1 ) , a@example.org",
        ),
        ("pt", "Vou amá-lo, dar-te-ei tudo.", "Vou amá lo , dar te tudo ."),
        ("pt-BR", "N-Não, o guarda-chuva do bem-te-vi", "Não , o guarda-chuva do bem-te-vi"),
        ("pt", "Um copo d'água na segunda-feira", "Um copo d' água na segunda-feira"),
        ("hi", "मैं हिन्दी बोलता हूँ।", "मैं हिन्दी बोलता हूँ ।"),
        ("ja", "私はコーヒーが好き。", "私 は コーヒー が 好 き 。"),
    ],
)
def test_splits(language, sentence, expected):
    assert written(tokenize([sentence], language)) == expected.split()


def test_positions_restart_in_each_sentence():
    tokens = tokenize(["It's on.", "", "No, it's not"], "en")
    assert tokens.offsets.tolist() == [0, 4, 4, 9]
    assert tokens.word.tolist() == [0, 0, 1, 1, 0, 0, 1, 1, 2]
    assert tokens.start.tolist() == [0, 2, 5, 7, 0, 2, 4, 6, 9]


def test_pretokenized_text_splits_on_spaces_alone():
    assert written(tokenize(["don't stop, o_que"], "en", pretokenized=True)) == ["don't", "stop,", "o_que"]


def test_no_sentences():
    assert tokenize([], "en").offsets.tolist() == [0]


def test_a_users_grammar_is_obeyed(tmp_path):
    (tmp_path / "fr.toml").write_text('proclitics = ["l\'"]', encoding="utf-8")
    assert written(tokenize(["L'eau"], "fr", models=tmp_path)) == ["L'", "eau"]


@pytest.mark.parametrize("text", ["enclitic = []", "not toml", '[tags]\nNOUNS = "a"', 'splits = ["gonna"]'])
def test_a_bad_grammar_is_named(tmp_path, text):
    (tmp_path / "fr.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UsageError, match=r"fr\.toml"):
        tokenize(["eau"], "fr", models=tmp_path)


PIECES = st.sampled_from(
    ["n't", "'s", "-", "-lo", "-ei", "'", ".", " ", "in", "mr", "a", "İ", "d'", "em", "gonna"]
)
SENTENCES = st.lists(PIECES | st.text(max_size=3), max_size=10).map(
    lambda pieces: " ".join("".join(pieces).split())
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(SENTENCES, max_size=4), st.sampled_from(["en", "pt", "zz"]))
def test_tokens_are_ordered_slices_of_their_sentence(sentences, language):
    tokens = tokenize(sentences, language)
    assert len(set(tokens.forms)) == len(tokens.forms)
    for index, sentence in enumerate(sentences):
        plain = sentence.translate(str.maketrans("’‘ʼ´`", "'''''"))
        position = 0
        for token in range(tokens.offsets[index], tokens.offsets[index + 1]):
            start, end = tokens.start[token], tokens.end[token]
            assert position <= start < end
            assert plain[start:end] == tokens.forms[tokens.form[token]]
            assert tokens.word[token] == plain.count(" ", 0, start)
            assert position == start or not plain[position:start].strip() or "-" in plain[position:start]
            position = end
