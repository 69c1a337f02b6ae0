"""Extreme input, and what fuzzing found. `benchmarks/limits.py` tries the limits at their full size."""

import gzip
import io
import random
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import fuzz
from nebel.align.glossary import Glossary
from nebel.align.reading import read_document
from nebel.collect.files import find_documents
from nebel.documents import LanguagePair
from nebel.errors import UnusableDocumentError
from nebel.formats import streams, xml_units
from nebel.formats.archives import stored_file
from nebel.formats.subtitles import read_subtitles
from nebel.text.cleaning import clean_cues, clean_line
from nebel.text.folding import fold
from tools.fakes.texts import sentence_pairs

EN_PT = LanguagePair("en", "pt")


def read(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    (document,) = find_documents([folder], EN_PT)
    return read_document(document.content, EN_PT, Glossary([]))


def test_a_book_on_one_line_is_read_as_prose(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE_LENGTH", 1000)
    pairs = sentence_pairs("book", 60)
    sides = map(" ".join, zip(*pairs, strict=True))
    reading = read(tmp_path, dict(zip(["x.en.txt", "x.pt.txt"], sides, strict=True)))
    assert [pair[:2] for pair in reading.pairs] == pairs


@pytest.mark.parametrize(
    ("name", "unit", "times", "limit"),
    [
        ("x.en.txt", "No. ", 600_000, "limit of 100,000 sentences"),
        ("x.en.srt", "a\n", 1_000_001, "limit of 1,000,000 lines"),
        ("x.en.srt", "a", 20_000_001, "limit of 20 MB"),
    ],
)
def test_a_file_past_a_limit_is_refused_by_its_name(tmp_path, name, unit, times, limit):
    with pytest.raises(UnusableDocumentError, match=limit):
        read(tmp_path, {name: unit * times, name.replace("en", "pt"): "Não."})


def test_a_gzip_bomb_is_refused_at_its_start_however_large_it_is(tmp_path):
    (path := tmp_path / "x.gz").write_bytes(gzip.compress(bytes(10**6)) * 5000)
    megabytes = 0
    with pytest.raises(UnusableDocumentError, match="limit of 200 times"), stored_file(path).open() as stream:
        while stream.read(10**6):
            megabytes += 1
    assert megabytes < 30


def test_a_large_gzip_of_ordinary_text_is_read_whole(tmp_path):
    text = random.Random(0).randbytes(6_000_000).hex().encode()
    (path := tmp_path / "x.gz").write_bytes(gzip.compress(text, 1))
    with stored_file(path).open() as stream:
        assert stream.read() == text


def test_xml_is_not_kept_in_memory(monkeypatch):
    monkeypatch.setattr(xml_units, "MAX_TAGS_BETWEEN_UNITS", 1000)
    grouped = io.BytesIO(b"<file>" + b"<group><note/><unit/></group>" * 2000 + b"</file>")
    places = [
        unit.getroottree().getroot().index(unit.getparent())
        for unit in xml_units.units(grouped, ["unit"], EN_PT)
    ]
    assert (len(places), max(places)) == (2000, 1)
    with pytest.raises(UnusableDocumentError, match="limit of 1,000 tags"):
        list(xml_units.units(io.BytesIO(b"<file>" + b"<a/>" * 2000), ["unit"], EN_PT))


@pytest.mark.parametrize("clean", [clean_line, lambda text: clean_cues([text])[0][0]])
@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("\x1b[1;31mRed\x1b[0m\x1b(B\x1b[K wine", "Red wine"),
        ("a\x07b\x00c\uffff\x1b d", "abc d"),
    ],
)
def test_control_codes_leave_nothing_behind(clean, raw, expected):
    assert clean(raw) == expected


@pytest.mark.parametrize("tidy", [clean_line, fold, lambda text: clean_cues([text])[0][0]])
def test_a_pile_of_combining_marks_is_cut_before_it_is_sorted(tidy):
    assert len(tidy("x" + "\u0591\u05b0" * 5000 + " y")) == 33


def test_ass_with_open_braces_and_empty_margins():
    text = "[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Main,,,,,,{\\i1}a\\Nb{x{y}\\hc " + "{" * 10**6
    with warnings.catch_warnings(action="error"):
        (cue,) = read_subtitles(text).cues
    assert cue.text == "a\nb c " + "{" * 10**6


@pytest.mark.parametrize("number", range(len(fuzz.SAMPLES)))
def test_the_fuzzer_starts_from_input_that_is_read(number):
    reader, text = fuzz.SAMPLES[number]
    assert read_document(next(iter(reader(text.encode()))), EN_PT, Glossary([])).pairs


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(range(len(fuzz.SAMPLES))),
    st.dictionaries(
        st.integers(0, 200), st.binary(max_size=2) | st.text(max_size=2).map(str.encode), max_size=4
    ),
)
def test_a_damaged_file_gives_clean_pairs_or_a_reason(number, changes):
    content = fuzz.SAMPLES[number][1].encode()
    for place, replacement in changes.items():
        content = content[:place] + replacement + content[place + 1 :]
    fuzz.read(bytes([number]) + content)
