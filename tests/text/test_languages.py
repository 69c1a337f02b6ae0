from pathlib import Path

import pytest

from nebel.errors import UsageError
from nebel.text.languages import identify, language_of, parse_pair


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (("en", None), ["en", "ENG", "English", "Inglês"]),
        (("pt", None), ["pt", "por", "Português", "Portugue\u0302s", "portugues"]),
        (
            ("pt", "pt-BR"),
            ["pt-BR", "pt_br", "pob", "Português (Brasil)", "pt_BR.UTF-8", "Brazilian Portuguese"],
        ),
        (("en", "en-ZA"), ["en-ZA"]),
        (("ceb", None), ["ceb"]),
        (None, ["", "xx", "glossary"]),
    ],
)
def test_spellings(expected, spellings):
    assert {identify(spelling) for spelling in spellings} == {expected}


@pytest.mark.parametrize(
    "text", ["en-pt", "EN_PT", "eng,por", "en-pt-BR", "en-US-pt_br", "English-Portuguese"]
)
def test_pairs(text):
    assert parse_pair(text) == ("en", "pt")


@pytest.mark.parametrize("text", ["", "en", "pt-BR", "en-en", "en-xx", "en-pt-fr"])
def test_what_is_no_pair_is_a_usage_error(text):
    with pytest.raises(UsageError, match="such as en-pt"):
        parse_pair(text)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("x.pt-BR.srt", ("pt", "pt-BR")),
        ("x.br.srt", ("pt", "pt-BR")),
        ("Show 1x02 pob.srt", ("pt", "pt-BR")),
        ("x.en.hi.srt", ("en", None)),
        ("x.hi.srt", ("hi", None)),
        ("The.English.Patient.fr.forced.srt", ("fr", None)),
        ("OpenSubtitles.en-pt_BR.pt_BR", ("pt", "pt-BR")),
        ("news.en-pt.pt.txt", ("pt", None)),
        ("Español/Season 1/x.srt", ("es", None)),
        ("It Follows.srt", None),
        ("en-pt/x.srt", None),
    ],
)
def test_language_of_a_path(path, expected):
    assert language_of(Path(path)) == expected
