import numpy as np
import pytest

from site_builder.stats.canonical import canonical


def cycles(*lengths):
    starts = np.cumsum([0, *lengths[:-1]])
    return [
        (start + i, start + (i + 1) % n) for start, n in zip(starts, lengths, strict=True) for i in range(n)
    ]


def grid(*steps):
    """Sixteen labels on a torus, each joined to those at `steps` from it."""
    return [
        (4 * x + y, 4 * ((x + i) % 4) + (y + j) % 4) for x in range(4) for y in range(4) for i, j in steps
    ]


# In each of these every label is used just as often as every other, so counting cannot order them.
SHAPES = {
    "two triangles and a hexagon": cycles(3, 3, 6),
    "three squares": cycles(4, 4, 4),
    "five swaps": cycles(*[2] * 5),
    "twenty loners": cycles(*[1] * 20),
    "Shrikhande's graph": grid((0, 1), (0, 3), (1, 0), (3, 0), (1, 1), (3, 3)),
}


def form_of(cells, seed):
    rng = np.random.default_rng(seed)
    names = rng.permutation(50).tolist()
    return canonical([(1, ((names[a], 0), (names[b], 1))) for a, b in rng.permutation(cells)])


@pytest.mark.parametrize("name", SHAPES)
def test_labels_that_look_alike_still_get_one_form(name):
    assert len({form_of(SHAPES[name], seed) for seed in range(3)}) == 1


def test_different_shapes_keep_different_forms():
    assert len({form_of(cells, 0) for cells in SHAPES.values()}) == len(SHAPES)
