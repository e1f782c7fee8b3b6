"""Ballots made straight from a grid of codes, with a row a judge and a column an item."""

import numpy as np

from site_builder.auditors import Identity
from site_builder.studies.ensembles.advice.bit_votes import NOT_ASKED
from site_builder.studies.ensembles.advice.choice import choose
from site_builder.studies.ensembles.advice.scoring import Scorer
from site_builder.studies.ensembles.measure import Measure
from site_builder.studies.ensembles.votes import NONE, Scale, Votes
from site_builder.studies.ensembles.voting import decide

PLAIN = Scale(("x", "y", "z"), ((0, None), (1, None), (2, None)))


def votes_of(grid, truth=None, *, cost=None, latency=None, scale=PLAIN, extra=False):
    """The judges are j0, j1, and so on. With `extra`, the last stands outside the panel."""
    grid = np.asarray(grid, dtype=np.int32)
    judge, item = np.nonzero(grid != NOT_ASKED)

    def per_vote(figures):
        return (
            None if figures is None else np.broadcast_to(np.asarray(figures, float), grid.shape)[judge, item]
        )

    return Votes(
        items=[f"q{place}" for place in range(grid.shape[1])],
        judges=tuple(Identity(f"j{place}", f"j{place}") for place in range(len(grid))),
        scale=scale,
        panel=tuple(range(len(grid) - extra)),
        judge=judge.astype(np.int16),
        item=item.astype(np.int32),
        label=grid[judge, item],
        truth=np.broadcast_to(np.asarray(NONE if truth is None else truth, np.int32), grid.shape[1]),
        cost=per_vote(cost),
        latency=per_vote(latency),
        extra=len(grid) - 1 if extra else None,
    )


def erring(errors, *, labelled=True, **rest):
    """Votes from a grid in which 0 is right and 1 is wrong. The true labels alternate."""
    errors = np.asarray(errors, dtype=int)
    truth = np.arange(errors.shape[1]) % 2
    return votes_of(np.where(errors < 0, errors, errors ^ truth), truth if labelled else None, **rest)


def choice_of(votes, rule="escalate", margin=0.05):
    return choose(scorer_of(votes, rule), rule, margin)


def scorer_of(votes, rule):
    panel = decide(votes, votes.panel, rule, pooling="median" if votes.scale.graded else "majority")
    return Scorer(panel, Measure.of(votes))


def numbers(*values):
    return Scale(tuple(map(str, values)), tuple((v, None) for v in range(len(values))), "interval", values)


def repeated(*patterns):
    """A grid from (count, votes) pairs: so many items on which the judges vote so."""
    return np.repeat([votes for _, votes in patterns], [count for count, _ in patterns], axis=0).T
