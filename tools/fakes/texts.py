"""Endless English and Portuguese sentences from a small model-written grammar."""

import random

_WHO = """My brother=Meu irmão|The doctor=O médico|Her mother=A mãe dela|The teacher=O professor|Maria=Maria
The captain=O capitão|Our neighbour=Nosso vizinho|The girl=A menina|Pedro=Pedro|The king=O rei
Your friend=Seu amigo|The soldier=O soldado|My aunt=Minha tia|The student=O estudante"""
_DID = """bought=comprou|sold=vendeu|found=encontrou|lost=perdeu|did not see=não viu|painted=pintou
wants=quer|hid=escondeu|does not have=não tem|brought=trouxe|forgot=esqueceu|washed=lavou"""
_WHAT = """the key=a chave|a book=um livro|the old car=o carro velho|a red shirt=uma camisa vermelha
the money=o dinheiro|a guitar=um violão|the letter=a carta|a new bicycle=uma bicicleta nova
the telephone=o telefone|a small table=uma mesa pequena|the camera=a câmera|a black hat=um chapéu preto"""
_WHEN = """yesterday=ontem|at the hospital=no hospital|this morning=hoje de manhã|in the kitchen=na cozinha
after the party=depois da festa|at school=na escola|before dinner=antes do jantar|again=de novo
during the war=durante a guerra|on the beach=na praia|because it was raining=porque estava chovendo"""
_SLOTS = [
    [choice.split("=") for line in slot.splitlines() for choice in line.split("|")]
    for slot in (_WHO, _DID, _WHAT, _WHEN)
]


def sentence_pairs(seed: str, count: int) -> list[tuple[str, str]]:
    """The same seed gives the same pairs. A number in each keeps different seeds' pairs apart."""
    chance = random.Random(seed)
    pairs = []
    for _ in range(count):
        english, portuguese = zip(*map(chance.choice, _SLOTS), strict=True)
        year = chance.randrange(1000, 2000)
        pairs.append((f"{' '.join(english)} in {year}.", f"{' '.join(portuguese)} em {year}."))
    return pairs


def subtitles(seed: str, count: int = 30) -> tuple[bytes, bytes]:
    """An English and a Portuguese SRT file."""
    chance, start = random.Random(seed), 1000
    sides: list[list[str]] = [[], []]
    for number, pair in enumerate(sentence_pairs(seed, count), 1):
        end = start + chance.randrange(1500, 4000)
        for side, text in enumerate(pair):
            sides[side].append(f"{number}\n{_clock(start)} --> {_clock(end)}\n{text}\n\n")
        start = end + chance.randrange(200, 5000)
    return "".join(sides[0]).encode(), "".join(sides[1]).encode()


def _clock(milliseconds: int) -> str:
    seconds = milliseconds // 1000
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds % 1000:03}"
