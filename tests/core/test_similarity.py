import hashlib
import random
import re
import unicodedata
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from site_builder.core.similarity import Pair, converging_pairs, words


def simhash(found):
    hashes = [int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest()) for word in found]
    return sum(1 << bit for bit in range(64) if sum(1 if h >> bit & 1 else -1 for h in hashes) > 0)


def share_a_band(a, b):
    return any((simhash(a) ^ simhash(b)) >> shift & 0xFF == 0 for shift in range(0, 64, 8))


def naive_pairs(texts):
    sets = [set(re.findall(r"\w+", text.lower())) for text in texts]
    return {
        Pair(i, j, len(a & b) / len(a | b))
        for (i, a), (j, b) in combinations(enumerate(sets), 2)
        if 2 * len(a & b) > len(a | b) and share_a_band(a, b)
    }


@given(st.lists(st.lists(st.sampled_from("abcdefgH"), max_size=8).map(" ".join), max_size=10))
def test_finds_what_the_definition_finds(texts):
    assert set(converging_pairs(texts)) == naive_pairs(texts)


def test_overlap_alone_is_not_enough():
    rng = random.Random(1)
    texts = [" ".join(f"w{n}" for n in rng.sample(range(130), 95)) for _ in range(16)]
    overlapping = [(a, b) for a, b in combinations(map(words, texts), 2) if 2 * len(a & b) > len(a | b)]
    found = list(converging_pairs(texts))
    assert 0 < len(found) < len(overlapping)
    assert found == sorted(naive_pairs(texts), key=lambda pair: (pair.later, pair.earlier))


def test_an_overlap_of_exactly_a_half_is_not_enough():
    texts = next(pair for n in range(99) if share_a_band(*map(words, pair := [f"a b c{n}", f"a b d{n}"])))
    assert list(converging_pairs(texts)) == []


def test_case_order_repeats_and_accent_storage_do_not_matter():
    assert list(converging_pairs(["Café au lait", "lait, LAIT au cafe\u0301!"])) == [Pair(0, 1, 1.0)]


def test_texts_without_words_converge_with_nothing():
    assert list(converging_pairs(["", "?!", ""])) == []
    assert list(converging_pairs([])) == []


def test_most_keeps_the_closest_and_among_equals_the_nearest():
    text = " ".join(f"w{n}" for n in range(60))
    texts = [f"{text} more", text, text, text, text]
    assert [pair.earlier for pair in converging_pairs(texts) if pair.later == 4] == [0, 1, 2, 3]
    assert [pair.earlier for pair in converging_pairs(texts, most=2) if pair.later == 4] == [2, 3]


@given(st.text() | st.text("aB_²é\u0301 .-\n\x1c"))
def test_words_are_the_runs_of_word_characters(text):
    assert words(text) == set(re.findall(r"\w+", unicodedata.normalize("NFC", text).lower()))
