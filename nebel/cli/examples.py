"""The examples that end each command's `--help`."""

from typing import Any

from typer.core import TyperGroup

EXAMPLES = {
    "": ["demo", "learn episodes/", 'lookup "give up"', "export lexicon.tsv"],
    "demo": ["demo", "demo --once"],
    "run": ["run", "run --once --state /var/lib/nebel"],
    "learn": ["learn episodes/", "learn corpus.en corpus.es --state state-es"],
    "status": ["status", "status --documents"],
    "forget": ["forget episodes/s01e03.en.srt", "forget tatoeba"],
    "lookup": ['lookup "gave up"', "lookup coracao --json"],
    "review": ["review", "review --port 9000"],
    "export": [
        "export lexicon.tsv",
        "export glossary.tsv --format deepl --reviewed",
        "export memory.tmx --direction pt-en --source tatoeba",
    ],
    "queue": ["queue review.csv --limit 500"],
    "verdicts": ["verdicts review.csv"],
    "translate": ['translate "She left the key at the bank."', 'translate "Ela perdeu o trem." --from pt'],
    "senses": ["senses train", "senses rules get"],
    "senses train": ["senses train", "senses train --quick"],
    "senses rules": ["senses rules get"],
    "senses evaluate": ["senses evaluate get take --json"],
    "senses cluster": ["senses cluster bank --clusters 3"],
    "senses rerank": ["senses rerank dev.en dev.nbest --references dev.pt"],
    "senses senseval": ["senses senseval train.xml test.xml"],
    "analyze": ["analyze notícia.txt", "analyze notícia.txt --conllu"],
    "summarize": ["summarize notícia.txt --sentences 5"],
    "backup": ["backup", "backup /mnt/backups"],
    "check": ["check", "check --state /var/lib/nebel"],
    "align": ["align sentences film.en.srt film.pt.srt", "align words corpus.en corpus.pt"],
    "align sentences": ["align sentences film.en.srt film.pt.srt"],
    "align words": ["align words corpus.en corpus.pt", "align words a.txt b.txt --languages en-es"],
    "sources": ["sources", "sources check tatoeba"],
    "sources check": ["sources check tatoeba"],
}


class WithExamples(TyperGroup):
    """The root of the commands, which gives each its examples."""

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        _explain(self, "")


def _explain(command: Any, path: str) -> None:
    # A list of commands would cut each summary short at the margin; one that is set, it wraps.
    command.short_help = (command.help or "").partition("\n\n")[0].partition(". ")[0].rstrip(".")
    if examples := EXAMPLES.get(path):
        command.epilog = "\b\nExamples:" + "".join(f"\n  nebel {example}" for example in examples)
    for name, part in getattr(command, "commands", {}).items():
        _explain(part, f"{path} {name}".strip())
