"""JSON Lines: each entry with its evidence."""

import json
import time
from functools import cache, lru_cache
from json.encoder import encode_basestring as quoted
from typing import TextIO

from nebel.export.contents import Contents, credit

EXAMPLES = 2


def write_json_lines(contents: Contents, file: TextIO) -> None:
    """Lines are put together from encoded pieces, since `json.dumps` on each would double the time."""
    varieties = cache(lambda mask: json.dumps(contents.varieties(mask)))

    @cache
    def provenance(key: int) -> str:
        document = contents.documents[key]
        facts = {
            "document": credit(document),
            "origin": document.origin,
            "copyrighted": bool(document.copyrighted),
        }
        return json.dumps(facts).strip("{}")

    for pair, quotations in contents.illustrated(contents.pairs(records=True), EXAMPLES):
        examples = ", ".join(
            [
                f'{{"source": {quoted(source)}, "target": {quoted(target)}, "source_span": [{a}, {b}],'
                f' "target_span": [{c}, {d}], {provenance(document)}}}'
                for (source, target), (a, b, c, d), document in quotations
            ]
        )
        file.write(
            f'{{"source": {quoted(pair.source)}, "target": {quoted(pair.target)},'
            f' "confidence": {pair.confidence!r}, "kind": "{pair.kind}", "status": "{pair.status}",'
            f' "sightings": {pair.sightings}, "works": {pair.works},'
            f' "first_seen": {_moment(pair.first_seen)},'
            f' "varieties": {varieties(pair.varieties)}, "examples": [{examples}]}}\n'
        )


@lru_cache(4096)
def _moment(seconds: int | None) -> str:
    return time.strftime('"%Y-%m-%dT%H:%M:%SZ"', time.gmtime(seconds)) if seconds else "null"
