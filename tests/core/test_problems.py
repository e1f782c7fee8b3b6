import pytest

from site_builder.core.problems import ContentError, Location, Problems, suggest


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
