import re

import pytest

from site_builder import build
from site_builder.core.problems import ContentError, Problems
from site_builder.studies.ensembles.advice.next_step import next_steps
from site_builder.tables import TableOptions, read_votes

DATED = "columns: {date: when}"
# Of 40 items, the judge gets this many right. The rows are not in the order of their dates.
RIGHT = {"15/10/2026": 20, "01/09/2026": 38, "20/09/2026": 36}


def truth(item):
    return "pass" if item % 2 else "fail"


def label(item, right):
    return truth(item if item < right else item + 1)


def long(header="item,judge,when,label,truth", right=RIGHT):
    rows = (
        {"item": n, "judge": "j", "when": when, "run": run, "label": label(n, hits), "truth": truth(n)}
        for run, (when, hits) in enumerate(right.items(), 1)
        for n in range(40)
    )
    return "\n".join([header, *(",".join(str(row[key]) for key in header.split(",")) for row in rows)]) + "\n"


def points(found, judge="j"):
    return [
        (e["date"], e["judges"][judge]["value"]) for e in found.document()["history"] if judge in e["judges"]
    ]


@pytest.mark.parametrize(
    "votes",
    [
        long(),
        long("when,item,judge,run,label,truth"),
        long("when,item,label,truth").replace("label", "j", 1),
        long("when,item,label,truth").replace("item,label", "question,j", 1),
    ],
    ids=["long", "runs", "wide", "text"],
)
def test_the_figures_are_the_latest_and_it_is_compared_with_the_first(result, votes):
    found = result(votes, DATED)
    assert found.document()["judges"]["j"]["match"]["value"] == 0.5
    assert points(found) == [("2026-09-01", 0.95), ("2026-09-20", 0.9), ("2026-10-15", 0.5)]
    (change,) = found.document()["comparisons"]
    assert (change["before"], change["after"]) == ("j@2026-09-01", "j@2026-10-15")
    assert (change["verdict"], change["gained"], change["lost"]) == ("worse", 0, 18)
    assert [check.passed for check in found.summary.checks] == [False]
    assert found.summary.conclusion.startswith("j on 2026-10-15 is worse")
    assert [step.action for step in next_steps(found.advice.findings)] == ["read_flips"]


def test_without_a_truth_the_figure_is_agreement_with_the_first_date(result):
    found = result(long("item,judge,when,label"), DATED)
    assert [value for _, value in points(found)] == [1, 0.95, 0.55]
    assert (found.comparisons[0].verdict, len(found.comparisons[0].flips)) == (None, 18)


def test_a_judge_keeps_its_own_latest_date_and_an_undated_one_stands(result):
    more = (
        f"{n},{who},{when},{truth(n)},\n"
        for who, when in (("old", "01/09/2026"), ("ana", ""))
        for n in range(40)
    )
    found = result(long() + "".join(more), DATED)
    matches = {name: each["match"]["value"] for name, each in found.document()["judges"].items()}
    assert matches == {"j": 0.5, "old": 1, "ana": 1}
    assert (points(found, "old"), points(found, "ana"), len(found.comparisons)) == (
        [("2026-09-01", 1)],
        [],
        1,
    )


def test_dates_that_differ_in_items_and_failure_modes_are_matched(result):
    votes = "item,judge,when,label,failure_mode\n" + "\n".join(
        [
            *("1,truth,,fail,b", "2,truth,,fail,c", "3,truth,,pass,"),
            *("1,j,2026-01-01,fail,a", "2,j,2026-01-01,fail,c", "3,j,2026-01-01,pass,"),
            *("2,j,2026-02-01,fail,c", "3,j,2026-02-01,fail,d"),
        ]
    )
    found = result(votes, DATED)
    assert [value for _, value in points(found)] == [pytest.approx(2 / 3), 0.5]
    assert (found.comparisons[0].shared, found.comparisons[0].lost, len(found.comparisons[0].flips)) == (
        2,
        1,
        1,
    )


def test_each_criterion_has_its_own_dates(results):
    rows = [
        f"{n},j,{c},2026-0{m}-01,{label(n, 8 // m)},{truth(n)}"
        for c, m in (("a", 1), ("a", 2), ("b", 1))
        for n in range(8)
    ]
    first, second = results("\n".join(["item,judge,criterion,when,label,truth", *rows]), DATED)
    assert (points(first), points(second)) == ([("2026-01-01", 1), ("2026-02-01", 0.5)], [("2026-01-01", 1)])


def test_a_scorer_is_cut_on_every_date(result):
    rows = [
        f"{n},j,2026-0{m}-01,{0.61 + 0.3 * (n % 2) - 0.25 * m + n / 1000:.3f},{truth(n)}"
        for m in (1, 2)
        for n in range(20)
    ]
    found = result(
        "\n".join(["item,judge,when,label,truth", *rows]), DATED + "\npositive: pass\nthreshold: {j: 0.5}"
    )
    assert [value for _, value in points(found)] == [1, 0.5]


def test_a_vote_without_its_date_is_an_error(result):
    with pytest.raises(ContentError, match=r"votes.csv:122: this vote of 'j' has no date"):
        result(long() + "41,j,,pass,pass\n", DATED)


def test_runs_that_are_dates_put_the_latest_first(result, context):
    found = result(long(right=dict(reversed(RIGHT.items()))).replace("when", "run", 1))
    assert (found.document()["judges"]["j"]["match"]["value"], found.document()["history"]) == (0.5, [])
    assert ["--date-column" in problem.hint for problem in context.problems] == [True]


def test_an_unused_column_of_dates_is_pointed_out(result, context):
    result(long("item,judge,run,when,label,truth"))
    assert ["--date-column" in problem.hint for problem in context.problems] == [True]
    with pytest.raises(ContentError, match="judged again on later dates"):
        result(long())


def test_the_page_draws_a_point_for_each_date_and_hides_what_is_private(write, tmp_path):
    text = long().replace("truth\n", "truth,rationale\n", 1)
    write("content/site.yaml", "title: T")
    write("content/ensembles/s/votes.csv", re.sub(r"(?m)^(\d.*)$", r"\1,SECRET", text))
    pages = {}
    for publish in ("evidence", "figures"):
        write("content/ensembles/s/ensemble.yaml", f"title: S\npublish: {publish}\n{DATED}")
        files = (build(tmp_path).index.parent / "ensembles/s").rglob("*.*")
        pages[publish] = "".join(file.read_text(encoding="utf-8") for file in files)
    drawn = re.findall(r'<circle cx="([\d.]+)" cy="([\d.]+)"[^>]*><title>2026', pages["figures"])
    (x0, y0), (x1, y1), (x2, y2) = (map(float, point) for point in drawn)
    assert ((x1 - x0) / (x2 - x0), (y1 - y0) / (y2 - y0)) == pytest.approx((19 / 44, 5 / 45), abs=0.002)
    assert ("SECRET" in pages["evidence"], "SECRET" in pages["figures"]) == (True, False)


def test_items_to_be_judged_keep_their_ids_over_dates(write):
    votes = write("votes.csv", long("item,when,label,truth").replace("label", "j", 1))
    options = TableOptions.model_validate({"labels": ["pass", "fail"], "columns": {"date": "when"}})
    table = read_votes([votes], options, Problems(), awaited=["model"])
    assert (len(table.items), len(table.dates)) == (40, 3)
