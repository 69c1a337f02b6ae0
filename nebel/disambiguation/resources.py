"""What facts are read with: the parsers, WordNet and the encoder that the settings name."""

from collections.abc import Sequence
from functools import cached_property

from nebel.arrays import Floats
from nebel.identity import digest
from nebel.senses.knowledge import Context, source_facts
from nebel.senses.sentences import Reader
from nebel.senses.vectors import Encoder
from nebel.senses.wordnet import WordNet
from nebel.settings import Settings

_MODEL_VERSION = 2  # raise it when facts or weights change their meaning, and stored models are retrained


class Resources:
    def __init__(self, languages: Sequence[str], settings: Settings) -> None:
        self._settings = settings
        self.readers = [
            Reader(code, settings.models, settings.senses.pipelines.get(code)) for code in languages
        ]
        self._encoder_name = settings.senses.encoder if settings.neural.enabled else None
        self.parsers = digest(repr(self.readers).encode())
        self.grounds = digest(
            f"{_MODEL_VERSION} {self.parsers} {bool(settings.senses.wordnet)} {self._encoder_name}".encode()
        )

    @cached_property
    def _wordnet(self) -> WordNet | None:
        return WordNet(self._settings.senses.wordnet) if self._settings.senses.wordnet else None

    @cached_property
    def _encoder(self) -> Encoder | None:
        return Encoder(self._encoder_name) if self._encoder_name else None

    def check(self) -> None:
        """Raise now if WordNet or the encoder cannot be loaded."""
        _ = self._wordnet, self._encoder

    def facts(self, context: Context, side: int, with_tree: bool) -> list[str]:
        wordnet = self._wordnet if self.readers[side].language == "en" else None
        return source_facts(context, wordnet, with_tree=with_tree)

    def vectors(self, contexts: Sequence[Context]) -> Floats | None:
        return self._encoder.encode(contexts) if self._encoder else None
