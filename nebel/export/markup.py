"""The XML formats: TBX, Apertium's dix and TMX."""

from importlib.metadata import version
from typing import TextIO
from xml.sax.saxutils import escape

from nebel.export.contents import Contents, credit, printable
from nebel.store.exports import Order

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def write_tbx(contents: Contents, file: TextIO) -> None:
    """The MARTIF form, which more tools read than TBX 3."""
    first, second = contents.tags
    file.write(
        f'{_DECLARATION}<martif type="TBX" xml:lang="{first}">\n<martifHeader><fileDesc><sourceDesc>'
        f"<p>Nebel {contents.languages}</p></sourceDesc></fileDesc></martifHeader>\n<text><body>\n"
    )
    file.writelines(
        f'<termEntry id="nebel-{pair.id:x}"><note>{pair.status}, confidence {pair.confidence:.2f}</note>'
        f'<langSet xml:lang="{first}"><tig><term>{escape(pair.source)}</term></tig></langSet>'
        f'<langSet xml:lang="{second}"><tig><term>{escape(pair.target)}</term></tig></langSet></termEntry>\n'
        for pair in contents.pairs()
    )
    file.write("</body></text>\n</martif>\n")


def write_dix(contents: Contents, file: TextIO) -> None:
    """Entries have no tags, so Apertium carries the source word's tags over to the translation."""

    def term(text: str) -> str:
        return escape(text).replace(" ", "<b/>")

    file.write(f'{_DECLARATION}<dictionary>\n<alphabet/>\n<section id="main" type="standard">\n')
    file.writelines(
        f"<e><p><l>{term(pair.source)}</l><r>{term(pair.target)}</r></p></e>\n"
        for pair in contents.pairs(Order.HEADWORD)
    )
    file.write("</section>\n</dictionary>\n")


def write_tmx(contents: Contents, file: TextIO) -> None:
    first, second = contents.tags
    file.write(
        f'{_DECLARATION}<tmx version="1.4">\n<header creationtool="Nebel"'
        f' creationtoolversion="{version("nebel")}" segtype="sentence" o-tmf="Nebel" adminlang="en"'
        f' srclang="{first}" datatype="plaintext"/>\n<body>\n'
    )
    for document, pairs in contents.sentences():
        facts = {"document": credit(document), "source": document.origin, "variety": document.variety}
        properties = "".join(
            f'<prop type="x-{name}">{escape(printable(value))}</prop>'
            for name, value in facts.items()
            if value
        )
        file.writelines(
            f'<tu>{properties}<tuv xml:lang="{first}"><seg>{escape(source)}</seg></tuv>'
            f'<tuv xml:lang="{second}"><seg>{escape(target)}</seg></tuv></tu>\n'
            for source, target in pairs
        )
    file.write("</body>\n</tmx>\n")
