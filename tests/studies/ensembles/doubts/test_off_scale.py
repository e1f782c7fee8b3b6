import pytest

from tests.studies.ensembles.doubts.tables import doubts, entry, options_in, panel

WORDS = ("fail", "pass")


def with_label(label, labels):
    _, judges = panel(labels=labels)
    return {**judges, "a": [label if row % 20 == 0 else vote for row, vote in enumerate(judges["a"])]}


@pytest.mark.parametrize(
    ("label", "labels"),
    [
        *((label, range(1, 6)) for label in (-1, -99, 9, 55, 99, "refused")),
        (-1, range(5)),
        (-1, [n / 10 for n in range(11)]),
        (99, (0, 1)),
        (999, range(0, 101, 10)),
        *((label, WORDS) for label in ("ERROR", "parse_error", "Error: it's over, 429", "[timeout]")),
    ],
)
def test_a_code_for_failure_is_doubted_and_its_option_settles_it(label, labels):
    columns = with_label(label, labels)
    flags = options_in(doubts(entry(columns, judges="a,b,c"))["off_scale_label"])[0]
    settled = entry(columns, judges="a,b,c", map=[flags[-1].removeprefix("--map=")])
    assert not doubts(settled)
    assert settled["judges"]["a"]["failed"] == 10


@pytest.mark.parametrize(
    "labels",
    [
        (-1, 0, 1),
        (-1, 1),
        (-1, 0, 1, 2),
        (0, 50, 100),
        (1, 2, 3, 10),
        (1, 2, "tie"),
        ("passed", "failed", "skipped"),
        ("valid", "invalid", "unsure"),
        ("correct", "error"),
        ("factual error", "grammar error", "fine"),
    ],
)
def test_unusual_scales_are_not_doubted(labels):
    assert not doubts(entry(panel(labels=labels)[1]))


def test_a_declared_label_is_on_the_scale():
    assert not doubts(entry(with_label("ERROR", WORDS), labels="fail,pass,error"))


def test_a_judge_that_always_failed_is_not_offered_a_real_label():
    found = doubts(entry({**panel()[1], "c": ["ERROR"] * 200}, judges="a,b,c"))
    assert [options_in(message)[0] for message in found.values()] == [
        ["--map", "ERROR="],
        ["--map", "FROM=TO"],
    ]


@pytest.mark.parametrize(
    ("labels", "code"), [((1, 2, 3, 4, 5), 99), ((1, 2, 3), -999), (("no", "yes"), "-1")]
)
def test_a_frequent_code_keeps_its_judge_and_is_doubted(labels, code):
    _, votes = panel(labels=labels)
    votes["a"][::8] = [code] * 25
    found = entry(votes)
    assert list(found["judges"]) == ["a", "b", "c"]
    assert f"{code}=" in doubts(found)["off_scale_label"]
