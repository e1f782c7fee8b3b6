import pytest

from tests.tables.layout.sheets import sheet

ROWS = [[4, 2, 5, 1], [4, 3, 5, 1], [5, 2, 4, 2]]
NAMES = ["r1", "r2", "r3"]
QS = ["Q1", "Q2", "Q3", "Q4"]
ASKED = [f"How clear is answer {n} this time?" for n in range(4)]
WHEN = [f"2025/03/0{day} 9:15:02 AM GMT+1" for day in (1, 2, 3)]


def survey(before, items=QS, rows=ROWS, after=None):
    after = after or {}
    body = [
        [*(cells[at] for cells in before.values()), *row, *(cells[at] for cells in after.values())]
        for at, row in enumerate(rows)
    ]
    return [[*before, *items, *after], *body]


def expected(names=NAMES, items=QS, rows=ROWS):
    return {
        (i, n): str(v) for n, row in zip(names, rows, strict=True) for i, v in zip(items, row, strict=True)
    }


NUMBERED = ["rater 1", "rater 2", "rater 3"]


@pytest.mark.parametrize("header", ["rater", "Coder ID", "Name", "participant_id", "model", ""])
def test_a_row_a_rater_is_told_by_its_headers(read, header):
    found = read(sheet(*survey({header: NAMES})))
    assert found.votes == expected()
    assert "a row a rater" in found.account


def test_options_read_any_headers(read):
    items = ["cat", "dog", "fox", "owl"]
    text = sheet(*survey({"who": NAMES}, items))
    assert (
        read(text, layout="raters").votes
        == read(text, columns={"judge": "who"}).votes
        == expected(items=items)
    )
    assert read(text).judges == tuple(items)


@pytest.mark.parametrize(
    ("before", "names"),
    [
        ({"Timestamp": WHEN}, NUMBERED),
        ({"Timestamp": WHEN, "Username": NAMES, "Total score": ["0.00 / 0"] * 3}, NAMES),
        ({"Timestamp": WHEN, "Your name": NAMES, "How old are you?": [34, 51, 28]}, NAMES),
        (
            {
                "ID": [1, 2, 3],
                "Start time": WHEN,
                "Completion time": WHEN,
                "Email": ["anonymous"] * 3,
                "Name": [""] * 3,
            },
            ["1", "2", "3"],
        ),
    ],
)
def test_a_forms_own_fields_are_no_items(read, before, names):
    comments = {"Anything else that you want to say?": ["", "It took a long while", "no"]}
    assert read(sheet(*survey(before, ASKED, after=comments))).votes == expected(names, ASKED)


@pytest.mark.parametrize("header_rows", [1, 2, 3])
def test_qualtrics_with_any_of_its_header_rows(read, header_rows):
    fields = {"StartDate": WHEN, "Status": [0] * 3, "Progress": [100] * 3, "Duration (in seconds)": [5, 4, 3]}
    fields |= {"Finished": [1] * 3, "ResponseId": NAMES, "DistributionChannel": ["anonymous"] * 3}
    header, *body = survey(fields, after={"Q4_Click Count": [1, 2, 1], "SC0": [3, 4, 2]})
    questions = [
        "Start Date",
        "Response Type",
        *header[2:5],
        "Response ID",
        "Channel",
        *ASKED,
        "Timing",
        "Score",
    ]
    ids = [f'{{"ImportId":"{name}"}}' for name in header]
    preview = [*body[0][:5], "R_0", "preview", *body[0][7:]]
    found = read(sheet(*[header, questions, ids][:header_rows], preview, *body))
    assert found.votes == expected()
    assert "1 response from a preview" in found.said


def test_a_question_asked_of_every_item_names_each_by_its_column(read):
    found = read(sheet(*survey({"Timestamp": WHEN}, ["Is it right?"] * 4)))
    assert found.votes == expected(
        NUMBERED, ["Is it right?", *(f"Is it right? (column {n})" for n in (3, 4, 5))]
    )


def test_words_about_the_rater_are_no_items(read):
    rows = [["pass", "fail", "pass", "fail"], ["pass", "pass", "pass", "fail"], ["fail", "", "pass", "fail"]]
    found = read(sheet(*survey({"rater": NAMES, "Team": ["red", "red", "blue"]}, rows=rows)))
    assert found.votes == {key: label for key, label in expected(rows=rows).items() if label}
    assert "'Team'" in found.said


def test_a_row_can_be_the_truth(read):
    found = read(sheet(*survey({"rater": ["r1", "r2", "gold"]})))
    assert (found.judges, list(found.truth.values())) == (("r1", "r2"), ["5", "2", "4", "2"])


def test_a_pattern_splits_items_from_criteria(read):
    items = ["A [clear]", "A [true]", "B [clear]", "B [true]"]
    found = read(sheet(*survey({"Name": NAMES}, items)), header_pattern="{item} [{criterion}]")
    assert (found.table.items, found.votes["B", "r3", "true"]) == (("A", "B"), "2")


def test_a_form_sent_twice_with_other_answers_is_refused(refusal):
    assert "votes.csv:4" in refusal(sheet(*survey({"Timestamp": WHEN, "Name": ["r1", "r2", "r1"]})))


def test_anonymous_raters_of_two_files_stay_apart(read):
    text = sheet(*survey({"Timestamp": WHEN}))
    assert len(read({"a.csv": text, "b.csv": text}).judges) == 6


def test_named_judges_and_timed_logs_stay_in_columns(read):
    assert read(sheet(*survey({"Name": NAMES})), judges=["Q1", "Q2"]).judges == ("Q1", "Q2")
    assert read(sheet(*survey({"timestamp": WHEN}, ["a", "b", "c", "d"]))).judges == ("a", "b", "c", "d")


def test_a_form_in_another_language_and_a_grid_of_questions(read):
    items = [f"Bewerte [{name}]" for name in "ABCD"]
    when = [f"0{day}.03.2025 10:00:00" for day in (1, 2, 3)]
    assert read(sheet(*survey({"Zeitstempel": when}, items))).votes == expected(NUMBERED, items)


def test_surveymonkeys_second_row_names_a_grids_items(read):
    header, *body = survey({"Respondent ID": NAMES, "Collector ID": [7] * 3}, ["Good?", "Rate", "", ""])
    found = read(sheet(header, ["", "", "Response", "A", "B", "C"], *body))
    assert found.votes == expected(items=["Good?", "Rate [A]", "Rate [B]", "Rate [C]"])


@pytest.mark.parametrize(
    "row", [["Agree", "Disagree", "Agree", "Disagree", "Strongly agree"], ["cat", "dog", "owl", "cat", "dog"]]
)
def test_an_item_may_be_alone_in_its_label(read, row):
    assert len(read(sheet(*survey({"rater": NAMES}, [*QS, "Q5"], [row] * 3))).table.items) == 5


def test_a_form_that_is_sent_once_for_each_item(read):
    header = ["Timestamp", "Your name", "Which essay?", "Is it clear?", "Is it true?"]
    rows = [[WHEN[0], NAMES[n % 3], f"essay {n // 3}", 1 + n % 5, 1 + n % 4] for n in range(9)]
    assert read(sheet(header, *rows)).votes["essay 2", "r3", "Is it clear?"] == "4"
    assert "--item-column" in read(sheet(*([row[0], *row[2:]] for row in [header, *rows]))).said
