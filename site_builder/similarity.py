"""Near-duplicate texts.

Two texts converge when their word sets overlap by more than a half (Jaccard), and their 64-bit
simhashes share one of eight 8-bit bands. A text without words converges with nothing.
"""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_WORD = re.compile(r"\w+")
_BANDS = 8


class Pair(NamedTuple):
    """Two converging texts by their positions, and the Jaccard overlap of their words."""

    earlier: int
    later: int
    overlap: float


def words(text: str) -> frozenset[str]:
    # Composed first, since an accent that is stored apart from its letter would end the word.
    return frozenset(_WORD.findall(unicodedata.normalize("NFC", text).lower()))


def converging_pairs(texts: Sequence[str]) -> Iterator[Pair]:
    """Every converging pair, ordered by the later text and then by the earlier one."""
    word_sets = [words(text) for text in texts]
    sizes = np.array([len(found) for found in word_sets])
    bands, members = _simhashes(word_sets), _shared_words(word_sets)
    for later in range(1, len(texts)):
        near = np.flatnonzero((bands[:later] == bands[later]).any(axis=1))
        common = np.bitwise_count(members[near] & members[later]).sum(axis=1, dtype=np.int64)
        union = sizes[near] + sizes[later] - common
        kept = 2 * common > union
        for earlier, overlap in zip(near[kept].tolist(), (common[kept] / union[kept]).tolist(), strict=True):
            yield Pair(earlier, later, overlap)


def _simhashes(word_sets: Sequence[frozenset[str]]) -> NDArray[np.uint8]:
    """A row a text and a byte a band. A bit is 1 where it is 1 in more than half of the words' hashes."""
    digests = {
        word: hashlib.blake2b(word.encode(), digest_size=_BANDS).digest() for word in set().union(*word_sets)
    }
    hashes = np.zeros((len(word_sets), _BANDS), np.uint8)
    for row, found in zip(hashes, word_sets, strict=True):
        bits = np.unpackbits(np.frombuffer(b"".join(map(digests.__getitem__, found)), np.uint8))
        row[:] = np.packbits(2 * bits.reshape(-1, 8 * _BANDS).sum(axis=0) > len(found))
    return hashes


def _shared_words(word_sets: Sequence[frozenset[str]]) -> NDArray[np.uint64]:
    """A row a text and a bit a word. A word of only one text is in no intersection, and gets no bit."""
    uses = Counter(word for found in word_sets for word in found)
    places = {word: place for place, word in enumerate(word for word, count in uses.items() if count > 1)}
    members = np.zeros((len(word_sets), len(places) // 64 + 1), np.uint64)
    for row, found in zip(members, word_sets, strict=True):
        present = np.zeros(64 * len(row), np.bool_)
        present[[places[word] for word in found if word in places]] = True
        row[:] = np.packbits(present).view(np.uint64)
    return members
