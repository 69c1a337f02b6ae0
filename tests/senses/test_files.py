"""Senseval files and n-best lists, all model-written."""

import gzip

import pytest

from nebel.errors import NebelError
from nebel.senses.senseval import contexts_of, read_instances
from nebel.senses.sentences import Reader

RIVER = "We fished all day . The river <head>bank</head> was muddy ."
MONEY = "Smith & Co. were n't paid . The <head>bank</head> lent money at the café ."


def senseval(*instances, item="bank.n"):
    return f'<lexelt item="{item}">\n' + "".join(
        f'<instance id="i{n}">\n'
        + "".join(f'<answer instance="i{n}" senseid="{sense}"/>\n' for sense in senses)
        + f"<context>\n{text}\n</context>\n</instance>\n"
        for n, (text, *senses) in enumerate(instances)
    ) + "</lexelt>\n"  # fmt: skip


def test_senseval_prints_an_answer_key(nebel, tmp_path):
    training = senseval(*[(RIVER, "shore")] * 3, *[(MONEY, "firm")] * 3, (MONEY, "firm", "building"))
    training += senseval((RIVER, "only"), item="other.n")
    (tmp_path / "train.gz").write_bytes(gzip.compress(f"<corpus>{training}</corpus>".encode()))
    test = senseval(["A <head>bank</head> lent it money ."], ["It was a muddy river <head>bank</head> ."])
    (tmp_path / "test").write_bytes((test + senseval([MONEY], item="other.n")).encode("cp1252"))
    status, output, _ = nebel("senses", "senseval", tmp_path / "train.gz", tmp_path / "test")
    assert (status, output) == (0, "bank.n i0 firm\nbank.n i1 shore\nother.n i0 only\n")
    status, _, errors = nebel("senses", "senseval", tmp_path / "test", tmp_path / "train.gz")
    assert status == 1
    assert "training file first" in errors


def test_the_head_is_found_in_its_own_sentence(tmp_path):
    (tmp_path / "x").write_text(senseval([f"A bank failed . {MONEY} Then it rained ."]), encoding="utf-16")
    ((sentence, position, surroundings),) = contexts_of(read_instances(tmp_path / "x", "en"), Reader("en"))
    assert (sentence.text, position, len(surroundings)) == ("The bank lent money at the café.", 1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [("plain text", "no <instance>"), (senseval(["no head"]), "<head>"), (senseval([RIVER * 500]), "20,000")],
    ids=["plain", "headless", "long"],
)
def test_a_wrong_senseval_file_is_named(tmp_path, text, message):
    (tmp_path / "wrong.xml").write_text(text)
    with pytest.raises(NebelError, match=rf"wrong\.xml.*{message}"):
        read_instances(tmp_path / "wrong.xml", "en")


@pytest.fixture
def files(tmp_path):
    texts = {
        "source": "We know the doctor.\nThey know that the teacher left.\n",
        "nbest": "0 ||| Nós sabemos o médico. ||| LM0= -1 ||| -1.0 ||| 0-0\n"
        "0 ||| Nós conhecemos o médico. ||| LM0= -2 ||| -1.5 ||| 0-0\n"
        "1 ||| Eles sabem que o professor saiu. ||| LM0= -1 ||| -1.0\n"
        "1 ||| Eles conhecem que o professor saiu. ||| LM0= -2 ||| -1.2\n",
        "references": "Nós conhecemos o médico.\nEles sabem que o professor saiu.\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return [tmp_path / name for name in texts]


def test_tuning_lifts_the_right_sense(nebel, files):
    source, nbest, references = files
    status, output, errors = nebel("senses", "rerank", source, nbest, "--references", references, "--best")
    assert (status, output) == (0, references.read_text(encoding="utf-8"))
    assert errors.endswith("-> 100.00.\n")


def test_the_list_keeps_its_format_and_gains_the_feature(nebel, files):
    first, second, *_ = nebel("senses", "rerank", *files[:2], "--weight", 2)[1].splitlines()
    number, text, features, score, alignment = first.split(" ||| ")
    assert (number, text, alignment) == ("0", "Nós conhecemos o médico.", "0-0")
    assert features.split()[:3] == ["LM0=", "-2", "Senses0="]
    assert float(score) == pytest.approx(-1.5 + 2 * float(features.split()[3]), abs=1e-3)
    assert "sabemos" in second
    assert nebel("senses", "rerank", *files[:2], "--weight", 0, "--best")[1].startswith("Nós sabemos")


def test_wrong_rerank_input_is_explained(nebel, files):
    source, nbest, _ = files
    assert nebel("senses", "rerank", source, nbest)[0] == 2
    assert "source, line 1" in nebel("senses", "rerank", nbest, source, "--weight", 1)[2]
    source.write_text("We know the doctor.\n")
    assert "2 sentences" in nebel("senses", "rerank", source, nbest, "--weight", 1)[2]
