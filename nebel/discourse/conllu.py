"""An analysis in CoNLL-U. MISC holds `NE`, `Predicate`, `Arg0`, `Arg1` and `Chain`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from nebel.discourse.endings import with_sure_spans
from nebel.discourse.mentions import Mention
from nebel.discourse.stages import Reading, frames_of
from nebel.discourse.words import Sentence, Word

_Notes = defaultdict[Word, defaultdict[str, list[str]]]


def write_conllu(reading: Reading, chains: Sequence[Sequence[Mention]]) -> Iterator[str]:
    """A block of lines for each sentence."""
    notes = _notes(reading, chains)
    for number, sentence in enumerate(reading.sentences, 1):
        lines = [f"# sent_id = {number}", f"# text = {sentence.text}", *_rows(sentence, notes)]
        yield "\n".join(lines) + "\n\n"


def _notes(reading: Reading, chains: Sequence[Sequence[Mention]]) -> _Notes:
    notes: _Notes = defaultdict(lambda: defaultdict(list))
    for name in reading.names:
        for word in reading.sentences[name.sentence].words[name.start : name.end]:
            notes[word]["NE"].append(f"{'I' if word.index > name.start else 'B'}-{name.type}")
    for frame in frames_of(reading):
        notes[frame.verb]["Predicate"].append(frame.verb.lemma)
        for role, head in (("Arg0", frame.arg0), ("Arg1", frame.arg1)):
            if head:
                notes[head][role].append(str(frame.verb.index + 1))
    for number, chain in enumerate(with_sure_spans(chains, reading.endings), 1):
        for mention in chain:
            first, *rest = reading.sentences[mention.sentence].words[
                mention.start : reading.endings[mention].end
            ]
            notes[first]["Chain"].append(f"({number}" if rest else f"({number})")
            if rest:
                notes[rest[-1]]["Chain"].append(f"{number})")
    return notes


def _rows(sentence: Sentence, notes: _Notes) -> Iterator[str]:
    for token, group in groupby(sentence.words, lambda word: word.token):
        words = list(group)
        start, end = sentence.bounds[token]
        spacing = ["SpaceAfter=No"] if sentence.text[end : end + 1].strip() else []
        if len(words) > 1:
            numbers = f"{words[0].index + 1}-{words[-1].index + 1}"
            yield "\t".join([numbers, sentence.text[start:end], *"_" * 7, "|".join(spacing) or "_"])
            spacing = []
        for word in words:
            misc = [f"{key}={','.join(values)}" for key, values in sorted(notes.get(word, {}).items())]
            features = "|".join(f"{name}={value}" for name, value in word.features.items())
            head = word.head.index + 1 if word.head else 0
            columns = (
                word.index + 1,
                word.form,
                word.lemma,
                word.tag.name,
                "_",
                features or "_",
                head,
                word.label,
            )
            yield "\t".join([*map(str, columns), "_", "|".join(misc + spacing) or "_"])
