import pytest

from tests.tables.reading import LONG, VOTES

A = ["pass", "pass", "fail", "pass", "fail", "pass", "pass", "fail", "pass", "pass", "fail", "pass"]
B = ["pass", "fail", "fail", "pass", "fail", "pass", "pass", "pass", "pass", "pass", "fail", "pass"]
X = [1, 2, 3, 4, 5, 3, 2, 4, 5, 1, 3, 4]
Y = [1, 3, 3, 4, 4, 3, 2, 5, 5, 2, 3, 4]
IDS = [f"q{n}" for n in range(12)]
PROSE = [f"What is {n} and {n}?" for n in range(12)]


def table(**columns):
    rows = zip(*([name, *cells] for name, cells in columns.items()), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "header",
    ["Item ID,Rater,Verdict", "task_id,annotator,score", "sample,model,answer", "traceId,grader,rating"],
)
def test_the_usual_synonyms_make_a_long_table(read, header):
    assert read(LONG.replace("item,judge,label", header)).votes == VOTES


def test_options_name_any_column(read, refusal):
    text = LONG.replace("item,judge,label", "Frage,Wer,Urteil")
    assert read(text, columns={"item": "frage", "judge": "wer", "label": "urteil"}).votes == VOTES
    assert "--judge-column" in refusal(text)
    assert "did you mean 'Wer'?" in refusal(text, columns={"judge": "Werr"})


@pytest.mark.parametrize(
    "answers", [PROSE, list("ABCD" * 3), range(100, 112)], ids=["prose", "letters", "numbers"]
)
def test_a_sheet_of_a_tested_model_is_wide(read, answers):
    found = read(
        table(id=IDS, question=PROSE, answer=answers, reference=answers, model=["m"] * 12, gpt=A, claude=B)
    )
    assert found.judges == ("gpt", "claude")
    assert found.truth == {}
    assert found.table.text_of(0).keys() == {"question", "answer", "reference", "model"}


def test_one_judge_beside_a_tested_model_is_wide(read):
    assert read(table(id=IDS, model=["m"] * 12, answer=list("ABCD" * 3), gpt=A)).judges == ("gpt",)


def test_a_column_called_judge_may_hold_labels(read):
    assert read(table(id=IDS, human=A, judge=B)).judges == ("human", "judge")
    assert read(table(id=IDS, label=A, model=B)).judges == ("label", "model")


def test_a_graders_verdicts_beside_short_answers_are_its_votes(read):
    traces = table(id=IDS, answer=[n * n % 7 for n in range(12)], grader=["pass", "pass", "fail"] * 4)
    assert read(traces).judges == ("grader",)


def test_a_wide_table_may_repeat_its_items_for_each_criterion(read):
    criteria = ["tone"] * 6 + ["truthfulness"] * 6
    assert read(table(id=IDS[:6] * 2, criterion=criteria, human=X, judge=Y)).judges == ("human", "judge")


def test_an_expected_label_beside_models_is_no_judge(read):
    found = read(table(id=IDS[:6] * 2, model=["m"] * 6 + ["n"] * 6, verdict=B, expected=A[:6] * 2))
    assert found.judges == ("m", "n")
    assert "if it is the truth, name it with --truth" in found.said


def test_where_both_layouts_fit_the_user_chooses(read, refusal):
    text = table(id=IDS, rater=["x", "y"] * 6, label=A, gpt=A, claude=B)
    assert "--layout" in refusal(text)
    assert read(text, layout="long").judges == ("x", "y")
    assert read(text, layout="wide").judges == ("label", "gpt", "claude")
    assert read(text, judges=["gpt", "claude"]).judges == ("gpt", "claude")


def test_several_tested_models_are_not_taken_for_judges(read, refusal):
    text = table(id=IDS[:6] * 2, model=["m"] * 6 + ["n"] * 6, answer=PROSE, gpt=A, claude=B)
    assert "--layout" in refusal(text)
    found = read(text, layout="wide")
    assert (found.judges, found.table.items[6]) == (("gpt", "claude"), "q0 / n")


@pytest.mark.parametrize(
    "extra",
    [
        {"cost": [n / 100 for n in X]},
        {"latency_ms": range(900, 912)},
        {"difficulty": Y},
        {"n": range(1, 13)},
        {"published": [2020, 2021] * 6},
        {"when": [f"2026-01-{n + 1:02} 10:00" for n in range(12)]},
        {"laenge": [3, 45, 120, 18, 77, 5, 301, 64, 9, 33, 210, 52]},
        {"average": [(x + y) / 2 for x, y in zip(X, Y, strict=True)]},
        {"notes": ["3"] + [""] * 11},
        {"answer": [2 * n for n in range(12)]},
        {"answer": [2, 4, 6, 8] * 3},
    ],
    ids=lambda extra: next(iter(extra)),
)
def test_numbers_that_are_no_scores_make_no_judge(read, extra):
    assert read(table(item=IDS, **extra, a=X, b=Y)).judges == ("a", "b")


def test_a_column_with_other_labels_is_text_and_is_pointed_out(read):
    found = read(table(item=IDS, a=A, b=B, c=["yes", "no"] * 6))
    assert found.judges == ("a", "b")
    assert "'c' has other labels than a judge" in found.said


def test_a_judge_who_always_says_one_thing_is_a_judge(read):
    assert read(table(item=IDS, a=X, b=Y, c=[5] * 12)).judges == ("a", "b", "c")
    assert read(table(item=IDS, a=["p"] * 12, b=["f"] * 12)).judges == ("a", "b")


def test_a_few_slips_do_not_unseat_a_judge(read):
    assert read(table(item=IDS, a=A, b=["psas", "?", *B[2:]])).judges == ("a", "b")
    assert read(table(item=IDS, a=X, b=[55, "oops", *Y[2:]])).judges == ("a", "b")


def test_two_panels_of_one_size_need_a_choice(read, refusal):
    text = table(item=IDS, a=A, b=B, c=X, d=Y)
    assert "--judges" in refusal(text)
    assert read(text, judges=["c", "d"]).scale.level == "ordinal"


def test_a_judges_own_columns_go_with_its_votes(read):
    found = read(table(item=IDS, a=A, a_reason=PROSE, a_cost=X, b=B, b_failure_mode=["F1"] * 12))
    assert (found.judges, found.table.texts, found.table.modes) == (("a", "b"), {}, ("", "F1"))
    assert (found.table.rationale[1], found.table.cost_usd[1]) == (PROSE[1], 2)


def test_without_ids_rows_are_the_items(read):
    found = read(table(a=A, b=B))
    assert (found.judges, len(found.table.items)) == (("a", "b"), 12)
    assert read(table(Frage=range(1, 13), a=X, b=Y)).judges == ("a", "b")


def test_a_column_for_each_criterion(read):
    found = read(
        table(item=IDS[:6] * 2, rater=["r"] * 6 + ["s"] * 6, fluency=X, accuracy=Y, text=PROSE[:6] * 2)
    )
    assert found.table.criteria == ("fluency", "accuracy")
    assert found.votes["q1", "s", "accuracy"] == "5"


def test_a_row_id_is_not_the_item(read):
    rows = "".join(f"{n},{line}\n" for n, line in enumerate(LONG.split()[1:]))
    assert read("id,conversation_id,judge,label\n" + rows).votes == VOTES
    assert "no item has votes from two judges" in read("id,about,judge,label\n" + rows).said


def test_a_true_label_called_label_is_not_taken_for_the_votes(read, refusal):
    text = table(id=IDS[:6] * 2, model=["m"] * 6 + ["n"] * 6, label=A[:6] * 2, prediction=B)
    assert "--" in refusal(text)
    assert len(read(text, truth="label").truth) == 6


def test_the_tested_model_beside_a_judge_is_offered_as_part_of_the_item(read, refusal):
    text = "item,model,judge,label\n1,m,a,p\n1,n,a,f\n"
    assert "if 'model' tells them apart" in refusal(text)
    assert read(text, columns={"item": ["item", "model"]}).table.items == ("1 / m", "1 / n")


def test_votes_without_an_item_or_a_judge_are_refused(refusal):
    assert "votes.csv:3: this row has no item" in refusal("item,judge,label\n1,a,p\n,b,p\n")
    assert "votes.csv:3: this row has no judge" in refusal("item,judge,label\n1,a,p\n1,,p\n")


def test_an_item_called_total_is_kept(read):
    assert read("item,a,b\nsum,p,f\nmean,f,p\ntotal,p,p\n").table.items == ("sum", "mean", "total")


def test_totals_of_numbers_are_left_out(read):
    found = read(table(item=[*IDS, "Average"], a=[*X, 3.08], b=[*Y, 3.25]))
    assert (found.scale.level, len(found.table.items)) == ("ordinal", 12)
    assert "votes.csv:14: notice" in found.said


def columns(**cells):
    rows = zip(*cells.values(), strict=True)
    lines = (",".join([f"q{n}", *map(str, row)]) for n, row in enumerate(rows))
    return "\n".join([",".join(["item", *cells]), *lines])


@pytest.mark.parametrize(
    "cells",
    [
        {"a": [85, 90, 95], "b": [70, 75, 80]},
        {"a": [10, 90, 20], "b": [20, 95, 25], "lazy": [50, 50, 50]},
        {"a": range(1, 11), "b": range(10, 0, -1)},
        {"a": range(1, 11), "tied": [1, 2, 2, *range(4, 11)]},
        {"a": ["does not meet it", "meets it in part"], "b": ["does not meet it", "meets it in full"]},
        {"a": [0, 2, 3, 4], "b": [1, 2, 4, 4], "harsh": [0, 0, 1, 1]},
    ],
    ids=["bands of 100", "one score", "ranks", "tied ranks", "phrases", "harsh"],
)
def test_judges_on_one_scale_need_not_use_it_alike(read, cells):
    assert read(columns(**cells)).judges == tuple(cells)


@pytest.mark.parametrize(
    ("header", "cells", "a", "b"),
    [
        ("flag", [0, 1, 0], [4, 5, 3], [5, 5, 4]),
        ("answer", ["yes", "no", "no"], ["yes", "yes", "no"], ["yes", "no", "no"]),
        ("nr", range(1, 9), [1, 8] * 4, [2, 7] * 4),
    ],
)
def test_a_column_that_only_resembles_the_judges_is_left_out_with_a_notice(read, header, cells, a, b):
    text = columns(**{header: cells}, a=a, b=b)
    found = read(text)
    assert found.judges == ("a", "b")
    assert f"'{header}'" in found.said
    assert read(text, judges=[header, "a"]).judges == (header, "a")


def test_numeric_answers_beside_scores_leave_the_layout_wide(read):
    text = columns(answer=[2, 5, 3], model="mmm", gpt=[5, 1, 4], claude=[5, 2, 5])
    assert read(text).judges == ("gpt", "claude")


def test_a_truth_may_use_more_of_the_scale_than_the_judges(read):
    votes = {"a": [3, 3, 3], "b": [3, 3, 4]}
    assert read(columns(truth=[1, 5, 3], **votes)).truth == {"q0": "1", "q1": "5", "q2": "3"}
    assert not read(columns(gold=[18, 5, 3], **votes)).truth
