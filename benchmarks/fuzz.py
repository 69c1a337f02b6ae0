"""Fuzz Nebel's own readers, guided by coverage. It needs `pip install atheris`.

    python -m benchmarks.fuzz [-max_total_time=300] [other libFuzzer options]

An input's first byte chooses the reader. The reader must refuse the rest with a reason, or give clean
pairs. Anything else stops the run, and is saved as `crash-*` in the current folder.
"""

import io
import sys
import tempfile
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import IO

from nebel.align.glossary import Glossary
from nebel.align.reading import read_document
from nebel.documents import Content, FilePair, LanguagePair, Passages, TextFile
from nebel.errors import UnusableDocumentError
from nebel.formats.bitext import Segment, portions
from nebel.formats.gettext import read_catalogue
from nebel.formats.pages import parse_page
from nebel.formats.tables import table_segments
from nebel.formats.tmx import read_tmx
from nebel.formats.verses import best_pair, verse_blocks
from nebel.formats.xliff import read_xliff
from nebel.text.analysis import analyse

LANGUAGES = LanguagePair("en", "pt")
SIDES = b"\n====\n"  # parts the two files of a pair

Reader = Callable[[bytes], Iterable[Content]]


def _files(content: bytes) -> Iterable[Content]:
    source, _, target = content.partition(SIDES)
    yield FilePair([TextFile("x.en", source)], [TextFile("x.pt", target)])


def _page(content: bytes) -> Iterable[Content]:
    page = parse_page("http://site.invalid/a/", content, LANGUAGES)
    page.links(), page.alternates(), page.language
    yield from filter(None, [best_pair(verse_blocks(page, [], LANGUAGES), LANGUAGES)])
    yield Passages(page.paragraphs()[::2], page.paragraphs()[1::2])


def _bilingual(read: Callable[[IO[bytes], LanguagePair], Iterable[Segment]]) -> Reader:
    return lambda content: (portion.bitext for portion in portions(read(io.BytesIO(content), LANGUAGES)))


def _both(template: str) -> str:
    sides = ("I lost the key.", "Where is it?"), ("Eu perdi a chave.", "Onde está?")
    return SIDES.decode().join(template.replace("ONE", one).replace("TWO", two) for one, two in sides)


# Each reader, with a well-formed input to start from.
SAMPLES: list[tuple[Reader, str]] = [
    (
        _files,
        _both("1\n00:00:01,000 --> 00:00:02,500\n<i>ONE</i>\n\n2\n0:0:3 --> 0:0:5\n- TOM: TWO [door]\n"),
    ),
    (
        _files,
        _both("WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000 line:1\n<v A>ONE&amp;\n\n0:3 --> 0:4\n♪ TWO\n"),
    ),
    (_files, _both("[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\i1}ONE\\NTWO\n")),
    (_files, _both("{1}{1}25\n{25}{50}{y:i}ONE|/TWO\n")),
    (_files, _both("[ar:A]\n[00:01.00][00:09.00]ONE\n[00:03.50]TWO\n")),
    (_files, _both("ONE Mr. A. (B)\n\nTWO\n")),
    (
        _bilingual(lambda stream, languages: table_segments(stream, languages, "x")),
        'sep=;\nTitle\nEnglish;pt-BR;count\n"I lost ""the"" key.";Eu perdi a chave.;1\n',
    ),
    (
        _bilingual(lambda stream, languages: table_segments(stream, languages, "x.pt-en")),
        '1\t"Eu perdi\na chave."\tI lost the key.\n2\tOnde?\tWhere?\n',
    ),
    (
        _bilingual(read_tmx),
        '<tmx><body><tu><tuv xml:lang="en"><seg>The <bpt>b</bpt><hi>key</hi><ph/></seg></tuv>'
        '<tuv lang="pt-BR"><seg>A chave</seg></tuv></tu></body></tmx>',
    ),
    (
        _bilingual(read_xliff),
        '<xliff><file source-language="en" target-language="pt"><trans-unit><source>The _key %s</source>'
        '<target><mrk mtype="seg" mid="1">A c&amp;have</mrk></target></trans-unit></file></xliff>',
    ),
    (
        _bilingual(lambda stream, languages: read_catalogue(stream, languages, None)),
        'msgid ""\nmsgstr "Language: pt\\n"\n\n#, c-format\nmsgid "%d _key"\nmsgid_plural "{n} keys"\n'
        'msgstr[0] "%d chave"\nmsgstr[1] "chaves &amp;"\n',
    ),
    (
        _page,
        '<html lang="en"><base href="/b"><link hreflang="pt" href="//[p"><main><a href="c#d">e</a>'
        f"<p>{'I have the key<br>' * 4}</p><p class='t'>{'Eu não tenho a chave<br>' * 4}</p></main>",
    ),
]


def read(data: bytes) -> None:
    reader, _ = SAMPLES[int.from_bytes(data[:1]) % len(SAMPLES)]
    with suppress(UnusableDocumentError):
        for content in reader(data[1:]):
            *sides, confidences = zip(*read_document(content, LANGUAGES, Glossary([])).pairs, strict=True)
            assert all(0 <= confidence <= 1 for confidence in confidences), confidences
            for texts, language in zip(sides, LANGUAGES, strict=True):
                for text in texts:
                    assert text and text == " ".join(unicodedata.normalize("NFC", text).split()), repr(text)
                    assert {"Cc", "Cs"}.isdisjoint(map(unicodedata.category, text)), repr(text)
                analyse(texts, language)


def main() -> None:
    import atheris

    with tempfile.TemporaryDirectory() as corpus:
        for number, (_, text) in enumerate(SAMPLES):
            Path(corpus, str(number)).write_bytes(sample := bytes([number]) + text.encode())
            read(sample)  # loads the kernels, which cannot be compiled once instrumented
        for name in [
            name
            for name in sys.modules
            if name.startswith(("nebel.formats.", "nebel.text.", "nebel.align.se"))
        ]:
            for member in vars(sys.modules[name]).values():
                if isinstance(member, FunctionType) and member.__module__ == name:
                    atheris.instrument_func(member)
        atheris.Setup([sys.argv[0], "-max_total_time=300", "-max_len=1000", *sys.argv[1:], corpus], read)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
