"""The worked examples of the literature, to the digits that were published."""

import json

import numpy as np
import pytest

from site_builder.stats.crosstabs import Crosstabs
from site_builder.stats.pair_agreement import Margins, pair_agreement
from site_builder.stats.panel_agreement import panel_agreement
from site_builder.stats.scale import Scale
from site_builder.stats.significance import mann_whitney
from tests.stats.populations import raters_of


@pytest.fixture(scope="module")
def textbook(shared):
    cases = json.loads((shared / "data" / "textbook.json").read_text("utf-8"))["cases"]
    return {case["id"]: case for case in cases}


def published(case, statistic, **options):
    (entry,) = (
        entry
        for entry in case["expected"]
        if entry["statistic"] == statistic
        and all(entry.get(key) == options.get(key) for key in ("level", "weights"))
    )
    return pytest.approx(entry["published"], abs=0.5 * 10 ** -entry["decimals"])


def panel_of(case, level="nominal"):
    items, _, labels = zip(*case["rows"], strict=True)
    codes = np.array([case["labels"].index(label) for label in labels])
    return panel_agreement(np.array(items), codes, Scale(len(case["labels"]), level, case["labels"]))


@pytest.mark.parametrize("name", ["fleiss_10x14", "fleiss_1971"])
def test_fleiss_kappa(textbook, name):
    assert panel_of(textbook[name]).fleiss.value == published(textbook[name], "fleiss")


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_krippendorffs_alpha(textbook, level):
    case = textbook["krippendorff_2011"]
    alpha = panel_of(case, level).alpha
    assert alpha.value == published(case, "alpha", level=level)
    assert alpha.n == 11


def test_gwets_forms_for_missing_votes(textbook):
    case = textbook["gwet_missing"]
    assert panel_of(case).ac1.value == published(case, "gwet")
    assert panel_of(case).fleiss.value == published(case, "fleiss_missing")


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("weighted_kappa_abstractors", "quadratic"),
        ("weighted_kappa_sas", "linear"),
        ("weighted_kappa_sas", None),
    ],
)
def test_kappa_and_its_standard_error(textbook, name, weights):
    case = textbook[name]
    table = np.array(case["table"])
    filled = np.flatnonzero(table)
    margins = Margins(Crosstabs.of_cells(1, filled, table.ravel()[filled], 3), Scale(3, "ordinal"))
    (kappa,) = margins.kappa(weights or "nominal")
    assert kappa.value == published(case, "cohen", weights=weights)
    assert kappa.standard_error == published(case, "cohen_se", weights=weights)


@pytest.mark.parametrize("name", ["paradox_balanced", "paradox_skewed"])
def test_the_kappa_paradox(textbook, name):
    pair = pair_agreement(*raters_of(textbook[name]["table"]), Scale(2))
    assert pair.agreement.value == published(textbook[name], "agreement")
    assert pair.kappa.value == published(textbook[name], "cohen")


def test_mann_whitney_with_ties(textbook):
    case = textbook["mann_whitney_ties"]
    first, second = ([value for group, value in case["rows"] if group == wanted] for wanted in (1, 2))
    test = mann_whitney(first, second, "two-sided", exact=False)
    assert test.u == published(case, "u")
    assert test.p == published(case, "p")
