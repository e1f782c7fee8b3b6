from site_builder.site.ensembles.scores import scores_section
from tests.studies.ensembles.studies import result

GRID = "truth p points word\n" + "pass 0.9 80 pass\nfail 0.1 20 fail\n" * 10


def test_a_study_of_labels_has_no_section():
    assert scores_section(result("truth a\nx x\ny y")) is None


def test_each_scorer_has_a_trade_off_and_only_probabilities_a_reliability_plot():
    section = scores_section(result(GRID, positive="pass"))
    assert [plot.title for plot in section.trade_offs] == ["p", "points"]
    assert [plot.title for plot in section.reliability] == ["p"]


def test_a_perfect_scorer_sits_in_the_top_right_corner():
    section = scores_section(result(GRID, positive="pass"))
    assert section.trade_offs[0].line == "M52.0 26.0L222.0 26.0L222.0 196.0"
    assert [(point.x, point.y) for point in section.trade_offs[0].points] == [(222, 26)]
    assert [(point.x, point.y) for point in section.reliability[0].points] == [(69, 196), (205, 26)]
