"""McNemar's exact test, and Holm's correction for making many tests at once."""

from collections.abc import Iterable
from functools import lru_cache

from site_builder.stats.distributions import binomial_at_least


@lru_cache(maxsize=4096)
def mcnemar(only_first: int, only_second: int) -> float:
    """The two-sided p-value, from the counts of items that only one of the two got right."""
    most, differing = int(max(only_first, only_second)), int(only_first + only_second)
    return min(1.0, 2 * binomial_at_least(most, differing, 0.5))


def holm(p_values: Iterable[float]) -> list[float]:
    """Adjusted p-values in the order given. Rejecting those up to 0.05 errs at all in at most 5% of uses."""
    adjusted = [float(p) for p in p_values]
    highest = 0.0
    for done, index in enumerate(sorted(range(len(adjusted)), key=adjusted.__getitem__)):
        highest = max(highest, min(1.0, (len(adjusted) - done) * adjusted[index]))
        adjusted[index] = highest
    return adjusted
