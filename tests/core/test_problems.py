import pytest

from site_builder.core.problems import ContentError, Location, Problem, Problems, condensed, suggest


def test_every_problem_is_raised_together_and_once():
    problems = Problems()
    for line in (3, 7, 3):
        with problems.collect():
            raise ContentError.at(Location("a.yaml", line), "it is wrong", "mend it")
    with pytest.raises(ContentError) as raised:
        problems.raise_errors()
    assert str(raised.value) == "a.yaml:3: it is wrong; mend it\na.yaml:7: it is wrong; mend it"


def test_strict_makes_errors_of_warnings_but_not_of_notices():
    problems = Problems()
    problems.notice(None, "for your information")
    problems.raise_errors(strict=True)
    problems.warn(None, "take care")
    problems.raise_errors()
    with pytest.raises(ContentError) as raised:
        problems.raise_errors(strict=True)
    assert [problem.severity for problem in raised.value.problems] == ["notice", "error"]


def test_the_hint_is_the_nearest_name_or_all_of_them():
    assert suggest("Titel", ["title", "judges"]) == "did you mean 'title'?"
    assert suggest("zzz", ["title", "judges"]) == "choose from 'title', 'judges'"


def like_warnings(count, file="a/rulings.csv"):
    problems = Problems()
    for line in range(2, count + 2):
        item = f"it's {line}" if line % 2 else f"q{line}"
        problems.warn(Location(file, line), f"{item!r} repeats {file}:{line - 1}", "remove it")
    return problems


def test_many_like_warnings_become_one_with_a_count():
    problems = like_warnings(1200)
    problems.warn(Location("a/rulings.csv"), "something else")
    problems.add(*like_warnings(5, "b/rulings.csv"))
    first, *others = condensed(problems)
    assert (first.location.line, first.hint) == (2, "remove it")
    assert "'q2' repeats a/rulings.csv:1 (and 1,199 more like it); remove it" in str(first)
    assert others == list(problems)[1200:]


def test_the_count_includes_what_a_reader_left_out_and_survives_strict():
    problems = like_warnings(19)
    problems.add(
        Problem(Location("a/rulings.csv", 21), "'x' repeats a/rulings.csv:2", "", "warning", more=1000)
    )
    with pytest.raises(ContentError) as raised:
        problems.raise_errors(strict=True)
    [error] = condensed(raised.value.problems)
    assert error.more == 1019


def test_like_errors_are_all_kept():
    problems = Problems()
    for line in range(10):
        problems.error(Location("a.csv", line), "it is wrong")
    assert condensed(problems) == list(problems)
