"""Small panels for property tests, rich in ties, gaps and unused labels."""

import numpy as np
from hypothesis import strategies as st

LEVELS = "nominal", "ordinal", "interval", "ratio"
seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@st.composite
def panels(draw, judges=(2, 3, 4, 7), items=(1, 2, 5, 10, 40), labels=(2, 3, 5, 9, 30)):
    """The number of labels, and votes with a row for each judge. A missing vote is -1."""
    rng = draw(seeds)
    size, shape = rng.choice(labels), (rng.choice(judges), rng.choice(items))
    shares = rng.dirichlet(np.full(size, rng.choice([0.5, 5])))
    truth = rng.choice(size, shape[1], p=shares)
    votes = np.where(rng.random(shape) < rng.choice([0, 0.6, 0.9]), truth, rng.choice(size, shape, p=shares))
    return int(size), np.where(rng.random(shape) < rng.choice([0, 0.3]), -1, votes)
