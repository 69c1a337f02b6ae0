"""Whole documents. Long ones are in two invented languages that share no spelling."""

import pickle
import random
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.align.glossary import Glossary
from nebel.align.reading import align_sentences, read_document
from nebel.documents import Bitext, FilePair, LanguagePair, Passages, TextFile, Unreadable
from nebel.errors import UnusableDocumentError

EN_PT = LanguagePair("en", "pt")
INVENTED = LanguagePair("qaa", "qab")
NOTHING = Glossary([])
_letters = random.Random(0)
WORDS = [
    tuple(
        "".join(_letters.choices(script, k=_letters.randint(3, 7))) for script in ("abcdefghik", "бвгджзклмн")
    )
    for _ in range(400)
]
SONG = [
    ("The rain is falling on the town", "A chuva cai sobre a cidade"),
    ("And I am walking home", "E eu volto para casa"),
    ("You left your coat beside the door", "Você deixou o casaco junto à porta"),
    ("I sing alone", "Eu canto só"),
    ("The river knows my name by now", "O rio já sabe o meu nome"),
    ("It carries it away", "E o leva embora"),
    ("Tomorrow I will try again", "Amanhã vou tentar de novo"),
    ("But not today", "Mas hoje não"),
]


def story(seed, count=240):
    """Sentence pairs, and a time for each."""
    chance, pairs, times, clock = random.Random(seed), [], [], 5.0
    for _ in range(count):
        words = chance.choices(WORDS, [1 / rank for rank in range(3, 403)], k=chance.randint(2, 11))
        mark = chance.choice("...?!")
        pairs.append(tuple(" ".join(side).capitalize() + mark for side in zip(*words, strict=True)))
        times.append((clock, clock := clock + 0.6 + 0.3 * len(words)))
        clock += chance.choice([0.1, 0.1, 0.1, 6 * chance.random()])
    return pairs, times


def side(pairs, number):
    return [pair[number] for pair in pairs]


def srt(texts, times=None, name="film.srt"):
    def stamp(seconds):
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"

    times = times or [(3 * number, 3 * number + 2.9) for number in range(len(texts))]
    cues = (
        f"{stamp(start)} --> {stamp(end)}\n{text}\n\n"
        for (start, end), text in zip(times, texts, strict=True)
    )
    return plain("".join(cues), name)


def plain(text, name="text.txt"):
    return [TextFile(name, text.encode())]


def read(content, languages=EN_PT, glossary=NOTHING):
    return [pair[:2] for pair in read_document(content, languages, glossary).pairs]


def assert_finds(content, expected):
    found = set(read(content, INVENTED))
    assert len(found & set(expected)) >= 0.96 * max(len(found), len(set(expected)))


PAIRS, TIMES = story(1)
OTHER, OTHER_TIMES = story(2)
FILM = srt(side(PAIRS, 0), TIMES)


def test_cues_are_split_by_speaker_and_sentences_rejoined():
    english = [
        "[DOOR OPENS]",
        "- Where is Ana?\n- At the market.",
        "She said that she would...",
        "...be back by 6.",
    ]
    portuguese = ["Legendas: Coruja", "- Onde está a Ana?\n- No mercado.", "Ela disse que", "voltaria às 6."]
    assert read(FilePair(srt(english), srt(portuguese))) == [
        ("Where is Ana?", "Onde está a Ana?"),
        ("At the market.", "No mercado."),
        ("She said that she would be back by 6.", "Ela disse que voltaria às 6."),
    ]


def test_identical_lines_are_aligned_but_not_learnt_from():
    content = FilePair(srt(["Okay.", "Come in, please."]), srt(["Okay.", "Entre, por favor."]))
    assert [pair.source for pair in align_sentences(content, EN_PT, NOTHING)] == ["Okay.", "Come in, please."]
    assert read(content) == [("Come in, please.", "Entre, por favor.")]


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-16", "\r\n"), ("cp1252", "\r"), ("utf-8-sig", "\r\r\n")]
)
def test_encodings_and_line_ends_change_nothing(encoding, line_end):
    saved = srt(side(SONG, 1))[0].content.decode().replace("\n", line_end).encode(encoding)
    assert read(FilePair(srt(side(SONG, 0)), [TextFile("song.srt", saved)])) == SONG


def test_rolling_captions_collapse_and_real_repeats_stay():
    lines = ["We are late.", "Run!", "Run!", "The train is leaving.", "We made it."]
    rolling = ["\n".join(lines[max(0, number - 1) : number + 1]) for number in range(len(lines))]
    portuguese = ["Estamos atrasados.", "Corra!", "Corra!", "O trem está saindo.", "Conseguimos."]
    assert read(FilePair(srt(rolling), srt(portuguese))) == list(zip(lines, portuguese, strict=True))


def test_captions_without_punctuation_are_cut_at_their_cues():
    bare = [tuple(text[:-1].lower() for text in pair) for pair in PAIRS]
    assert_finds(FilePair(srt(side(bare, 0), TIMES), srt(side(bare, 1), TIMES)), bare)


@pytest.mark.parametrize(
    "clock",
    [
        pytest.param(lambda time: time, id="unchanged"),
        pytest.param(lambda time: time + 47, id="offset"),
        pytest.param(lambda time: time * 25 / 23.976 + 3, id="slower"),
        pytest.param(lambda time: time * 24 / 25, id="faster"),
        pytest.param(lambda time: time + (90 if time >= TIMES[120][0] else 0), id="a pause mid-film"),
    ],
)
def test_releases_with_other_clocks(clock):
    times = [(clock(start), clock(end)) for start, end in TIMES]
    assert_finds(FilePair(FILM, srt(side(PAIRS, 1), times)), PAIRS)


def test_parts_are_joined_and_half_a_film_gives_its_half():
    restarted = [(start - TIMES[120][0], end - TIMES[120][0]) for start, end in TIMES[120:]]
    first, second = srt(side(PAIRS[:120], 1), TIMES[:120]), srt(side(PAIRS[120:], 1), restarted)
    assert_finds(FilePair(FILM, first + second), PAIRS)
    assert_finds(FilePair(FILM, first), PAIRS[:120])
    assert_finds(FilePair(FILM, second), PAIRS[120:])


def test_a_stretch_that_does_not_match_is_left_out():
    content = FilePair(FILM, srt(side(PAIRS[:160] + OTHER[160:], 1), TIMES))
    assert_finds(content, PAIRS[:160])
    assert "do not match" in read_document(content, INVENTED, NOTHING).notes[0]


@pytest.mark.parametrize("glossary", [NOTHING, Glossary(WORDS)])
@pytest.mark.parametrize(
    "content",
    [
        FilePair(FILM, srt(side(OTHER, 1), OTHER_TIMES)),
        FilePair(FILM, srt(side(OTHER, 1), TIMES)),
        Passages(side(PAIRS, 0), side(OTHER, 1)),
    ],
)
def test_another_episode_is_set_aside(content, glossary):
    with pytest.raises(UnusableDocumentError, match="do not say the same"):
        read(content, INVENTED, glossary)


def test_a_glossary_exposes_even_a_short_wrong_text():
    glossary = pickle.loads(pickle.dumps(Glossary(WORDS)))
    assert read(Passages(side(PAIRS[:8], 0), side(PAIRS[:8], 1)), INVENTED, glossary) == PAIRS[:8]
    with pytest.raises(UnusableDocumentError, match="do not say the same"):
        read(Passages(side(PAIRS[:8], 0), side(OTHER[:8], 1)), INVENTED, glossary)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (Unreadable("no partner"), "no partner"),
        (FilePair(FILM, plain("", "empty.srt")), "empty.srt holds no text"),
        (FilePair(FILM, srt(["Please buy a membership."] * 200, name="x.srt")), "x.srt holds only a notice"),
        (FilePair(FILM, plain("{1}{1}Visit us\n{25}{50}Olá", "x.sub")), "x.sub: .* frame rate"),
        (FilePair(FILM, [TextFile("x.srt", bytes(range(256)) * 9)]), "x.srt: not text"),
        (FilePair(FILM, [TextFile("x.srt", b"a" * 20_000_001)]), "limit of 20 MB"),
        (Passages(["Go."] * 100_001, ["Vai."]), "limit of 100,000 sentences"),
        (FilePair(FILM, FILM), "the same text"),
        (Passages(["word " * 5000], ["palavra " * 5000]), "over the limit"),
        (Bitext(["One", "Two"], ["Um"]), "2 and 1 lines"),
    ],
)
def test_unusable_documents_name_the_cause(content, reason):
    with pytest.raises(UnusableDocumentError, match=reason):
        read(content, INVENTED)


@pytest.mark.parametrize("kind", [Passages, Bitext])
def test_swapped_languages_are_named(kind):
    with pytest.raises(UnusableDocumentError, match="not in the language 'en' but seems to be in 'pt'"):
        read(kind(side(SONG, 1), side(SONG, 0)))


@pytest.mark.parametrize("kind", [Passages, Bitext])
def test_a_mostly_untranslated_text_gives_what_is_translated(kind):
    assert read(kind(side(SONG, 0), side(SONG[:2], 1) + side(SONG[2:], 0))) == SONG[:2]


def test_lyrics_in_every_form():
    english, portuguese = side(SONG, 0), side(SONG, 1)
    lrc = plain("".join(f"[00:{5 * number:02}.00]{line}\n" for number, line in enumerate(english)))
    labelled = plain("\n".join(["[Verso 1]", *portuguese[:4], "", "Refrão:", *portuguese[4:]]))
    assert read(Passages(english, portuguese, verse=True)) == SONG
    assert read(FilePair(plain("\n".join(english)), labelled)) == SONG
    assert read(FilePair(lrc, labelled)) == SONG


def test_a_short_text_in_a_distant_script():
    pairs = [
        ("It is raining.", "下雨了。"),
        ("Shall we go home together now?", "我们现在一起回家好吗？"),
        ("Yes.", "好。"),
    ]
    assert read(FilePair(srt(side(pairs, 0)), srt(side(pairs, 1))), LanguagePair("en", "zh")) == pairs


def test_wrapped_prose_with_a_missing_paragraph():
    paragraphs = [PAIRS[first : first + 6] for first in range(0, len(PAIRS), 6)]
    source = "\n\n".join(textwrap.fill(" ".join(side(pairs, 0)), 72) for pairs in paragraphs)
    target = "\n".join(" ".join(side(pairs, 1)) for pairs in paragraphs[:10] + paragraphs[11:])
    assert_finds(FilePair(plain(source), plain(target)), PAIRS[:60] + PAIRS[66:])


def test_bitext_drops_and_counts_what_teaches_nothing():
    rows = [
        ("<b>Save</b>  file", "Salvar\tarquivo"),
        ("Open", " "),
        ("Menu", "menu"),
        ("a " * 200, "b " * 200),
    ]
    reading = read_document(Bitext(side(rows, 0), side(rows, 1)), EN_PT, NOTHING)
    assert [pair[:2] for pair in reading.pairs] == [("Save file", "Salvar arquivo")]
    assert reading.notes == [
        "pairs left out for an empty side: 1",
        "pairs left out for being over the limit of 1,000 characters or 150 words a side: 1",
        "untranslated pairs left out: 1",
    ]


def test_a_word_list_passes():
    assert read(Bitext(side(WORDS, 0), side(WORDS, 1))) == WORDS


def test_shifted_bitext_keeps_only_what_is_in_step():
    source, target = side(PAIRS, 0), side(PAIRS, 1)
    assert_finds(Bitext(source[:-1], target[:150] + target[151:]), PAIRS[:150])
    for wrong in (target[1:] + target[:1], sorted(target)):
        with pytest.raises(UnusableDocumentError, match="do not translate each other"):
            read(Bitext(source, wrong), INVENTED)


def test_a_stray_pair_has_the_lowest_confidence():
    pairs = [*PAIRS[:50], (max(side(OTHER, 0), key=len), min(side(OTHER, 1), key=len)), *PAIRS[50:]]
    found = read_document(Bitext(side(pairs, 0), side(pairs, 1)), INVENTED, NOTHING).pairs
    assert min(found, key=lambda pair: pair.confidence)[:2] == pairs[50]


_PIECES = [
    "Ana",
    "vai",
    "e\u0301",
    "42",
    " ",
    " ",
    "\n",
    "\n\n",
    ".",
    "...",
    "?",
    "- ",
    "♪",
    "<i>",
    "[",
    "]",
    "(",
    ")",
]
_PIECES += [
    "\f",
    "\v",
    "\t",
    "&#12;",
    "&#10;",
    "好",
    "A: ",
    "\n0:01 --> 0:03\n",
    "\n9:00 --> 9:00\n",
    "\n[00:02]",
    "\n{5}{}",
]
_TEXTS = st.lists(st.sampled_from(_PIECES), max_size=40).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(_TEXTS, _TEXTS)
def test_any_text_gives_clean_pairs_or_a_reason(source, target):
    for content in (
        FilePair(plain(source), plain(target)),
        FilePair(srt(source.split("?")), srt(target.split("?"))),
        Passages(source.split("?"), target.split("?"), verse=True),
        Bitext([source], [target]),
    ):
        try:
            pairs = read_document(content, EN_PT, NOTHING).pairs
        except UnusableDocumentError:
            continue
        for *texts, confidence in pairs:
            assert 0 <= confidence <= 1
            assert all(
                text and text == " ".join(unicodedata.normalize("NFC", text).split()) for text in texts
            )


def test_garbled_letters_are_never_learnt():
    english, portuguese = side(SONG, 0), side(SONG, 1)
    portuguese[5] = "NÃO, IRMÃ… E o leva embora"
    twice = [line.encode().decode("cp1252", errors="replace") for line in portuguese]
    with pytest.raises(UnusableDocumentError, match="mixes two encodings"):
        read(Bitext(english, twice))
    reading = read_document(Bitext(english, [*portuguese[:-1], twice[-1]]), EN_PT, NOTHING)
    assert [pair.target for pair in reading.pairs] == portuguese[:-1]
    assert reading.notes == ["pairs left out for letters garbled by a wrong encoding: 1"]
