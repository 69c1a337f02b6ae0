import pytest

from nebel.text.cleaning import clean_cues, clean_line, is_untranslated
from nebel.text.identification import guess_language, is_language
from nebel.text.sentences import split_sentences

ENGLISH = "I told you that we would be late, and now the shop is closed and there is nothing to eat at home."
PORTUGUESE = "Eu disse que você ia se atrasar, e agora a loja está fechada e não tem nada para comer em casa."
SPANISH = (
    "Te dije que era tarde, y ahora la tienda está cerrada y no hay nada en el horno, pero yo estoy bien."
)


@pytest.mark.parametrize(
    ("cue", "speech"),
    [
        ('{\\an8}<font color="red"><i>Tom &amp; I</i></font>\nare here.', ["Tom & I are here."]),
        ("- Ready?\n-Not yet.", ["Ready?", "Not yet."]),
        ("- Ready? - Not yet.", ["Ready?", "Not yet."]),
        ("<v Ana>Ready?\n<v Rui>No.", ["Ready?", "No."]),
        ("[men 1] Run!\n(door\nslams)", ["Run!"]),
        ("Stop.\nOLD MAN: Why?", ["Stop.", "Why?"]),
        ("Come[br]here.", ["Come here."]),
        ("* Thunder rolls *", []),
        ("♪ ♪", []),
        ("♪ Over the hill ♪", ["♪Over the hill"]),
        ("GET OUT OF MY HOUSE!", ["GET OUT OF MY HOUSE!"]),
        ("Take the point (2, 1) at 10:30.", ["Take the point (2, 1) at 10:30."]),
        ("Remember: if x < 3 and y > 2, stop.", ["Remember: if x < 3 and y > 2, stop."]),
        ("-5 degrees tonight.", ["-5 degrees tonight."]),
        ("Synced and corrected by Owl", []),
        ("Tradução e revisão: Coruja", []),
        ("Legendas por coruja99", []),
        ("Get more at www.example.org", []),
        ("Advertise your product or brand here", []),
        ("It was\ntranslated by a monk.", ["It was translated by a monk."]),
    ],
)
def test_cues_keep_only_speech(cue, speech):
    assert clean_cues(["Before.", cue, "After."]) == [["Before."], speech, ["After."]]


def test_names_before_colons_go_where_the_file_labels_speakers():
    cues = ["Ana: Look at me.", "Rui: I look.", "Look: a boat."]
    assert clean_cues(cues) == [["Look at me."], ["I look."], ["Look: a boat."]]


def test_lines_become_nfc_with_single_spaces():
    assert clean_line(" <b>cafe\u0301</b>\u00a0\tcom\u2028lei\u00adte<br>\ufeff") == "café com leite"


def test_untranslated_lines():
    assert is_untranslated("Okay, Ana!", "okay Ana.")
    assert not is_untranslated("No.", "Não.")


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        (
            "en",
            ["Mr. J. Smith paid 3.50 at the U.S. Mint.", '"Why?" she asked.', "So did I.", "Well... maybe."],
        ),
        ("es", ["Vino la Srta. Ruiz.", "¿Y qué?"]),
        ("de", ["Er kam am 3. Mai.", "Gut!"]),
        ("fr", ["« Viens ! »", "Il est venu."]),
    ],
)
def test_sentences(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences


def test_sentences_without_spaces():
    assert split_sentences("下雨了。我们回家吧！", "zh") == ["下雨了。", "我们回家吧！"]


def test_languages_are_guessed_only_on_evidence():
    texts = [ENGLISH, PORTUGUESE, SPANISH, "我们没有时间了，你要来吗？", "Okay", ""]
    assert [guess_language(text) for text in texts] == ["en", "pt", "es", "zh", None, None]


def test_a_language_is_denied_only_on_evidence():
    assert is_language(PORTUGUESE, "pt")
    assert not is_language(ENGLISH, "pt")
    assert not is_language(SPANISH, "pt")
    assert not is_language("mvua inanyesha sana leo asubuhi " * 40, "pt")
    assert is_language("Okay", "pt")
    assert is_language(PORTUGUESE, "gl")


@pytest.mark.parametrize(
    ("language", "cue", "speech"),
    [
        ("pt", "lsso é seu? lmpossível, eu lhe disse.", "Isso é seu? Impossível, eu lhe disse."),
        ("pt", "O último cálculo da Pão ltda.", "O último cálculo da Pão ltda."),
        ("en", "l'm sure lt's hers, and l'll ask lf l can.", "I'm sure It's hers, and I'll ask If I can."),
        ("en", "Take ln l of 5 lbs, lying down.", "Take ln l of 5 lbs, lying down."),
        ("en", "l'm told lsusb has length l, lmao.", "I'm told lsusb has length l, lmao."),
        ("cs", "To lze.", "To lze."),
    ],
)
def test_a_scanned_capital_i_is_mended(language, cue, speech):
    assert clean_cues([cue], language) == [[speech]]
