import random
import string

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel import arrays
from nebel.align.words import lines
from nebel.align.words.lines import link_lines
from nebel.documents import LanguagePair
from tests.learning_support import sentence_pairs

EN_PT = LanguagePair("en", "pt")


def links_of(pairs, seed=(), tokenized=False):
    return [line for portion in link_lines(pairs, EN_PT, seed, tokenized=tokenized) for line in portion]


def test_words_are_linked_across_a_change_of_order():
    swapped = ("She bought the horse and the dog.", "Ela comprou o cachorro e o cavalo.")
    assert {(0, 0), (1, 1), (3, 6), (6, 3)} <= set(links_of([*sentence_pairs(200), swapped])[-1])


def test_the_seed_decides_what_one_pair_cannot():
    seed = [("red", "vermelho", 5), ("boat", "barco", 5)]
    assert links_of([("red boat", "barco vermelho")], seed) == [[(0, 1), (1, 0)]]


def test_cognates_are_linked_with_nothing_known():
    assert links_of([("electric guitar", "guitarra elétrica")]) == [[(0, 1), (1, 0)]]


def test_any_number_of_cores_gives_the_same_links(monkeypatch):
    results = []
    for cores in (1, 2, 7):
        monkeypatch.setattr(arrays, "worker_count", lambda cores=cores: cores)
        results.append(links_of(sentence_pairs(300)))
    assert results[0] == results[1] == results[2]


def test_a_long_sentence_is_linked_to_its_end():
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=5)) for _ in range(200)]
    (links,) = links_of([(" ".join(words), " ".join(words))], tokenized=True)
    assert sum(i == j for i, j in links) > 150
    assert max(links)[0] > 190


def test_empty_and_overlong_lines_keep_their_place():
    pairs = [("", "nada"), ("word " * 299 + "word", "palavra"), *sentence_pairs(50), ("", "")]
    (portion,) = link_lines(pairs, EN_PT)
    printed = portion.pharaoh().decode().split("\n")
    assert len(printed) == len(pairs) + 1
    assert [bool(line) for line in printed[:3]] == [False, False, True]
    assert portion.too_long == 1


def test_a_portion_builds_on_those_before_it(monkeypatch):
    monkeypatch.setattr(lines, "_PORTION_LINES", 200)
    assert links_of([*sentence_pairs(200), ("horse dog", "cachorro cavalo")])[-1] == [(0, 1), (1, 0)]


sentences = st.lists(
    st.sampled_from(["a", "don't", "é", "dá-lo", "x,", "...", "9", "中文"]), max_size=40
).map(" ".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=8), st.booleans())
def test_links_always_point_at_words(pairs, tokenized):
    (portion,) = link_lines(pairs, EN_PT, tokenized=tokenized)
    printed = portion.pharaoh().decode().split("\n")[:-1]
    for (source, target), links, line in zip(pairs, portion, printed, strict=True):
        assert links == sorted(set(links))
        assert all(i < len(source.split()) and j < len(target.split()) for i, j in links)
        assert line == " ".join(f"{i}-{j}" for i, j in links)


@pytest.mark.parametrize("sizes", [[0], [5], [0, 0, 9, 0], [1] * 10])
def test_shares_of_work_cover_everything_once(sizes):
    shares = arrays.shares_of_work(arrays.offsets_of(np.array(sizes)))
    assert [item for first, last in shares for item in range(first, last)] == list(range(len(sizes)))
