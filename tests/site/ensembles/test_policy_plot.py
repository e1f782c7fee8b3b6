import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.site.ensembles.plot_labels import Mark, place_labels
from site_builder.site.ensembles.policy_plot import policy_plot
from tests.studies.ensembles.advice.grids import choice_of, erring


def plot_of(grid, **columns):
    """In `grid`, 0 is a right vote and 1 a wrong one."""
    choice = choice_of(erring(grid, **columns))
    return policy_plot(choice, list(dict.fromkeys([choice.pick, choice.panel.replayed])))


def pieces(path):
    """The left end, the height and the right end of each level line in a path."""
    return [tuple(map(float, piece)) for piece in re.findall(r"M(\S+) (\S+?)H([^M]+)", path)]


def apart(a, b):
    return a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] + 0.5 or b[3] <= a[1] + 0.5


@given(
    st.lists(
        st.tuples(st.integers(10, 690), st.integers(10, 290), st.text("Wil 語", min_size=1, max_size=30)),
        max_size=12,
    )
)
def test_labels_stay_inside_and_apart(points):
    labels = place_labels([Mark(*point) for point in points], [], (0, 0, 700, 300))
    assert all(apart(a.box, b.box) for a, b in combinations(labels, 2))
    assert all(
        0 <= each.box[0] < each.box[2] <= 700 and 0 <= each.box[1] < each.box[3] <= 300 for each in labels
    )


def test_eight_judges_on_one_spot_all_get_a_label():
    labels = place_labels([Mark(20, 150, f"judge {n}") for n in range(8)], [], (0, 0, 700, 300))
    assert len(labels) == 8
    assert sum(not label.leader for label in labels) == 1


def test_a_cheaper_and_better_policy_lies_up_and_to_the_left():
    grid = np.array([[0] * 100, [0] * 60 + [1] * 40, [0] * 60 + [1] * 40])
    plot = plot_of(grid, cost=[[1], [2], [2]])
    panel, pick = ([float(n) for n in dot.path[1:].partition("m")[0].split()] for dot in plot.dots)
    x_ticks, y_ticks = ({text: at for at, text in ticks} for ticks in (plot.x_ticks, plot.y_ticks))
    assert (pick, panel) == ([x_ticks["20%"], y_ticks["100%"]], [x_ticks["100%"], y_ticks["60%"]])
    assert pieces(plot.floor)[0][1] == pytest.approx((y_ticks["100%"] + y_ticks["90%"]) / 2, abs=0.1)


def test_grid_lines_stop_at_a_label_and_go_on_after_it():
    plot = plot_of(np.array([[0] * 100, [0] * 60 + [1] * 40, [0] * 60 + [1] * 40]))
    lines = pieces(plot.grid + plot.floor)
    assert all(apart(label.box, (left, y, right, y)) for left, y, right in lines for label in plot.labels)
    box = plot.labels[1].box
    (_, _, before), (after, _, end) = (line for line in lines if box[1] < line[1] < box[3])
    assert (before, after, end) == pytest.approx((box[0] - 2, box[2] + 2, plot.frame.right), abs=0.1)


def test_a_label_keeps_off_another_points_interval():
    marks = [Mark(100, 150, "a long name"), Mark(140, 250, "panel", whisker=(10, 290))]
    assert place_labels(marks, [], (0, 0, 700, 300))[0].anchor == "end"


def test_a_name_too_wide_for_either_side_gives_way_to_its_brief():
    marks = [Mark(350, 150, "W" * 40, brief="Recommended"), Mark(350, 50, "W" * 40)]
    assert [label.text for label in place_labels(marks, [], (0, 0, 700, 300))] == ["Recommended"]


@pytest.mark.parametrize(("cheapest", "log"), [(0, False), (1e-6, True), (0.1, True), (1, False)])
def test_the_spend_axis_is_logarithmic_where_a_judge_is_far_cheaper_but_not_free(cheapest, log):
    plot = plot_of(np.zeros((3, 100)), cost=[[cheapest], [1], [1]])
    assert ("log" in plot.x_title) == log
    assert all(plot.frame.left <= x <= plot.frame.right for x, _ in plot.x_ticks)


def test_in_a_browser_long_labels_neither_collide_nor_leave_the_drawing(built, page):
    names = [f"WIDE-Model-{n}/with a Very Long Prompt Name" for n in range(8)]
    wrong = np.random.default_rng(0).random((200, 8)) < 0.2
    rows = [
        f"q{i},{'xy'[i % 2]}," + ",".join("xy"[(i + w) % 2] for w in row)
        for i, row in enumerate(wrong.tolist())
    ]
    page.goto((built("\n".join([f"item,truth,{','.join(names)}", *rows])) / "index.html").as_uri())
    boxes = page.eval_on_selector_all(
        ".plot-label", "all => all.map(e => e.getBBox()).map(b => [b.x, b.y, b.x + b.width, b.y + b.height])"
    )
    assert len(boxes) >= 4
    assert all(apart(a, b) for a, b in combinations(boxes, 2))
    assert all(0 <= box[0] < box[2] <= 760 for box in boxes)
