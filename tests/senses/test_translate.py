import json
import unicodedata

import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.disambiguation.texts import MAX_CHARACTERS, MAX_SENTENCE_CHARACTERS, sentences_in
from nebel.errors import NebelError, UsageError
from nebel.workspace import Workspace
from tests.senses.conftest import best, choice_for
from tests.web.conftest import serve  # noqa: F401


def test_the_context_chooses_the_sense(workspace):
    assert best(workspace, "They know the singer.", "know") == "conhecer"
    assert best(workspace, "They know that the singer arrived.", "know") == "saber"


def test_choices_are_ranked_probabilities_with_a_reason(workspace):
    found = choice_for(workspace, "We know the doctor.", "know")
    probabilities = [choice.probability for choice in found.choices]
    assert probabilities == sorted(probabilities, reverse=True)
    assert len(probabilities) == 2
    assert sum(probabilities) == pytest.approx(1)
    assert "sense(A, conhecer) :- " in found.reason


def test_a_phrasal_verb_stands_in_for_its_words(workspace):
    found = workspace.senses.translate("They gave up, doctor.")
    assert [each.word for each in found] == ["They", "gave up", "doctor"]
    assert (found[1].lemma, found[1].choices[0].translation) == ("give up", "desistir")


def test_the_other_direction_gives_the_whole_phrasal_verb(workspace):
    assert best(workspace, "Nós desistimos, professor.", "desistir") == "give up"


def test_unambiguous_and_unknown_words_and_phrases(workspace):
    found = {each.word: each for each in workspace.senses.translate("Thank you, I have books and zebras.")}
    assert [(choice.translation, choice.probability) for choice in found["books"].choices] == [("livro", 1)]
    assert found["Thank you"].choices[0].translation == "obrigado"
    assert (found["zebras"].choices, found["zebras"].reason) == ([], "unknown")


def test_before_training_the_beliefs_answer(untrained):
    found = choice_for(untrained, "We know the doctor.", "know")
    assert [choice.translation for choice in found.choices] == ["saber", "conhecer"]
    assert best(untrained, "They gave up.", "give up") == "desistir"
    assert not untrained.senses.is_trained


def test_a_partial_translation_decides_what_the_sentence_cannot(workspace):
    assert best(workspace, "We ask the doctor.", "ask", partial="Nós _ ajuda ao médico.") == "pedir"
    assert best(workspace, "We ask the doctor.", "ask", partial="Nós ___ sempre ao médico.") == "perguntar"


def test_an_answer_in_the_partial_translation_is_not_read(workspace):
    partials = [f"Nós {verb} ao médico." for verb in ("pedimos", "perguntamos", "_")]
    first, *others = (choice_for(workspace, "We ask the doctor.", "ask", partial=text) for text in partials)
    assert others == [first, first]


def test_a_rejection_holds_before_any_retraining(workspace):
    workspace.judge([("know", "conhecer", False)])
    choices = choice_for(workspace, "We know the doctor.", "know").choices
    assert [(choice.translation, choice.probability) for choice in choices] == [("saber", 1)]


def test_rejecting_a_piece_leaves_the_phrasal_verb(workspace):
    workspace.judge([("give", "desistir", False)])
    assert best(workspace, "We give up, doctor.", "give up") == "desistir"
    choices = choice_for(workspace, "We give the doctor a book.", "give").choices
    assert [choice.translation for choice in choices] == ["dar"]


def test_an_accepted_translation_with_no_examples_is_a_choice(workspace):
    workspace.judge([("know", "reconhecer", True)])
    choices = choice_for(workspace, "We know the doctor.", "know").choices
    assert choices[0].translation == "conhecer"
    assert "reconhecer" in [choice.translation for choice in choices]


def test_offsets_are_those_of_the_text_as_typed(workspace):
    text = unicodedata.normalize("NFD", "  Nós\tconhecemos   o médico.\r\n\nO médico saiu.")
    found = [each for each in workspace.senses.translate(text) if each.lemma == "médico"]
    assert [text[each.start : each.end] for each in found] == [unicodedata.normalize("NFD", "médico")] * 2
    assert found[0].start < found[1].start
    assert found[0].choices[0].translation == "doctor"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.sampled_from("aA. \t\n\ré\u0301\u200b\xa0\0。語")) | st.text())
def test_any_text_gives_clean_sentences_that_lead_back_to_it(text):
    for sentence, origins in sentences_in(text, "en"):
        assert sentence == " ".join(sentence.split()) != ""
        for character, (start, end) in zip(sentence, origins, strict=True):
            assert character == " " or character in unicodedata.normalize("NFC", text[start:end])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "empty"),
        ("Hi. " * MAX_CHARACTERS, {}, f"{MAX_CHARACTERS:,}"),
        ("go " * MAX_SENTENCE_CHARACTERS, {}, f"{MAX_SENTENCE_CHARACTERS:,}"),
        ("We know. We ask.", {"partial": "Nós _."}, "one sentence"),
        ("We know.", {"language": "fr"}, "en-pt"),
    ],
    ids=["empty", "long text", "long sentence", "partial", "language"],
)
def test_refusals_say_why(workspace, text, options, message):
    with pytest.raises(UsageError, match=message):
        workspace.senses.translate(text, **options)


def test_an_empty_workspace_says_what_to_do(tmp_path):
    senses = Workspace(tmp_path).senses
    for ask in (senses.train, senses.evaluate, lambda: senses.translate("Hello.")):
        with pytest.raises(NebelError, match="nebel learn"):
            ask()


def test_the_command_follows_the_contract(nebel):
    status, output, _ = nebel("translate", "I know the doctor.", "--json")
    know = json.loads(output)[1]
    assert status == 0
    assert list(know) == ["word", "start", "end", "lemma", "choices", "reason"]
    assert (know["word"], know["start"], know["end"]) == ("know", 2, 6)
    assert list(know["choices"][0]) == ["translation", "probability"]
    assert "conhecer" in nebel("translate", "I know the doctor.")[1]
    assert nebel("translate", "...")[:2] == (0, "")
    assert nebel("translate", "")[0] == 2


def test_the_api_and_the_page(serve, workspace):  # noqa: F811
    site, question = serve(workspace), {"text": "I know the doctor. <script>alert(1)</script>"}
    answer = requests.get(f"{site}/api/translate", question).json()
    assert answer[1]["choices"][0]["translation"] == "conhecer"
    assert requests.post(f"{site}/api/translate", json=question).json() == answer
    assert requests.post(f"{site}/api/translate", json={"text": ""}).status_code == 400
    page = requests.get(f"{site}/translate", question).text
    assert "conhecer" in page
    assert "<script>alert" not in page
    assert "The text is empty" in requests.get(f"{site}/translate", {"text": " "}).text
