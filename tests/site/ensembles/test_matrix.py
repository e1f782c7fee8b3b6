import pytest

from site_builder.site.ensembles.matrix import shade
from site_builder.studies.ensembles.settings import DEFAULT_BANDS
from tests.site.ensembles.rendering import Shown, words
from tests.studies.ensembles.studies import result


@pytest.mark.parametrize(
    ("kappa", "expected"),
    [(-0.01, "k0"), (0, "k1"), (0.399, "k1"), (0.4, "k2"), (0.1 * 6, "k3"), (0.8, "k4")],
)
def test_shades_follow_the_bands(kappa, expected):
    assert shade(kappa, DEFAULT_BANDS) == expected


def test_a_cell_leads_to_the_items_on_which_its_pair_differs():
    shown = Shown(result("a b c\nx x y\nx x y\ny y y\ny y x\nx y x"))
    assert shown.rows("kappa-matrix")[0] == ["a", "", "0.62", "−0.15"]
    assert (
        shown.soup.select("#kappa-matrix tbody a")[1]["href"] == "items.html?judge=a&against=c&show=disputed"
    )
    table = shown.soup.select(".crosstabs table")[1]
    assert words(table.caption).startswith("a (rows) and c")
    assert [words(cell) for cell in table.select("td")] == ["1", "2", "1", "1"]


def test_many_judges_are_numbered_grouped_and_split_for_print():
    header = " ".join(f"j{n}" for n in range(20))
    shown = Shown(
        result("\n".join([header, *(f"{even} {odd} " * 10 for even, odd in ("xx", "xy", "yx", "yy"))]))
    )
    assert [words(th) for th in shown.soup.select("#kappa-matrix")[-1].select("thead th")][1:] == [
        str(n) for n in range(1, 21)
    ]
    odd = [int(row[0].partition("j")[2]) % 2 for row in shown.rows("kappa-matrix")]
    assert odd in (sorted(odd), sorted(odd, reverse=True))
    assert [len(block.select("td")) for block in shown.soup.select(".print-only .matrix")] == [200, 200]
