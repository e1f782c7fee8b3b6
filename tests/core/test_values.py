from decimal import Decimal

import pytest

from site_builder.core.values import Band, Bands, Estimate, Spend, round_half_up

BANDS = Bands((Band("high", Decimal("0.8")), Band("middle", Decimal("0.6")), Band("low", None)))


@pytest.mark.parametrize(("value", "rounded"), [("54.5", 55), ("46.5", 47), ("54.49", 54), ("-0.5", -1)])
def test_a_half_rounds_away_from_zero(value, rounded):
    assert round_half_up(Decimal(value)) == rounded


def test_binary_noise_does_not_move_a_value_off_a_band_edge():
    exactly_six_tenths = (0.7 + 0.1 - 0.5) / (1 - 0.5)
    assert exactly_six_tenths < 0.6
    assert BANDS.of(exactly_six_tenths).name == "middle"
    assert BANDS.of(0.599999).name == "low"


def test_an_interval_spans_every_band_between_its_ends():
    assert [band.name for band in BANDS.spanned(0.45, 0.92)] == ["high", "middle", "low"]
    assert [band.name for band in BANDS.spanned(0.6, 0.79)] == ["middle"]


@pytest.mark.parametrize(
    ("costs", "spend"),
    [([], Spend()), ([None], Spend()), ([0.0], Spend(0, True)), ([0.25, None], Spend(0.25, False))],
)
def test_an_unknown_price_is_never_counted_as_nothing(costs, spend):
    assert Spend.of(costs) == spend


@pytest.mark.parametrize("fields", [{"value": None}, {"value": float("nan")}, {"value": 1, "reason": "why"}])
def test_an_estimate_has_a_finite_value_or_a_reason(fields):
    with pytest.raises(ValueError, match="an estimate"):
        Estimate(**fields)
