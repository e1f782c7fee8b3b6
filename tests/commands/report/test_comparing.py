import json

import pytest

from site_builder import ContentError, compare, report
from site_builder.site.comment import MAX_CHARACTERS

TRUTH = ["pass", "fail"] * 50
OTHER = {"pass": "fail", "fail": "pass"}


def rows(**wrong):
    """100 items, where each judge is wrong on that many of the first."""
    return [
        {"item": f"q{i}", "gold": truth}
        | {name: OTHER[truth] if i < n else truth for name, n in wrong.items()}
        for i, truth in enumerate(TRUTH)
    ]


def csv(table):
    return "\n".join([",".join(table[0]), *(",".join(map(str, row.values())) for row in table)])


def compared(made):
    (study,) = made.results["ensembles"].values()
    return [(c["before"], c["after"], c["verdict"], c["gained"], c["lost"]) for c in study["comparisons"]]


@pytest.mark.parametrize(
    ("wrong", "statuses"), [(30, (1, 1)), (14, (0, 1)), (10, (0, 0)), (0, (0, 0))], ids=str
)
def test_the_exit_status_follows_the_verdict_in_compare_and_in_check(judgeboard, write, wrong, statuses):
    write("votes.csv", csv(rows(v1=10, v2=wrong)))
    named = ("votes.csv", "--before", "v1", "--after", "v2")
    assert judgeboard("add", *named).exit_code == 0
    for command in (("compare", *named, "--json"), ("check",)):
        assert (judgeboard(*command).exit_code, judgeboard(*command, "--strict").exit_code) == statuses


def test_a_failing_check_still_prints_its_summary(judgeboard, write):
    write("votes.csv", csv(rows(v1=10, v2=30, other=5)))
    judgeboard("add", "votes.csv", "--before", "v1", "--after", "v2")
    done = judgeboard("check", "--markdown")
    assert (done.exit_code, "v2 is worse than v1" in done.stdout) == (1, True)
    assert judgeboard("build").stderr.startswith("ensembles/votes: v2 is worse than v1")


def test_other_judges_are_left_out_and_no_panel_is_advised():
    made = compare(rows(v1=10, v2=30, other=5), before="v1", after="V2")
    study = made.results["ensembles"]["votes"]
    assert (len(study["judges"]), study["no_recommendation"]) == (2, "versions")
    assert "panel" not in made.conclusions["votes"]


def test_two_files_are_versions_in_the_order_given(write):
    old, new = write("z.csv", csv(rows(grader=10))), write("a.csv", csv(rows(grader=30)[::-1]))
    assert compared(compare(old, new)) == [("grader (z)", "grader (a)", "worse", 0, 20)]
    assert compared(compare([new, old])) == [("grader (a)", "grader (z)", "better", 20, 0)]


def test_files_of_one_name_and_rows_are_before_and_after(write):
    old, new = write("main/votes.csv", csv(rows(g=10))), write("branch/votes.csv", csv(rows(g=30)))
    expected = [("g (before)", "g (after)", "worse", 0, 20)]
    assert compared(compare(old, new)) == compared(compare(rows(g=10), rows(g=30))) == expected


def test_a_single_judge_is_paired_whatever_its_name():
    assert compared(compare(rows(march=10), rows(june=30))) == [("march", "june", "worse", 0, 20)]


def test_several_judges_are_paired_by_name_and_the_worst_opens():
    made = compare(rows(a=10, b=20, gone=3), rows(B=40, a=10))
    assert [entry[2] for entry in compared(made)] == ["same", "worse"]
    assert made.conclusions["votes"].startswith("b (after) is worse than b (before)")
    assert ["'gone'" in warning.message for warning in made.warnings] == [True]
    assert compare(rows(a=10, b=20), rows(b=40, a=10), judges=["a"]).passed(strict=True)


def test_a_third_file_holds_the_truth(write):
    def without(key, table):
        return csv([{k: v for k, v in row.items() if k != key} for row in table])

    files = [write(f"{n}.csv", without("gold", rows(g=n))) for n in (10, 30)]
    assert compared(compare(*files))[0][2] is None
    assert compared(compare(*files, write("gold.csv", without("g", rows(g=0)))))[0][2:] == ("worse", 0, 20)


def test_a_truth_that_differs_between_the_files_is_refused():
    changed = [{**row, "gold": "fail"} if row["item"] == "q0" else row for row in rows(g=10)]
    with pytest.raises(ContentError, match=r"'q0'.*one truth"):
        compare(rows(g=10), changed)


def test_a_threshold_holds_for_both_versions():
    def scored(shift):
        return [
            {"item": i, "gold": truth, "g": round(0.2 + 0.4 * (truth == "pass") + i / 1000 - shift, 3)}
            for i, truth in enumerate(TRUTH)
        ]

    made = compare(scored(0), scored(0.2), positive="pass", threshold={"g": 0.5})
    assert compared(made)[0][2:] == ("worse", 0, 50)


def test_a_version_that_skips_many_items_is_unsettled():
    made = compare(rows(g=0), rows(g=0)[:94])
    assert (compared(made)[0][2], made.passed(), made.passed(strict=True)) == ("same", True, False)


@pytest.mark.parametrize(
    ("sources", "options", "says"),
    [
        ([rows(a=1, b=2)], {}, "nothing to compare"),
        ([rows(a=1, b=2)], {"before": "a"}, "only one version"),
        ([rows(a=1, b=2)], {"before": "a", "after": "A"}, "both before and after"),
        ([rows(a=1, b=2)], {"before": "a", "after": "c"}, "'c', who is named as a version"),
        ([rows(a=1, b=2)], {"before": "gold", "after": "b", "truth": "gold"}, "'before' is 'gold'"),
        ([rows(a=1, b=2), rows(c=1, d=2)], {}, "no judge is in both"),
        ([rows(a=1), rows(a=2), rows(a=3)], {}, "only two files"),
        ([rows(a=1), rows(a=2)], {"judges": ["b"]}, "no judge in either"),
    ],
)
def test_what_cannot_be_compared_is_refused(sources, options, says):
    with pytest.raises(ContentError, match=says):
        compare(*sources, **options)


def test_a_misspelt_version_in_a_project_has_its_line(project, judgeboard, write):
    write("content/ensembles/votes/ensemble.yaml", "title: T\ncompare:\n- {before: a, after: bb}")
    done = judgeboard("check")
    assert (done.exit_code, "ensemble.yaml:3: 'after' is 'bb'" in done.stderr) == (2, True)


def explained(criteria=1):
    return [
        {"item": f"q{i}", "criterion": f"c{c}", "judge": judge, "truth": truth, "latency_ms": ms + i}
        | {"label": OTHER[truth] if i < wrong else truth, "rationale": f"{judge} asks @all | <b>{i} " * 40}
        for c in range(criteria)
        for i, truth in enumerate(TRUTH)
        for judge, wrong, ms in (("v1", 10, 100), ("v2", 30, 300))
    ]


def test_the_page_and_the_comment_show_both_rationales_as_text(tmp_path):
    made = compare(explained(), before="v1", after="v2")
    page, comment = (made.save(tmp_path / name).read_text("utf-8") for name in ("c.html", "c.md"))
    assert comment == made.markdown
    for text in (page, comment):
        assert ("v1 asks" in text, "v2 asks" in text, "<b>1" in text) == (True, True, False)
    assert "@all" not in comment
    latency = made.results["ensembles"]["votes/c0"]["comparisons"][0]["latency_ms"]
    assert latency["difference"]["value"] == 200


def test_many_criteria_still_fit_a_comment():
    comment = compare(explained(10), before="v1", after="v2").markdown
    assert (comment.count("v2 is worse than v1"), len(comment) <= MAX_CHARACTERS) == (10, True)


def test_report_takes_the_same_option_and_does_not_fail(judgeboard, write):
    path = write("votes.csv", csv(rows(v1=10, v2=30)))
    done = judgeboard("report", path, "--before", "v1", "--after", "v2", "--json")
    assert done.exit_code == 0
    assert json.loads(done.stdout) == report(path, compare=[{"before": "v1", "after": "v2"}]).results


def test_a_vendors_update_on_real_data(shared):
    made = compare(shared / "data/drift/primes.csv", before="gpt-4-0314", after="gpt-4-0613")
    assert compared(made) == [("gpt-4-0314", "gpt-4-0613", "worse", 139, 477)]
    assert "says “no” on 93%" in made.conclusions["primes"]


@pytest.mark.parametrize("publish", ["figures", "none"])
def test_the_site_and_the_summary_keep_what_is_private(judgeboard, write, tmp_path, publish):
    write("content/site.yaml", "title: T")
    write("content/auditors.yaml", "margot: {kind: human, anonymous: true}")
    write("content/ensembles/e/votes.csv", csv(explained()).replace("v2", "margot"))
    settings = f"title: E\npublish: {publish}\ncompare: [{{before: v1, after: margot}}]"
    write("content/ensembles/e/ensemble.yaml", settings)
    done = judgeboard("check", "--markdown")
    assert (done.exit_code, "is worse than v1" in done.stdout) == (1, publish == "figures")
    assert judgeboard("build").exit_code == 0
    files = [path.read_bytes() for path in (tmp_path / "public").rglob("*") if path.is_file()]
    for data in (done.stdout.encode(), *files):
        assert (b"margot" in data, b"v1 asks" in data) == (False, False)
