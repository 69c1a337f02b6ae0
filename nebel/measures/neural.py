"""The measure of the `neural` extra: how alike a multilingual encoder finds the two terms."""

from collections.abc import Callable

import numpy as np

from nebel.arrays import Floats
from nebel.errors import NebelError
from nebel.measures.registry import measure
from nebel.measures.table import CandidateTable

_ROWS_AT_ONCE = 10_000
_BASELINE_PAIRS = 2000


@measure()
def meaning(table: CandidateTable) -> Floats | None:
    """The cosine of the terms' vectors, on a scale where unrelated terms give 0, whatever the encoder."""
    encode = table.knowledge.encode
    if encode is None:
        return None
    (source_index, sources), (target_index, targets) = ((c.index, encode(c.distinct)) for c in table.columns)

    def cosines(left: Floats, right: Floats) -> Floats:
        return np.sum(sources[left].astype(np.float32) * targets[right], axis=1)

    parts = max(1, len(table) // _ROWS_AT_ONCE)
    cosine = np.concatenate(
        list(map(cosines, np.array_split(source_index, parts), np.array_split(target_index, parts)))
    )
    random = np.random.default_rng(0)
    baseline = np.median(
        cosines(*(random.integers(len(side), size=_BASELINE_PAIRS) for side in (sources, targets)))
    )
    return (cosine - baseline) / max(1 - baseline, 1e-3)


def load_encoder(model: str) -> Callable[[list[str]], Floats]:
    """`model` is a name on Hugging Face, or a folder."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise NebelError(
            "[neural] is enabled in nebel.toml, but the extra is missing. Run: pip install '.[neural]'"
        ) from error
    try:
        encoder = SentenceTransformer(model)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise NebelError(
            f"The encoder {model!r} cannot be loaded: {reason} Check [neural] in nebel.toml."
        ) from error
    return lambda terms: encoder.encode(
        terms, batch_size=256, normalize_embeddings=True, show_progress_bar=False
    )
