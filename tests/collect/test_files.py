import gzip
import io
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.collect.files import find_documents, guess_languages, survey
from nebel.documents import Bitext, FilePair, LanguagePair, Unreadable, pack_content
from nebel.formats import archives, streams

EN_PT = LanguagePair("en", "pt")


def write(folder, files):
    """A list of names makes files that each hold their own name."""
    for name in files:
        content = files[name] if isinstance(files, dict) else name
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def found(folder, files):
    write(folder, files)
    return list(find_documents([folder], EN_PT))


def sides(document):
    files = document.content
    return tuple("+".join(file.content.decode() for file in side) for side in (files.source, files.target))


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pair",
    [
        ("x.en.srt", "x.pt-BR.srt"),
        ("X.EN.SRT", "x.Pt.vtt"),
        ("en/x.srt", "pt/x.srt"),
        ("English/Season 1/x.srt", "Português/Season 1/x.srt"),
        ("English/Johnny English.srt", "Português/Johnny English.srt"),
        ("en/Dr. No.srt", "pt/Dr. No.srt"),
        ("Show.S01E02.720p.WEB.eng.srt", "Show 1x02 pob.srt"),
        ("English/The.Show.S01E02.720p.srt", "Português/O Programa - T01E02.srt"),
        ("Show.S01E02.ENG.HDTV-GRP.srt", "Show.S01E02.PT-BR.1080p.srt"),
        ("Film.2010.1080p.BluRay.x264.English.srt", "Film (2010) [pob].srt"),
        ("Film.DVDRip.eng.srt", "Film 2010 por.srt"),
        ("originals/x.en.srt", "mine/x.pt.srt"),
        ("x.srt", "x.pt.srt"),
        ("x.en.srt", "x.srt"),
        ("Show.S01E02.The.Title.720p.x264-GRP.srt", "Show.S01E02.720p.pt-BR.srt"),
        ("en_song.txt", "pt_song.txt"),
        ("Subs/2_English.srt", "Subs/3_Portuguese.srt"),
    ],
)
def test_names_that_pair(tmp_path, pair):
    clutter = ["x.en.mkv", "x.pt.mkv", ".x.en.srt", ".git/y.en.srt", "README.txt", "v.en.idx", "v.en.sub"]
    (document,) = found(tmp_path, [*pair, *clutter])
    assert sides(document) == pair
    assert document.name == str(tmp_path / pair[1])


def test_episodes_of_two_shows_are_kept_apart(tmp_path):
    pairs = [(f"{show}.S01E0{n}.WEB.eng.srt", f"{show} 1x0{n} pob.srt") for show in "AB" for n in (1, 2)]
    assert list(map(sides, found(tmp_path, [name for pair in pairs for name in pair]))) == pairs


def test_each_variety_is_a_document_and_other_languages_are_passed_over(tmp_path):
    documents = found(tmp_path, ["x.en.srt", "x.pt.srt", "x.pt-BR.srt", "x.fr.srt"])
    assert [(sides(d), d.variety) for d in documents] == [
        (("x.en.srt", "x.pt-BR.srt"), "pt-BR"),
        (("x.en.srt", "x.pt.srt"), None),
    ]


def test_the_plain_original_is_preferred(tmp_path):
    forced, sdh, pair = found(tmp_path, ["x.en.forced.srt", "x.en.sdh.srt", "x.en.srt", "x.pt.srt"])
    assert sides(pair) == ("x.en.srt", "x.pt.srt")
    assert forced.content == sdh.content == Unreadable("x.en.srt was read in its place")


def test_parts_of_a_film_are_joined(tmp_path):
    (document,) = found(tmp_path, ["Film.cd2.en.srt", "Film.CD1.en.srt", "Film.pt.srt"])
    assert sides(document) == ("Film.CD1.en.srt+Film.cd2.en.srt", "Film.pt.srt")


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["Show.S01E01.en.srt", "Show.S01E02.pt.srt"], "partner"),
        (["a.en.srt", "b.pt.srt"], "partner"),
        (["x.srt"], "gives no language"),
        (["x.es.srt"], "says Spanish, but this workspace learns en-pt"),
        (["x.rar"], "unpack"),
        (["x.xlsx"], "save the sheet as CSV"),
        (["x.zip"], "cannot be unpacked"),
        (["x.tmx.gz"], "cannot be unpacked"),
    ],
)
def test_files_that_cannot_be_used_say_why(tmp_path, names, cause):
    documents = found(tmp_path, names)
    assert [document.name for document in documents] == [str(tmp_path / name) for name in names]
    assert all(cause in document.content.reason for document in documents)


def test_two_files_given_together_are_a_pair(tmp_path):
    write(tmp_path, ["first.srt", "second.srt", "other.en.srt"])
    for names, expected in [
        (["second.srt", "first.srt"], ("second.srt", "first.srt")),
        (["first.srt", "other.en.srt"], ("other.en.srt", "first.srt")),
    ]:
        (document,) = find_documents([tmp_path / name for name in names], EN_PT)
        assert sides(document) == expected


def test_a_missing_or_unknown_file_is_named(tmp_path):
    write(tmp_path, ["notes.docx"])
    gone, unknown = find_documents([tmp_path / "gone.srt", tmp_path / "notes.docx"], EN_PT)
    assert "gone.srt cannot be read" in gone.content.reason
    assert "no format that Nebel reads" in unknown.content.reason


def test_a_file_that_vanishes_does_not_stop_the_rest(tmp_path):
    write(tmp_path, ["a.en.srt", "a.pt.srt", "b.en.srt", "b.pt.srt"])
    findings = survey([tmp_path], EN_PT)
    (tmp_path / "a.en.srt").unlink()
    assert [type(d.content) for finding in findings for d in finding.documents()] == [Unreadable, FilePair]


def test_link_loops_and_names_that_are_not_utf8(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    (document,) = found(tmp_path, {os.fsdecode(b"caf\xe9.%s.srt" % code): "x" for code in (b"en", b"pt")})
    assert document.name.encode().endswith(rb"caf\xe9.pt.srt")
    assert pack_content(document.content)


@pytest.mark.parametrize(
    ("english", "portuguese", "kind"),
    [
        ("The bread is hot.\nI lost the key.\n", "O pão está quente.\nEu perdi a chave.\n", Bitext),
        ("The bread is hot.\nI lost the key.\n", "O pão está quente. Eu perdi a chave.\n", FilePair),
        ("the night is long\nthe road is cold\n", "a noite é longa\na estrada é fria\n", FilePair),
        ("{1}{50}The bread is hot.\n", "{1}{50}O pão está quente.\n", FilePair),
    ],
)
def test_text_files_are_bitext_only_if_they_match_sentence_for_sentence(tmp_path, english, portuguese, kind):
    (document,) = found(tmp_path, {"x.en.txt": english, "x.pt.txt": portuguese})
    assert isinstance(document.content, kind)


def test_archives_are_read_as_folders(tmp_path):
    corpus, subtitles = found(
        tmp_path,
        {
            "c.zip": zipped(
                {"c.en": "yes\n", "c.pt_BR.gz": gzip.compress(b"sim\n"), "__MACOSX/c.en": "", "README": ""}
            ),
            "season.eng.zip": zipped({"../e1.srt": "one"}),
            "season.pob.zip": zipped({"../e1.srt": "um"}),
        },
    )
    assert (corpus.name, corpus.variety) == (f"{tmp_path}/c.zip#c.pt_BR.gz#1-1", "pt-BR")
    assert corpus.content == Bitext(["yes"], ["sim"])
    assert sides(subtitles) == ("one", "um")
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("x.zip", zipped({"x.tsv": "a\tb\n" * 500_000}), "200 times"),
        ("x.tsv.gz", gzip.compress(b"a\tb\n" * 500_000), "200 times"),
        ("x.zip", zipped({f"{n}.tsv": "" for n in range(4)}), "limit of 3 files"),
        ("x.zip", zipped({"inner.zip": zipped({})}), "one level"),
        ("x.po", b"#" * 1_000_001, "limit of 1 MB"),
        ("x.tsv", b"a" * 1_000_001, "limit of 1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_are_named(tmp_path, monkeypatch, name, content, limit):
    monkeypatch.setattr(archives, "_HARMLESS_BYTES", 1000)
    monkeypatch.setattr(archives, "MAX_MEMBERS", 3)
    monkeypatch.setattr(streams, "MAX_WHOLE_FILE_BYTES", 1_000_000)
    (document,) = found(tmp_path, {name: content})
    assert limit in document.content.reason


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.dictionaries(st.integers(0, 119), st.integers(0, 255), max_size=3))
def test_a_damaged_zip_never_raises(tmp_path_factory, damage):
    content = bytearray(zipped({"x.tsv": "yes\tsim\n"}))
    for place, value in damage.items():
        content[place % len(content)] = value
    for document in found(tmp_path_factory.mktemp("zip"), {"x.zip": bytes(content)}):
        assert isinstance(document.content, Unreadable) or document.content == Bitext(["yes"], ["sim"])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["train.es", "train.en"], ("en", "es")),
        (["x.de.srt", "x.fr.srt"], ("de", "fr")),
        (["x.en.srt", "x.de.srt", "x.pt.srt"], ("en", "pt")),
        (["x.srt", "x.es.srt"], ("en", "es")),
        (["English/Dr. No.srt", "Español/Dr. No.srt"], ("en", "es")),
        (["memory.es-en.tmx"], ("en", "es")),
        (["de/LC_MESSAGES/app.mo"], ("en", "de")),
        (["x.srt", "film.ts", "run.pl"], None),
        (["film.ts", "run.pl"], None),
    ],
)
def test_guessing_languages(tmp_path, names, expected):
    write(tmp_path, names)
    assert guess_languages([tmp_path]) == expected


ENGLISH = "I told you that the shop is closed, and there is nothing to eat."
SPANISH = "Te dije que la tienda está cerrada, y no hay nada en el horno, pero yo estoy bien."


@pytest.mark.parametrize(
    "files",
    [
        {"train.src": ENGLISH, "train.tgt": SPANISH},
        {"train.src": SPANISH, "train.tgt": ENGLISH},
        {"a.txt": SPANISH, "b.txt": ENGLISH},
        {"a.tsv": f"{ENGLISH}\t{SPANISH}"},
        {"a.csv": f'Title\nSpanish;English\n"{SPANISH}";"{ENGLISH}"'},
        {"a.po": f'msgid ""\nmsgstr "Language: es\\n"\n\nmsgid "{ENGLISH}"\nmsgstr "{SPANISH}"'},
        {
            "a.tmx": f'<tu><tuv lang="es"><seg>{SPANISH}</seg></tuv>'
            f'<tuv lang="en"><seg>{ENGLISH}</seg></tuv></tu>'
        },
    ],
    ids=" ".join,
)
def test_where_names_give_no_languages_the_text_does(tmp_path, files):
    write(tmp_path, files)
    paths = [tmp_path / name for name in files]
    assert (languages := guess_languages(paths)) == ("en", "es")
    assert [document.content for document in find_documents(paths, languages)] == [
        Bitext([ENGLISH], [SPANISH])
    ]
