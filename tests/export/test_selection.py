import json
from datetime import date

import pytest

from nebel.errors import UsageError
from nebel.export.formats import FORMATS

DOG, CAT, GARDEN = ("dog", "cachorro"), ("cat", "gato"), ("garden", "jardim")
TREM, COMBOIO, CAR, BOOK = ("train", "trem"), ("train", "comboio"), ("car", "carro"), ("book", "livro")
OWL, PHRASE = ("owl", "coruja"), ("give up", "desistir")


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ({}, [DOG, CAT, COMBOIO, TREM, GARDEN]),
        ({"candidates": True}, [DOG, CAT, COMBOIO, TREM, GARDEN, CAR, BOOK]),
        ({"names": True, "min_confidence": 0.97}, [DOG, CAT, ("Oliver", "Oliver")]),
        ({"seed": True}, [DOG, CAT, COMBOIO, TREM, GARDEN, OWL, CAR, BOOK]),
        ({"variety": "pt_br"}, [DOG, CAT, TREM, GARDEN]),
        ({"variety": "pt-PT"}, [DOG, CAT, COMBOIO, GARDEN]),
        ({"variety": "pt-AO"}, [DOG, CAT, GARDEN]),
        ({"sources": ["films"]}, [COMBOIO, TREM]),
        ({"sources": ["films", "inbox"]}, [COMBOIO, TREM]),  # listed by default, and still empty
        ({"sources": ["inbox"]}, []),
        ({"sources": ["lyrics", "brazil.tsv"], "seed": True}, [TREM, GARDEN]),
        ({"direction": "pt-en", "min_confidence": 0.99}, [DOG[::-1], CAT[::-1]]),
        ({"since": date(2023, 1, 1), "candidates": True}, [DOG, CAT, COMBOIO, TREM, GARDEN]),
        ({"since": date(2024, 1, 1)}, []),
    ],
)
def test_filters(selected, selection, expected):
    assert selected(**selection) == expected


def test_verdicts_decide(workspace, selected):
    workspace.judge([(*DOG, False), (*OWL, False), (*CAR, True), (*PHRASE, True)])
    assert not {DOG, OWL} & set(selected(candidates=True, seed=True, names=True))
    assert selected(reviewed=True) == selected(since=date(2024, 1, 1)) == [CAR, PHRASE]
    assert selected(only="phrases", variety="pt-BR") == [PHRASE]
    assert selected(only="words", reviewed=True) == [CAR]


@pytest.mark.parametrize("format", FORMATS)
def test_filters_combine_in_every_format(export, format):
    export(
        "x", format, seed=True, direction="pt-en", variety="pt-PT", sources=["films"], since=date(2020, 1, 1)
    )
    written = b"".join(path.read_bytes() for path in export.report.paths)
    assert b"comboio" in written
    assert not any(word in written for word in (b"trem", b"coruja", b"cachorro"))


def test_confidence_keeps_the_ranking(export):
    rows = [line.split("\t") for line in export("x.tsv", candidates=True).read_text("utf-8").splitlines()]
    assert rows[0][:3] == ["source", "target", "confidence"]
    scores = [float(row[2]) for row in rows[1:]]
    assert 1 > scores[0] > scores[1] > scores[-1] > 0


@pytest.mark.parametrize("format", FORMATS)
def test_copyrighted_sentences_leave_only_when_asked_for(workspace, export, format):
    def quotes_the_song(**selection):
        export(f"out/x.{format}", **selection)
        return any(b" o jardim" in text or b"o <b>jardim" in text for text in written())

    def written():
        return [path.read_bytes().lower() for path in export.report.paths]

    has_sentences = format in ("jsonl", "stardict", "anki", "tmx", "moses")
    assert not quotes_the_song()
    assert ("copyrighted sources" in str(export.report)) == has_sentences
    assert quotes_the_song(copyrighted=True) == has_sentences
    assert not any(b"someone" in text for text in written())


@pytest.mark.parametrize("direction", ["en-pt", "pt-en"])
def test_examples_point_at_their_terms(export, direction):
    lines = export("x.jsonl", direction=direction, copyrighted=True).read_text("utf-8").splitlines()
    assert len(lines) == 5
    for entry in map(json.loads, lines):
        assert entry["examples"]
        for example in entry["examples"]:
            for side in ("source", "target"):
                assert example[side][slice(*example[f"{side}_span"])] == entry[side]


def test_sentences_follow_the_filters(export):
    path = export("x.moses", sources=["films"], variety="pt-PT", direction="pt-en")
    assert path.with_suffix(".pt").read_text("utf-8").splitlines()[0] == "Eu vi o comboio."
    assert path.with_suffix(".en").read_text("utf-8").splitlines()[0] == "I saw the train."
    assert export.report.written == 5
    export("x.moses", since=date(2999, 1, 1))
    assert export.report.written == 0


@pytest.mark.parametrize(
    ("name", "selection", "message"),
    [
        ("x.tsv", {"direction": "en-es"}, "en-pt or pt-en"),
        ("x.tsv", {"variety": "pt"}, "such as pt-BR"),
        ("x.tsv", {"sources": ["flims"]}, "'flims'"),
        ("x.tmx", {"reviewed": True}, "holds sentences"),
        ("x.txt", {}, "omegat, muse, anki"),
        ("x.tsv", {"format": "docx"}, "no format 'docx'"),
    ],
)
def test_senseless_requests_write_nothing(export, tmp_path, name, selection, message):
    with pytest.raises(UsageError, match=message):
        export(name, **selection)
    assert not (tmp_path / name).exists()
