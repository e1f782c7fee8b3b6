"""Finds near-duplicate ("converging") texts.

Two texts converge when their word sets overlap by more than a half (Jaccard), and their 64-bit
simhashes share one of eight 8-bit bands. A text without words converges with nothing.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, filterfalse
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
    pieces = set(unicodedata.normalize("NFC", text).lower().split())
    # Most pieces are whole words, and splitting finds them several times faster than the pattern does.
    mixed = set(filterfalse(str.isalnum, pieces))
    return frozenset(pieces - mixed).union(_WORD.findall(" ".join(mixed)))


def converging_pairs(texts: Sequence[str], most: int | None = None) -> Iterator[Pair]:
    """Every converging pair, ordered by the later text and then by the earlier one.

    With `most`, each text is paired with at most that many earlier texts, the most similar ones. Ties go
    to the latest, so that the first of many equal texts is not paired with all the others.
    """
    if len(texts) < 2:
        return
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    word_sets = [np.fromiter(map(vocabulary.__getitem__, words(text)), np.intp) for text in texts]
    sizes = np.array([len(found) for found in word_sets])
    bands, members = _simhashes(word_sets, list(vocabulary)), _shared_words(word_sets)
    for later in range(1, len(texts)):
        near = np.flatnonzero((bands[:, :later] == bands[:, later, None]).any(axis=0))
        common = np.bitwise_count(members[near] & members[later]).sum(axis=1, dtype=np.int32)
        union = sizes[near] + sizes[later] - common
        kept = np.flatnonzero(2 * common > union)
        if most is not None:
            kept = np.sort(kept[np.argsort(common[kept] / union[kept], kind="stable")[-most:]])
        for earlier, overlap in zip(near[kept].tolist(), (common[kept] / union[kept]).tolist(), strict=True):
            yield Pair(earlier, later, overlap)


def _simhashes(word_sets: Sequence[NDArray[np.intp]], vocabulary: Sequence[str]) -> NDArray[np.uint8]:
    """Each text's simhash as a column of 8 bytes. A bit is set if it is set in most of the words' hashes."""
    digests = b"".join(hashlib.blake2b(word.encode(), digest_size=_BANDS).digest() for word in vocabulary)
    bits = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, 8 * _BANDS)
    return np.stack([np.packbits(2 * bits[found].sum(axis=0) > len(found)) for found in word_sets], axis=1)


def _shared_words(word_sets: Sequence[NDArray[np.intp]]) -> NDArray[np.uint64]:
    """A bit set of words for each text. Words in only one text are left out, as they overlap with none."""
    shared = np.bincount(np.concatenate(word_sets)) > 1
    bit_of = np.cumsum(shared) - 1
    members = np.zeros((len(word_sets), int(shared.sum()) // 64 + 1), np.uint64)
    for row, found in zip(members, word_sets, strict=True):
        present = np.zeros(64 * len(row), np.bool_)
        present[bit_of[found[shared[found]]]] = True
        row[:] = np.packbits(present).view(np.uint64)
    return members
