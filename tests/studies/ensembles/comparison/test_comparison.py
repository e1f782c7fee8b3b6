import numpy as np
import pytest
from scipy.stats import binomtest
from statsmodels.stats.multitest import multipletests

from site_builder.core.values import Estimate
from site_builder.studies.ensembles.comparison import Version, compare, wording
from site_builder.studies.ensembles.comparison.comparison import verdict_of
from site_builder.tables import Given, Item
from tests.studies.ensembles.studies import NOWHERE, study, vote


def grid(**rows):
    """Votes of v1 and v2. `pfp=3` is three items with the truth p, v1's f and v2's p. x fails, n is none."""
    lines = [" ".join(key).replace("x", "!").replace("n", "-") for key, n in rows.items() for _ in range(n)]
    return "\n".join(["truth v1 v2", *lines])


def compared(votes, margin=0.05, **settings):
    (criterion,) = study(votes, **settings).criteria
    return compare(criterion, Version.of_judge(criterion, 0), Version.of_judge(criterion, 1), margin)


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.001, 0.02, "better"),
        (-0.02, -0.001, "worse"),
        (-0.05, 0.05, "same"),
        (-0.05, 0, "same"),
        (-0.051, 0.01, "unsettled"),
        (0, 0.06, "unsettled"),
    ],
)
def test_the_verdict_follows_the_interval(low, high, verdict):
    assert verdict_of(Estimate((low + high) / 2, low, high, 100), 0.05) == verdict


def test_the_difference_has_bonett_and_prices_interval():
    found = compared(grid(ppp=130, fff=140, ppf=88, fpf=30, pff=12))
    up, down = 31 / 402, 89 / 402
    half_width = 1.959964 * ((up + down - (up - down) ** 2) / 402) ** 0.5
    assert (found.verdict, found.gained, found.lost, len(found.flips)) == ("worse", 30, 88, 118)
    assert found.difference.value == pytest.approx(-0.145)
    assert found.difference.low == pytest.approx(up - down - half_width)
    assert wording.verdict(found).startswith(
        "v2 is worse than v1: match went from 89.5% to 75.0% on 400 items"
    )


def test_only_shared_items_count_and_the_rest_are_told():
    found = compared(grid(ppp=5, fff=5, ppn=20, pnf=3))
    assert (found.shared, found.only_before, found.only_after, found.difference.value) == (10, 20, 3, 0)
    assert "v2 has no vote on 20 of the 30 items, which are left out." in wording.sentences(found)


def test_a_failed_vote_is_a_loss_with_a_direction_of_its_own():
    found = compared(grid(ppp=20, fff=20, ppx=10, pfx=1, ppf=2))
    assert (found.lost, found.flips.count("undecided"), found.flips.count("away")) == (12, 11, 2)
    assert found.failed.after == pytest.approx(11 / 53)
    assert wording.sentences(found)[1].startswith("Failed votes rose")


def test_without_a_truth_there_are_flips_and_shares_but_no_verdict():
    found = compared(grid(npp=50, npf=30, nff=20))
    entry = found.document()
    assert (entry["verdict"], entry["flips"], entry["gained"]) == (None, 30, None)
    assert (entry["label_shares"]["f"]["before"], entry["label_shares"]["f"]["after"]) == (0.2, 0.5)
    assert not found.fails(strict=True)


def test_versions_that_share_no_item_fail():
    found = compared(grid(ppn=5, fnf=5))
    assert found.fails()
    assert wording.sentences(found) == ("v2 cannot be compared with v1, because they share no item.",)


def test_on_an_ordered_scale_a_wider_miss_is_a_loss():
    found = compared(grid(**{"132": 4, "124": 9, "555": 9, "333": 5}))
    assert (found.measure.name, found.gained, found.lost) == ("closeness", 4, 9)
    assert found.difference.value == pytest.approx((4 * 0.25 - 9 * 0.5) / 27)
    assert found.mean.change.value == pytest.approx((18 - 4) / 27)


def test_a_rare_label_that_is_no_longer_found_is_a_regression():
    found = compared(grid(ppp=340, pfp=20, ffp=25, fff=15))
    assert (found.measure.name, found.verdict) == ("balanced", "worse")
    assert [(m.shift.name, m.shift.after) for m in found.true_labels.moved] == [("f", 0.375), ("p", 1)]


def test_the_forecast_of_items_settles_the_verdict():
    rows = {"ppp": 20, "fff": 20, "ppf": 3, "fpf": 2}
    few = compared(grid(**rows))
    times = 1 + int(np.ceil(few.more_items / 45))
    assert (few.verdict, few.fails(), few.fails(strict=True)) == ("unsettled", False, True)
    assert compared(grid(**{key: n * times for key, n in rows.items()})).verdict != "unsettled"
    assert compared(grid(**{key: n * (times // 4) for key, n in rows.items()})).verdict == "unsettled"


def test_slices_are_corrected_for_their_number():
    lost = {"a": 14, "b": 7, **dict.fromkeys("cdefghij", 1)}
    items, votes = [], []
    for name, count in lost.items():
        for index in range(30):
            truth, other = "pf" if index % 2 else "fp"
            items.append(Item(NOWHERE, f"{name}{index}", truth, slice=name))
            votes += [
                vote(items[-1].id, "v1", truth),
                vote(items[-1].id, "v2", other if index < count else truth),
            ]
    slices = compared(Given(votes, items)).slices
    plain = [binomtest(0, count).pvalue for count in lost.values()]
    assert plain[1] < 0.05
    assert (slices.tested, [move.shift.name for move in slices.moved]) == (10, ["a"])
    assert slices.moved[0].p == pytest.approx(multipletests(plain, method="holm")[1][0])
