"""Moses files, TMX, XLIFF and gettext, as they reach the learner."""

import io

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.collect.files import find_documents
from nebel.documents import Bitext, LanguagePair, Unreadable
from nebel.formats import streams
from nebel.formats.archives import stored_file
from nebel.formats.bitext import parallel_segments
from nebel.formats.messages import message_segment

EN_PT = LanguagePair("en", "pt")
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def read(folder, files, encoding="utf-8", languages=EN_PT):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return list(find_documents([folder], languages))


def pairs(documents):
    return [pair for d in documents for pair in zip(d.content.source, d.content.target, strict=True)]


def tmx(*units, prologue=""):
    body = "".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>{prologue}<tmx version="1.4"><body>{body}</body></tmx>'


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_moses_files_come_in_portions_in_any_encoding(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(streams, "_BLOCK_BYTES", 20_000)
    expected = [(f"It is not lesson {n}…", f"Não é a lição {n}…") for n in range(2500)]
    files = {
        f"x.{code}": "".join(f"{pair[side]}\r\n" for pair in expected) for side, code in enumerate(EN_PT)
    }
    documents = read(tmp_path, files, encoding)
    assert [d.name.partition("#")[2] for d in documents] == ["1-2000", "2001-2500"]
    assert pairs(documents) == expected


def test_only_line_feeds_end_a_record_and_empty_sides_keep_their_place(tmp_path):
    documents = read(tmp_path, {"x.en": "a\rb\u2028c\x85d\te\n\nlast", "x.pt": "um\ndois\núltimo\n\n"})
    assert pairs(documents) == [("a b c d e", "um"), ("", "dois"), ("last", "último")]


def test_unequal_line_counts_are_refused_before_any_portion(tmp_path):
    (document,) = read(tmp_path, {"x.en": "a\n" * 4001, "x.pt": "b\n" * 4000})
    assert "x.en has 4,001 lines and x.pt has 4,000" in document.content.reason


@seeded
@given(st.lists(st.tuples(*[st.text("aç \t\r\u2028", max_size=8)] * 2), max_size=8))
def test_parallel_lines_keep_their_number_and_words(tmp_path_factory, rows):
    paths = [tmp_path_factory.mktemp("lines") / name for name in "ab"]
    for side, path in enumerate(paths):
        path.write_bytes("".join(f"{row[side]}\n" for row in rows).encode())
    assert [segment[:2] for segment in parallel_segments(*map(stored_file, paths), EN_PT)] == rows


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_tmx_loses_inline_codes_and_keeps_varieties_apart(tmp_path, encoding):
    memory = tmx(
        {
            "PT-BR": "O <bpt>&lt;b></bpt>ônibus<ept>&lt;/b></ept>\nnão vem",
            "EN-US": "The<ph>{1}</ph>bus <hi>is</hi> late",
        },
        {"en": "The train", "pt-PT": "O comboio", "pt-BR": "O trem", "fr": "Le train"},
        {"en": "Alone"},
        prologue='<!DOCTYPE tmx SYSTEM "tmx14.dtd">',
    )
    brazil, portugal = read(tmp_path, {"m.tmx": memory}, encoding)
    assert pairs([brazil]) == [("The bus is late", "O ônibus não vem"), ("The train", "O trem")]
    assert (brazil.variety, portugal.variety) == ("pt-BR", "pt-PT")
    assert portugal.name.endswith("m.tmx#pt-PT:1-1")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tmx({"en": "a", "pt": "b"})[:-20], "malformed"),
        (tmx({"en": "&e;", "pt": "b"}, prologue='<!DOCTYPE tmx [<!ENTITY e "text">]>'), "never expanded"),
        (tmx({"en": "<hi>" * 5000, "pt": "b"}), "depth"),
        (tmx({"en": "a", "de": "b"}), "its languages are de, en"),
        (tmx(), "no finished translation"),
        ("", "malformed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_memory_fails_alone(tmp_path, content, cause):
    bad, good = read(tmp_path, {"a.tmx": content, "b.tmx": tmx({"en": "yes", "pt": "sim"})})
    assert cause in bad.content.reason
    assert good.content == Bitext(["yes"], ["sim"])


XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en-US" target-language="pt-BR"><body><group>
<trans-unit><source>Open <g>the</g> door<x/></source><target>Abra <g>a</g> porta<x/></target>
  <alt-trans><source>Shut</source><target>Feche</target></alt-trans></trans-unit>
<trans-unit><source>Yes. No.</source>
  <seg-source><mrk mtype="seg" mid="1">Yes.</mrk> <mrk mtype="seg" mid="2">No.</mrk></seg-source>
  <target><mrk mtype="seg" mid="1">Sim.</mrk> <mrk mtype="seg" mid="2">Não.</mrk></target></trans-unit>
<trans-unit><source>Draft</source><target state="needs-review-translation">Vento</target></trans-unit>
<trans-unit translate="no"><source>Code</source><target>Código</target></trans-unit>
<trans-unit><source>Untranslated</source></trans-unit>
</group></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0"
srcLang="pt-BR" trgLang="en"><file>
<unit><segment><source>Abra <pc>a</pc> porta<ph/></source>
<target>Open <pc>the</pc> door<ph/></target></segment></unit>
<unit><segment><source>Sim.</source><target>Yes.</target></segment><ignorable><source> </source></ignorable>
<segment><source>Não.</source><target>No.</target></segment></unit></file></xliff>"""


@pytest.mark.parametrize("content", [XLIFF_1, XLIFF_2], ids=["1.2", "2.0 reversed"])
def test_xliff_gives_finished_segments(tmp_path, content):
    (document,) = read(tmp_path, {"x.XLF": content})
    assert pairs([document]) == [("Open the door", "Abra a porta"), ("Yes.", "Sim."), ("No.", "Não.")]
    assert document.variety == "pt-BR"


CATALOGUE = r"""msgid ""
msgstr "Language: pt_BR\nContent-Type: text/plain; charset=UTF-8\n"

msgid "%d lesson"
msgid_plural "%d lessons"
msgstr[0] "%d lição"
msgstr[1] "%d lições"

msgctxt "menu"
msgid "E_xit"
msgstr "_Sair"

#, fuzzy
msgid "Open"
msgstr "Fechar"

msgid "Untranslated"
msgstr ""

#~ msgid "Old"
#~ msgstr "Velho"
"""
MESSAGES = [("lesson", "lição"), ("lessons", "lições"), ("Exit", "Sair")]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_po_gives_finished_messages(tmp_path, encoding):
    (document,) = read(tmp_path, {"app.po": CATALOGUE}, encoding)
    assert (pairs([document]), document.variety) == (MESSAGES, "pt-BR")


def test_mo_equals_po_and_other_locales_are_passed_over(tmp_path):
    compiled = polib.pofile(CATALOGUE).to_binary()
    files = {f"{locale}/LC_MESSAGES/app.mo": compiled for locale in ("de", "en_GB", "pt_BR", "sr@latin")}
    assert pairs(read(tmp_path, files)) == MESSAGES


def test_a_catalogue_serves_either_direction(tmp_path):
    documents = read(tmp_path, {"app.po": CATALOGUE}, languages=LanguagePair("pt", "en"))
    assert pairs(documents) == [pair[::-1] for pair in MESSAGES]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (("Copy %(name)s to {0} %1$s", "Copiar <b>$unit.name|</b> para %s"), ("Copy to", "Copiar para")),
        (("&Save", "Salvar (&S)"), ("Save", "Salvar")),
        (("female^Ready", "Pronta"), ("Ready", "Pronta")),
        (("Set file_name.", "Defina file_name."), ("Set file_name.", "Defina file_name.")),
        (("50% of R&D", "50% de P&D"), ("50% of R&D", "50% de P&D")),
    ],
)
def test_placeholders_and_accelerators(message, expected):
    assert tuple(" ".join(text.split()) for text in message_segment(*message)[:2]) == expected


SAMPLES = {
    "x.po": CATALOGUE.encode(),
    "x.mo": polib.pofile(CATALOGUE).to_binary(),
    "x.xlf": XLIFF_1.encode(),
    "x.tmx": tmx({"en": "yes", "pt": "sim"}).encode(),
    "x.csv": b'en,pt\n"yes, sir","sim, senhor"\n',
}


@pytest.mark.parametrize("name", SAMPLES)
@seeded
@given(st.dictionaries(st.integers(0, 900), st.binary(max_size=2), min_size=1, max_size=4))
def test_damage_gives_pairs_or_a_reason(tmp_path_factory, name, damage):
    content = bytearray(SAMPLES[name])
    for place, junk in damage.items():
        content[place % len(content) : place % len(content) + 1] = junk
    documents = read(tmp_path_factory.mktemp("damaged"), {name: bytes(content)})
    assert documents
    assert all(isinstance(d.content, Unreadable) or pairs([d]) for d in documents)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_blocks_may_end_within_a_character(monkeypatch, encoding, line_end):
    lines = ["我们上班了，今天下雨。"] * 900  # in UTF-16, 上 holds the byte of a line feed
    for size in (5000, 5001, 5002):
        monkeypatch.setattr(streams, "_BLOCK_BYTES", size)
        stream = io.BytesIO(line_end.join(lines).encode(encoding))
        assert list(streams.text_lines(stream, ["en", "zh"])) == lines


def test_a_corpus_may_have_the_line_ends_of_an_old_mac(tmp_path):
    assert pairs(read(tmp_path, {"x.en": "yes\nno\n", "x.pt": "sim\rnão\r"})) == [
        ("yes", "sim"),
        ("no", "não"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_after_a_long_run_of_ascii(monkeypatch, encoding):
    monkeypatch.setattr(streams, "_BLOCK_BYTES", 1000)
    lines = ["plain words"] * 200 + ["Um café, por favor. Não há pão."]
    stream = io.BytesIO("\n".join(lines).encode(encoding))
    assert list(streams.text_lines(stream, ["en", "pt"])) == lines
