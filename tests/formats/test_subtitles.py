import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.errors import UnusableDocumentError
from nebel.formats.decoding import decode
from nebel.formats.plain import read_plain_text
from nebel.formats.subtitles import Cue, join_parts, read_subtitles

CLEAN = "1\n00:00:01,000 --> 00:00:02,500\nO quê?\nJá vou.\n\n2\n00:00:03,000 --> 00:00:04,000\n42\n\n3\n"
CLEAN += "00:00:05,000 --> 00:00:06,250\nAté amanhã…\n"
CUES = [Cue(1, 2.5, "O quê?\nJá vou."), Cue(3, 4, "42"), Cue(5, 6.25, "Até amanhã…")]
ASS = "[Script Info]\n\n[Events]\n"
ASS += "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_every_encoding_gives_the_same_text(encoding):
    assert decode(CLEAN.encode(encoding), ["en", "pt"]) == CLEAN


def test_code_pages_follow_the_languages():
    assert decode("quê".encode("cp1252"), ["en", "pt"]) == "quê"
    assert decode("Куда ты идёшь сегодня?".encode("cp1251"), ["en", "ru"]) == "Куда ты идёшь сегодня?"


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param("\n \n\n" + CLEAN, id="leading blank lines"),
        pytest.param("My film\n\n" + CLEAN, id="a title"),
        pytest.param(CLEAN.replace("\n", "\n\n"), id="a blank line after every line"),
        pytest.param(CLEAN.replace("\n\n", "\n"), id="no blank lines"),
        pytest.param(CLEAN.replace("\n\n2\n", "\n\n").replace("\n\n3\n", "\n\n")[2:], id="no numbers"),
        pytest.param(CLEAN.replace(",000", "").replace(",250", ",250000"), id="fractions of any length"),
        pytest.param(CLEAN.replace("00:00:0", "0:0:").replace(",500", ".5"), id="short fields"),
        pytest.param(CLEAN.replace(":", ": ").replace("-->", "->"), id="spaced times"),
        pytest.param("\t" + CLEAN.replace("1\n00", "1 00").replace("500\n", "500 "), id="on one line"),
        pytest.param(CLEAN.replace(",", ".").replace(" --> ", ","), id="SubViewer"),
        pytest.param(CLEAN.replace(",500", ",500  X1:10 X2:20 Y1:5 Y2:9"), id="coordinates"),
        pytest.param(
            CLEAN + "\n4\n00:00:07,000 --> 00:00:08,000\n\n5\n00:00:09 --> 00:00:10\n", id="empty cues"
        ),
    ],
)
def test_srt_as_people_save_it(text):
    assert read_subtitles(text) == (CUES, [], False)


def test_an_appended_cue_is_sorted_by_time():
    subtitles = read_subtitles(CLEAN + "\n9999\n00:00:0,500 --> 00:00:0,900\nOlá.\n")
    assert subtitles.cues == [Cue(0.5, 0.9, "Olá."), *CUES]


@pytest.mark.parametrize("damage", ["00:00:0x,000", "", "00:00:01,000"])
def test_a_damaged_time_is_skipped_counted_and_located(damage):
    subtitles = read_subtitles(CLEAN.replace("00:00:04,000", damage))
    assert subtitles.cues == [CUES[0], CUES[2]]
    assert subtitles.notes == ["cues skipped for a damaged time: 1 (line 7)"]


def test_webvtt_loses_its_notes_styles_names_and_settings():
    text = (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 align:start\nHello.\n\n"
        "NOTE check\nthis later\n\nsecond cue\n00:03.000 --> 00:04.000\nGoodbye.\n\nNOTE the end"
    )
    assert read_subtitles(text).cues == [Cue(1, 2, "Hello."), Cue(3, 4, "Goodbye.")]


def test_ass_keeps_speech_only():
    events = [
        r"Main,,0,0,0,,{\i1}Well,{a note} look\Nat that.",
        r"Main,,0,0,0,,{\p1}m 0 0 l 10 0 10 10{\p0}",
        r"Main,,0,0,0,,{\k20}la{\k30}la",
        r"Main,,0,0,0,,{\pos(10,20)}Bakery",
        r"Signs,,0,0,0,,Closed",
        r"Main,,0,0,0,fx,na",
    ]
    text = ASS + "".join(f"Dialogue: 0,0:00:01.00,0:00:02.50,{event}\n" for event in events)
    text += "Comment: 0,0:00:03.00,0:00:04.00,Main,,0,0,0,,Draft\n"
    text += "Dialogue: 0,0:0x,0:00:06.00,Main,,0,0,0,,Lost\n"
    assert read_subtitles(text) == (
        [Cue(1, 2.5, "Well, look\nat that.")],
        ["cues skipped for a damaged time: 1 (line 12)"],
        False,
    )


def test_ssa_is_read_like_ass():
    text = "[Events]\nDialogue: Marked=0,0:00:01.00,0:00:02.00,*Default,Ana,0000,0000,0000,,Hello, you.\n"
    assert read_subtitles(text).cues == [Cue(1, 2, "Hello, you.")]


def test_microdvd_counts_frames():
    assert read_subtitles("{1}{1}25\n{25}{50}Hello,|/friend.\n").cues == [Cue(1, 2, "Hello,\nfriend.")]
    undeclared = read_subtitles("{2398}{2450}Hello.\n")
    assert undeclared.cues[0].start == pytest.approx(100, abs=0.1)
    assert "no frame rate" in undeclared.notes[0]


def test_microdvd_with_an_advert_for_a_frame_rate_is_refused():
    with pytest.raises(UnusableDocumentError, match="frame rate"):
        read_subtitles("{1}{1}Visit our site\n{25}{50}Hello.\n")


def test_lrc_repeats_a_line_at_each_of_its_times():
    subtitles = read_subtitles(
        "[ar:Nobody]\n[ti:Rain]\n[00:01.50][00:09]Rain falls\n[00:05.00]On me\n[00:12]\n"
    )
    assert subtitles == ([Cue(1.5, 5, "Rain falls"), Cue(5, 9, "On me"), Cue(9, 12, "Rain falls")], [], True)


def test_parts_share_one_clock():
    first = [Cue(1, 2, "a"), Cue(50, 60, "b")]
    assert join_parts([first, [Cue(3, 4, "c")]])[-1] == Cue(63, 64, "c")
    assert join_parts([first, [Cue(70, 71, "c")]])[-1] == Cue(70, 71, "c")


def test_prose_that_mentions_times_is_not_subtitles():
    assert read_subtitles("We open at 10:30 --> come early.\nOpen 9:00 - 17:00 daily.\nSee you.\n") is None


@pytest.mark.parametrize(
    ("text", "layout", "count"),
    [
        ("Rain on the roof\nRain in the lane\n\nI wait for you\n", "verses", 3),
        ("It rained.\nWe stayed in.\nNobody came.\n", "sentences", 3),
        (
            "It rained. We stayed in, and nobody came to see us all that day.\nThen it stopped.\n",
            "paragraphs",
            2,
        ),
        (
            ("the rain went on and on over the roofs of the little town where we\n" * 3 + "lived.\n\n") * 2,
            "paragraphs",
            2,
        ),
    ],
)
def test_plain_text_layouts(text, layout, count):
    plain = read_plain_text(text)
    assert (plain.layout, len(plain.passages)) == (layout, count)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 3000), st.from_regex(r"[a-zé0-9]{1,8}(\n[a-z ]{0,8}[a-z])?", fullmatch=True)
        ),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(["\n", "\n\n", "\n\n\n"]),
)
def test_written_cues_read_back(entries, separator):
    text = separator.join(
        f"{number}\n00:{start // 60}:{start % 60},5 --> 01:00:00,000\n{words}"
        for number, (start, words) in enumerate(entries)
    )
    expected = [Cue(start + 0.5, 3600, words) for start, words in sorted(entries, key=lambda entry: entry[0])]
    assert read_subtitles(text).cues == expected


def spoken_at(starts):
    return "".join(
        f"{start // 60}:{start % 60} --> {start // 60}:{start % 60},9\nAt {start}\n\n" for start in starts
    )


def test_pasted_parts_follow_each_other():
    first, second = range(0, 100, 2), range(0, 60, 3)
    cues, notes, _ = read_subtitles(spoken_at([*first, *second]))
    assert [cue.text for cue in cues] == [f"At {start}" for start in [*first, *second]]
    assert cues[50].start == cues[49].end and "2 parts" in notes[0]


@pytest.mark.parametrize(
    "starts",
    [
        pytest.param([*range(0, 100, 2), *range(1, 100, 2)], id="a second speaker's track"),
        pytest.param([*range(50), 0, *range(50, 100)], id="an advert"),
        pytest.param([*range(50), 3000, *range(51, 100)], id="a mistyped time"),
    ],
)
def test_other_steps_back_in_time_are_only_sorted(starts):
    cues, notes, _ = read_subtitles(spoken_at(starts))
    assert [cue.start for cue in cues] == sorted(starts) and not notes
