import tomllib

from nebel.align.glossary import Glossary
from nebel.align.reading import read_document
from nebel.demo.pages import TEXTS
from nebel.demo.server import serve_site, sources_toml
from tests.collect.crawl_support import EN_PT, crawl


def test_the_real_sources_read_every_work_and_pair_its_lines_rightly(tmp_path):
    with serve_site() as base:
        blocks = tomllib.loads(sources_toml(base))["sources"]
        documents = [document for block in blocks for document in crawl(tmp_path, block)]
    texts = [path.read_text(encoding="utf-8") for path in TEXTS.glob("*/*.txt")]
    assert len(documents) == len(texts)
    lines = [line.split(" | ") for text in texts for line in text.splitlines() if " | " in line]
    pairs = [
        pair for document in documents for pair in read_document(document.content, EN_PT, Glossary([])).pairs
    ]
    right = sum(any(pair.source in en and pair.target in pt for en, pt in lines) for pair in pairs)
    assert right > 500
    assert right > 0.95 * len(pairs)
