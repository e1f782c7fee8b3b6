"""Ordinary least squares, with intervals that allow for unequal variances and for clusters."""

import math
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.clusters import design_effect
from site_builder.stats.distributions import t_quantile

# A column counts as a combination of others if they leave less than this share of its length unexplained.
_COLLINEAR = 1e-7


@dataclass(frozen=True, eq=False)
class Coefficient:
    """One coefficient of a fit.

    Attributes:
        robust_error: The HC2 standard error, for independent entries.
        classical_error: The standard error if all entries had one variance.
        degrees: Bell and McCaffrey's degrees of freedom, rounded down.
        weights: The coefficient is the sum of the outcomes times these.
    """

    value: float
    robust_error: float
    classical_error: float
    degrees: int
    weights: Floats
    residuals: Floats
    clusters: Codes | None

    def half_width(self, tail: float = 0.025) -> float:
        """Half the width of the t interval that misses with probability `tail` on each side.

        It uses the larger of the robust and classical standard errors. The robust error is near 0 if only a
        few entries determine the coefficient and they happen to have the same outcome, which is common with
        outcomes of 0 and 1.
        """
        signed = np.sign(self.weights) * self.residuals
        effect = design_effect(signed, self.clusters, weights=np.abs(self.weights), tail=tail)
        error = max(self.robust_error, self.classical_error)
        return t_quantile(1 - tail, self.degrees) * error * math.sqrt(effect)

    def estimate(self) -> Estimate:
        """The value with its 95% interval. A fit without residuals has no interval."""
        value, half_width, n = _settled(self.value), self.half_width(), len(self.weights)
        if half_width < 1e-9:
            return Estimate(value, n=n)
        return Estimate(value, _settled(value - half_width), _settled(value + half_width), n)


def least_squares(outcome: Floats, terms: Floats, clusters: Codes | None = None) -> list[Coefficient | None]:
    """Fit `outcome` on the columns of `terms`, and return a coefficient for each column.

    The errors are HC2, with the degrees of freedom of Bell and McCaffrey (2002). A column gets None if a
    single entry determines its coefficient. A linear combination of earlier columns also gets None, and is
    left out of the fit.

    Args:
        outcome: A number for each entry.
        terms: A row for each entry. An intercept is a column of ones.
        clusters: Each entry's cluster code, or None for independent entries.
    """
    found: list[Coefficient | None] = [None] * terms.shape[1]
    kept = _independent(terms)
    if not 0 < len(kept) < len(outcome):
        return found
    basis, triangle = np.linalg.qr(terms[:, kept])
    residuals = outcome - basis @ (basis.T @ outcome)
    leverage = np.einsum("ij,ij->i", basis, basis)
    exact = leverage > 1 - 1e-9
    variance = residuals @ residuals / (len(outcome) - len(kept))
    for column, weights in zip(kept, np.linalg.inv(triangle) @ basis.T, strict=True):
        squares = weights * weights
        if squares[exact].sum() > 1e-9 * squares.sum():
            continue
        inflated = np.divide(squares, 1 - leverage, out=np.zeros(len(outcome)), where=~exact)
        spread = inflated**2 @ (1 - 2 * leverage) + np.square((basis.T * inflated) @ basis).sum()
        found[column] = Coefficient(
            float(weights @ outcome),
            math.sqrt(inflated @ residuals**2),
            math.sqrt(variance * squares.sum()),
            max(int(squares.sum() ** 2 / spread + 1e-6), 1),
            weights,
            residuals,
            clusters,
        )
    return found


def _independent(terms: Floats) -> list[int]:
    """The indexes of the columns that are not combinations of earlier ones."""
    kept: list[int] = []
    for column in range(terms.shape[1]):
        if len(kept) < len(terms):
            unexplained = abs(np.linalg.qr(terms[:, [*kept, column]]).R[-1, -1])
            kept += [column] * bool(unexplained > _COLLINEAR * np.linalg.norm(terms[:, column]))
    return kept


def _settled(value: float) -> float:
    """Round to ten decimals, so that the order of the entries cannot change a result."""
    return round(value, 10) + 0.0
