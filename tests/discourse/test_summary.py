import pytest

from nebel.discourse.stages import Models, read
from nebel.discourse.summary import spell_out


def test_the_summary_names_what_it_left_out(analyst, story):
    (extract,) = analyst.summarize(story)
    assert extract.sentence == 2
    assert extract.text.startswith("Helena Prado disse que o novo museu")
    assert (extract.replacements[0].old, extract.replacements[0].new) == ("Ela", "Helena Prado")


def test_a_whole_text_is_left_as_it_is(analyst, story):
    assert " ".join(extract.text for extract in analyst.summarize(story, 99)) == story


@pytest.mark.parametrize(
    ("sentence", "head", "expected"),
    [
        ("Ela cresceu.", "ela", "A Embraer cresceu."),
        ("O banco gosta dela.", "ela", "O banco gosta da Embraer."),
        ("Ele confia na empresa.", "empresa", "Ele confia na Embraer."),
        ("Segundo a empresa, choveu.", "empresa", "Segundo a Embraer, choveu."),
        ("O banco comprou-a ontem.", "a", "O banco comprou a Embraer ontem."),
        ("O banco quer comprá-la.", "la", "O banco quer comprar a Embraer."),
        ("O banco não a comprou.", "a", "O banco não comprou a Embraer."),
        ("O banco deu-lhe dinheiro.", "lhe", "O banco deu-lhe dinheiro."),
    ],
)
def test_replacements_keep_the_grammar(sentence, head, expected):
    reading = read(["A Embraer teve lucro.", sentence], Models("pt"))
    (mention,) = (mention for mention in reading.mentions if mention.head.lower == head)
    (extract,) = spell_out(reading, [[reading.mentions[0], mention]], {1})
    assert extract.text == expected
