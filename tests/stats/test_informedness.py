import numpy as np
import pytest

from site_builder.stats.informedness import informedness_intervals


def test_with_two_labels_it_is_youdens_j_with_agresti_and_caffos_interval():
    from statsmodels.stats.proportion import confint_proportions_2indep

    low, high = informedness_intervals(np.array([[[45.0, 5], [60, 140]]]), np.ones(1))
    expected = confint_proportions_2indep(45, 50, 60, 200, method="agresti-caffo")
    assert (low[0], high[0]) == pytest.approx(expected, abs=0.003)


def test_the_interval_of_a_guesser_holds_zero_whatever_its_favourite_label():
    rng = np.random.default_rng(1)
    counts = rng.multinomial([140, 40, 20], [0.2, 0.7, 0.1], size=(2000, 3)).astype(float)
    low, high = informedness_intervals(counts, np.ones(2000))
    assert ((low <= 0) & (high >= 0)).mean() > 0.93


def test_items_with_one_true_label_show_nothing():
    low, high = informedness_intervals(np.array([[[90.0, 10], [0, 0]]]), np.ones(1))
    assert (low[0], high[0]) == (-1, 1)
