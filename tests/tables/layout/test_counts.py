from collections import Counter

import pytest

from tests.tables.layout.sheets import IDS, by_columns, truth_of, votes_on

LABELS = ["spam", "advert", "fine"]
TRUTH = truth_of(LABELS, 0)
PANEL = [votes_on(TRUTH, LABELS, seed, 0.7) for seed in range(5)]
COUNTS = {label: [votes.count(label) for votes in zip(*PANEL, strict=True)] for label in LABELS}
EXPECTED = Counter((item, label) for votes in PANEL for item, label in zip(IDS, votes, strict=True))


def tally(found):
    assert found.table.counted
    return Counter((item, label) for (item, _), label in found.votes.items())


@pytest.mark.parametrize(
    "columns",
    [
        COUNTS,
        {"count": [5] * 40, **COUNTS, "class": [n % 3 for n in range(40)]},
        {"year": [2024] * 40, **COUNTS, "Total": [5] * 40},
        {f"n_{label}": counts for label, counts in COUNTS.items()},
        {f"{label} votes": [n or "" for n in counts] for label, counts in COUNTS.items()},
        {label: [f"{n}.0" for n in counts] for label, counts in COUNTS.items()},
    ],
)
def test_rows_that_add_up_are_counts(read, columns):
    found = read(by_columns({"item": IDS, **columns}))
    assert tally(found) == EXPECTED
    assert "a column a label" in found.account
    assert "vote 1" not in found.account


def test_uneven_counts_need_their_total_or_the_option(read):
    counts = {label: [n * (1 + row % 3) for row, n in enumerate(cells)] for label, cells in COUNTS.items()}
    total = list(map(sum, zip(*counts.values(), strict=True)))
    told = read(by_columns({"item": IDS, **counts, "n_raters": total}))
    assert tally(told) == tally(
        read(by_columns({"item": IDS, **counts, "word_count": total}), layout="counts")
    )
    assert len(told.table) == sum(total)


def test_counts_need_no_ids_and_may_have_a_truth(read):
    found = read(by_columns({**COUNTS, "gold": TRUTH}))
    assert (len(found.table), list(found.truth.values())) == (200, TRUTH)


def test_numbers_as_labels_are_a_scale(read):
    found = read(by_columns({"item": IDS, **dict(zip("123", COUNTS.values(), strict=True))}))
    assert (found.table.counted, found.scale.level) == (True, "ordinal")


def test_yes_and_no(read):
    found = read("item,yes,no\na,3,1\nb,0,2\n", layout="counts")
    assert tally(found) == {("a", "yes"): 3, ("a", "no"): 1, ("b", "no"): 2}


@pytest.mark.parametrize("scale", [[0, 1], [0, 1, 2, 3], [1, 2, 3, 4, 5]])
def test_judges_with_a_total_are_no_counts(read, scale):
    judges = {name: votes_on(truth_of(scale, 0), scale, seed) for seed, name in enumerate("abc")}
    total = list(map(sum, zip(*judges.values(), strict=True)))
    assert read(by_columns({"item": IDS, **judges, "total": total})).judges == ("a", "b", "c")


def test_options_keep_columns_as_judges(read):
    text = by_columns({"item": IDS, **COUNTS})
    assert read(text, layout="wide").judges == read(text, judges=LABELS).judges == tuple(LABELS)


def test_rows_of_100_may_be_percentages(read):
    text = by_columns({"item": IDS, **{label: [20 * n for n in cells] for label, cells in COUNTS.items()}})
    assert "--layout counts" in read(text).said
    assert not read(text, layout="counts").said


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("b,0.4,0.6", "not a share"),
        ("b,-1,2", "'x' is '-1'"),
        ("a,1,1", "counts already"),
        (",1,1", "no item"),
        ("b,900000,1", "limit"),
    ],
)
def test_bad_counts_are_refused_at_their_line(refusal, row, said):
    message = refusal(f"item,x,y\na,2,1\n{row}\nc,0,3\n", layout="counts")
    assert "votes.csv:3" in message
    assert said in message


def test_a_total_that_is_off_gets_a_warning(read):
    assert "votes.csv:3" in read("item,x,y,total\na,2,1,3\nb,2,2,3\n", layout="counts").said


def test_counts_join_no_judges(refusal):
    text = by_columns({"item": IDS, **COUNTS})
    assert "cannot be joined" in refusal({"a.csv": text, "b.csv": by_columns({"item": IDS, "label": TRUTH})})
    assert "another file" in refusal({"a.csv": text, "b.csv": text})
    assert "who voted" in refusal(text, layout="counts", judges=["spam"])


def test_ranks_and_a_tally_beside_the_votes_are_no_counts(read):
    ranks = {name: [(row + shift) % 3 for row in range(40)] for shift, name in enumerate("abc")}
    assert read(by_columns({"item": IDS, **ranks})).judges == ("a", "b", "c")
    tallies = {f"n_{label}": counts for label, counts in COUNTS.items()}
    assert read(by_columns({"item": IDS, "a": PANEL[0], "b": PANEL[1], **tallies})).judges == ("a", "b")


def with_first_cell(cell):
    rows = [f"m{n},{n % 6},{5 - n % 6},5\n" for n in range(1, 40)]
    return f"item,yes,no,total\nm0,{cell},2,5\n" + "".join(rows)


@pytest.mark.parametrize("cell", ["", "n/a", "2"])
def test_one_row_that_does_not_add_up_leaves_the_table_counts(read, cell):
    counts = tally(read(with_first_cell(cell)))
    assert (counts["m0", "no"], counts["m1", "yes"], counts["m1", "no"]) == (2, 1, 4)


def test_one_cell_that_is_no_count_is_named(refusal):
    assert "votes.csv:2: 'yes' is 'about 3'" in refusal(with_first_cell("about 3"))


def test_judges_who_nearly_always_give_one_score_are_not_counts(read):
    rows = "".join(f"q{n},5,5\n" for n in range(38))
    assert read(f"item,a,b\n{rows}x,4,6\ny,4,5\n").judges == ("a", "b")
