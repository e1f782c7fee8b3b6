import csv
import io
import json

import pytest

from site_builder import build

RATINGS = [(1, 2), (2, 2), (4, 5), (5, 5), (4, 4), (1, 1)]
WORDS = {1: "Poor", 2: "Fair", 4: "Good", 5: "Very good"}
FIVE = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


def table(rows, header=("a", "b")):
    text = io.StringIO()
    csv.writer(text).writerows([["item", *header], *([f"q{n}", *row] for n, row in enumerate(rows))])
    return text.getvalue()


def same(*labels):
    return table([(label, label) for label in labels * 3])


def written(form, n):
    return form.format(n=n, word=WORDS[n])


@pytest.mark.parametrize(
    "form",
    [
        *("{n}/5", "{n} / 5", "{n}.0/5", "{n},0/5", "{n} out of 5", "{n} stars", "{n}/5 - {word}"),
        *("{n} - {word}", "{n}-{word}", "{n} – {word}", "{n}: {word}", "{n} = {word}", "{n}. {word}"),
        *("{n} ({word})", "{n}) {word}", "{word} ({n})"),
        *("Score: {n}", "score={n}", "**Score:** {n}", "Rating: [[{n}]]", "Note : {n}/5", "Score: {n}."),
    ],
)
def test_a_number_in_a_form_is_the_number(read, form):
    got = read(table([[written(form, n) for n in row] for row in RATINGS]))
    plain = read(table(RATINGS))
    assert (got.votes, got.scale.values, got.scale.level) == (plain.votes, (1, 2, 3, 4, 5), "ordinal")
    assert got.said == ""


@pytest.mark.parametrize("form", ["{n}/5", "{n} - {word}", "Score: {n}"])
def test_the_truth_may_be_bare_and_a_vote_missing(read, form):
    rows = [(a, written(form, a), written(form, b)) for a, b in RATINGS] + [(2, "N/A", written(form, 2))]
    got = read(table(rows, ("gold", "a", "b")))
    assert (got.truth["q2"], got.votes["q2", "b"], ("q6", "a") in got.votes) == ("4", "5", False)


def test_judges_may_each_have_their_own_form(read):
    got = read(table([(f"{a}/5", b, f"Score: {b}") for a, b in RATINGS], "abc"))
    assert (got.judges, got.scale.values) == (("a", "b", "c"), (1, 2, 3, 4, 5))


def test_a_survey_may_name_only_the_ends(read):
    assert read(same("1 - Poor", "2", "3", "4", "5 - Great")).scale.values == (1, 2, 3, 4, 5)


@pytest.mark.parametrize(
    "labels",
    [
        ("0", "1/2", "1"),
        ("1/2", "1/3", "1/4"),
        ("4/5", "8/10", "3/5"),
        ("1-2", "3-5", "6-10"),
        ("gpt-4", "gpt-5", "gpt-3"),
        ("2 days", "2 weeks", "3 days"),
        ("Fluency: 1", "Accuracy: 1", "Accuracy: 2"),
        ("1 - Bug", "2 - Feature", "Other"),
        ("Y", "N"),
        ("good; short", "short; good", "bad"),
        ('["a", "b"]', '["b", "a"]'),
        ("[0, 1, 1]", "[1, 0, 1]", "[1, 1, 0]", "[0, 0, 0]"),
    ],
)
def test_lookalikes_stay_as_written(read, labels):
    scale = read(same(*labels), judges=["a", "b"]).scale
    assert (set(scale.labels), scale.level) == (set(labels), "nominal")


def test_a_stray_word_is_named_and_map_settles_it(read):
    text = table([(f"{a}/5", f"{b}/5") for a, b in RATINGS] + [("ERROR", "1/5")])
    assert "is not read as a number, beside 'ERROR'" in read(text).said
    got = read(text, map=["error="])
    assert (got.scale.level, got.votes["q6", "a"], got.said) == ("ordinal", None, "")


def test_one_number_with_two_descriptions_gets_a_warning(read):
    assert "are both read as 1" in read(same("1 - Best", "1 - Worst", "2 - Fair"), judges=["a", "b"]).said


def test_a_numbered_column_about_the_item_is_no_judge(read):
    rows = [(f"{n % 2 + 1} - {('easy', 'hard')[n % 2]}", *row) for n, row in enumerate(RATINGS)]
    assert read(table(rows, ("tier", "a", "b"))).judges == ("a", "b")


def test_each_criterion_has_its_own_forms(read):
    labels = {"stars": ("1/2", "2/2"), "credit": ("0", "1/2", "1")}
    rows = [
        f"{n},{j},{name},{label}" for name in labels for n, label in enumerate(labels[name]) for j in "ab"
    ]
    scales = read("\n".join(["item,judge,criterion,label", *rows])).table.scales
    assert [set(scale.labels) for scale in scales] == [{"1", "2"}, {"0", "1/2", "1"}]


def test_declared_labels_keep_their_spelling_and_forms_take_it(read):
    text = table([[written("{n} - {word}", n) for n in row] for row in RATINGS])
    declared = [written("{n} - {word}", n) for n in WORDS]
    assert read(text, labels=declared).scale.labels == tuple(declared)
    assert read(text, labels=declared).scale.level == "ordinal"
    assert read(text, labels=declared, level="nominal").scale.level == "nominal"
    assert read(text, labels=[1, 2, 3, 4, 5]).votes == read(table(RATINGS)).votes
    assert read(same("Y", "yes", "N"), labels=["Y", "N"]).votes["q1", "a"] == "Y"
    assert read(same("Y", "yes", "N"), labels=["Y", "yes", "N"]).votes["q1", "a"] == "yes"


def test_a_rating_out_of_ten_is_off_a_declared_scale_to_five(refusal):
    assert "not among the declared labels" in refusal(same("3/10", "4/10"), labels=range(1, 6), judges="a")


@pytest.mark.parametrize(
    ("used", "scale"),
    [
        (("Agree", "Strongly disagree", "Disagree"), FIVE),
        (("strongly_agree", "AGREE", "Undecided"), (*FIVE[:2], "Undecided", "AGREE", "strongly_agree")),
        (
            ("Somewhat agree", "Neither agree nor disagree", "Strongly agree"),
            (FIVE[0], "Somewhat disagree", "Neither agree nor disagree", "Somewhat agree", FIVE[4]),
        ),
        (
            ("Slightly agree", "Agree", "Disagree"),
            (*FIVE[:2], "Somewhat disagree", "Neutral", "Slightly agree", *FIVE[3:]),
        ),
        ((*FIVE, "Neutral", "Undecided", "N/A"), FIVE),
    ],
)
def test_agreement_words_are_ordinal_with_every_step(read, used, scale):
    got = read(same(*used)).scale
    assert (got.labels, got.level) == (scale, "ordinal")


def test_agreement_words_that_are_not_a_scale(read):
    assert read(same("agree", "disagree")).scale.level == "nominal"
    assert read(same(*FIVE), level="nominal").scale.level == "nominal"
    assert "agreement words but for 'Unsure'" in read(same(*FIVE, "Unsure")).said


def test_y_and_n_beside_yes_and_no(read):
    got = read(table([("Y", "Yes", "yes"), ("n", "No", "yes"), ("N", "No", "no")], ("a", "b", "gold")))
    assert (got.judges, len(got.scale.labels), len(got.truth)) == (("a", "b"), 2, 3)
    assert got.votes["q0", "a"] == got.votes["q0", "b"] != got.votes["q1", "a"]


@pytest.mark.parametrize(
    "write",
    [json.dumps, str, "; ".join, ";".join, ", ".join, "|".join, lambda s: str(s).replace(",", "")],
)
def test_a_set_is_the_same_in_any_order(read, write):
    sets = [["food"], ["delay"], ["food", "delay"], ["rare", "food", "delay"]] * 3
    got = read(table([(write(members), write(members[::-1])) for members in sets]))
    assert len(got.scale.labels) == 4
    assert all(got.votes[item, "a"] == got.votes[item, "b"] for item in got.table.items)
    assert got.scale.find("Delay;rare; food") == got.scale.labels.index(got.votes["q3", "a"])


def test_a_list_of_one_is_its_label(read):
    assert read(same('["pass"]', "pass", '["fail"]')).scale.labels == ("fail", "pass")


@pytest.mark.parametrize("declare", [False, True])
@pytest.mark.parametrize(
    "labels",
    [
        ("4 - Good", "1 - Poor", "2 - Fair"),
        ("Y", "no", "yes"),
        ("b; a", "a", "b", "a; b"),
        ('["b", "a"]', '["a"]'),
    ],
)
def test_content_that_spells_a_label_as_the_votes_do_still_builds(tmp_path, labels, declare):
    folder = tmp_path / "content/ensembles/old"
    folder.mkdir(parents=True)
    (tmp_path / "content/site.yaml").write_text("title: Old\n")
    rows = [(label, label) for label in labels * 3] + [labels[:2]]
    (folder / "votes.csv").write_text(table(rows))
    settings = {"title": "Old", "positive": labels[0], **({"labels": labels} if declare else {})}
    # A median would settle the last item, and leave nothing to rule on.
    (folder / "ensemble.yaml").write_text(json.dumps(settings | {"policy": {"rule": "majority"}}))
    before = build(tmp_path).results["ensembles"]["old"]
    with (folder / "rulings.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("item", "label"), (f"q{len(rows) - 1}", labels[0])])
    assert build(tmp_path, strict=True).results["ensembles"]["old"] != before


@pytest.mark.parametrize("labels", [("Y", "N"), ("1/3", "2/3", "3/3")])
def test_declared_forms_tell_the_judges_from_other_columns(read, labels):
    rows = [(label, "uv"[n % 2], "vu"[n % 2]) for n, label in enumerate(labels * 3)]
    assert read(table(rows, "axz"), labels=labels).judges == ("a",)


@pytest.mark.parametrize("rows", ["q1,4/5,3/5\nq2,3/5,4/5\nq3,4/5,3/5\n", "q1,Y,N\nq2,N,Y\nq3,Y,N\n"])
def test_a_first_row_of_forms_is_no_header(refusal, rows):
    assert "the first row looks like votes" in refusal(rows)


@pytest.mark.parametrize("labels", [("Agree", "Disagree", "Neutral"), ("1/5", "3/5", "5/5")])
def test_a_stored_ruling_of_not_applicable_still_builds(tmp_path, labels):
    folder = tmp_path / "content/ensembles/old"
    folder.mkdir(parents=True)
    (tmp_path / "content/site.yaml").write_text("title: Old\n")
    (folder / "ensemble.yaml").write_text("title: Old\n")
    (folder / "votes.csv").write_text(table([(labels[0], "N/A"), *((label, label) for label in labels * 3)]))
    (folder / "rulings.csv").write_text("item,label\nq0,N/A\n")
    assert build(tmp_path, strict=True).results["ensembles"]["old"]["items"] == 10
