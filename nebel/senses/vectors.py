"""Contextual vectors, from the `neural` extra: what an encoder makes of a word in its sentence."""

import threading
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from nebel.arrays import Floats
from nebel.errors import NebelError
from nebel.senses.knowledge import Context

_BATCH = 32
_MAX_PIECES = 256
_LENGTH = 10  # of a vector, where a fact counts for about 1
_LAYERS = 6  # the top ones are averaged


class Encoder:
    def __init__(self, model: str) -> None:
        """`model` is a name on Hugging Face, or a folder."""
        try:
            from transformers import AutoModel, AutoTokenizer, logging
        except ImportError as error:
            raise NebelError(
                "Contextual vectors need the neural extra. Run: pip install '.[neural]'"
            ) from error
        logging.disable_progress_bar()
        try:
            self._tokenizer, self._network = (
                AutoTokenizer.from_pretrained(model),
                AutoModel.from_pretrained(model),
            )
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise NebelError(f"The encoder {model!r} cannot be loaded: {reason} Check its name.") from error
        self._lock = threading.Lock()  # the tokeniser cannot serve two threads

    def encode(self, contexts: Sequence[Context]) -> Floats:
        """A vector for each; zero for a word beyond the encoder's reach. A sentence is read once."""
        import torch

        rows = defaultdict(list)
        for row, context in enumerate(contexts):
            rows[context.sentence.text].append(row)
        texts = sorted(rows, key=len)
        vectors = np.zeros((len(contexts), self._network.config.hidden_size), np.float16)
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            with self._lock, torch.inference_mode():
                pieces = self._tokenizer(
                    batch, padding=True, truncation=True, max_length=_MAX_PIECES,
                    return_offsets_mapping=True, return_tensors="pt",
                )  # fmt: skip
                offsets = pieces.pop("offset_mapping").numpy()
                layers = self._network(**pieces, output_hidden_states=True).hidden_states
                states = torch.stack(layers[-_LAYERS:]).mean(0).float().numpy()
            for text, spans, state in zip(batch, offsets, states, strict=True):
                for row in rows[text]:
                    sentence, position, _ = contexts[row]
                    own = (spans[:, 0] < sentence.ends[position]) & (spans[:, 1] > sentence.starts[position])
                    total = state[own].sum(0)
                    vectors[row] = total * _LENGTH / (np.linalg.norm(total) or 1)
        return vectors
