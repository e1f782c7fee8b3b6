import pytest

from site_builder.core.problems import Problems
from site_builder.rubrics import changed_rules, load_rubrics
from tests.rubrics.sample import ESSAY, audited, refusals, rubric_of


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("weight: 80", "wieght: 80", 9, "did you mean 'weight'?"),
        ("weight: 80", "weight: -1", 9, "it must be at least 0"),
        ("when: cited", "when: citde", 13, "did you mean 'cited'?"),
        ("when: cited", "when: score > 1", 13, "cannot use the name 'score' here"),
        ("when: copied", "when: \"parts['reserch'] > 0\"", 15, "did you mean 'research'?"),
        (", rule: argument / 4", "", 9, "nothing earns this part's points"),
        ("from: 0", "from: 10", 17, "a score below 10 has no tier"),
        ("from: 60", "from: 0", 18, "two tiers start from 0"),
        ("  owned_up:", "  score: number\n  owned_up:", 7, "give the field's own name as 'key'"),
        ("parts:", "values: {cited: true}\nparts:", 8, "'cited' is already one of the inputs"),
        ("parts:", "values: {a: b, b: a}\nparts:", 8, "a value depends on itself"),
        ("parts:", "outputs: {o: \"'copied' in caps\"}\nparts:", 8, "did you mean 'copied_text'?"),
        ("parts:", "outputs: {o: {first: [{value: 1, when: cited}]}}\nparts:", 8, "has no 'when'"),
        ("parts:", "outputs: {explanation: score}\nparts:", 8, "rename the output"),
        ("parts:", "credit: {by: x, url: 'javascript:alert(1)'}\nparts:", 8, "no web address"),
        (
            "parts:",
            "keywords: {k: {in: \"''\", tiers: {hot: 1}, lexicons: {l: {hto: [a]}}}}\nparts:",
            8,
            "'hot'",
        ),
        (
            "parts:",
            "keywords: {k: {in: \"''\", tiers: {hot: 1}, lexicons: {l: {hot: ['']}}}}\nparts:",
            8,
            "empty",
        ),
        (
            "parts:",
            "keywords: {k: {in: \"''\", tiers: {hot: 1}, lexicons: {l: {for: [A]}}}}\nparts:",
            8,
            "'by'",
        ),
    ],
)
def test_a_mistake_is_told_with_its_line(tmp_path, old, new, line, said):
    problems = refusals(lambda: rubric_of(tmp_path, ESSAY.replace(old, new)))
    assert any(problem.startswith(f"rubric.yaml:{line}: ") and said in problem for problem in problems), (
        problems
    )


def test_all_bad_rules_are_told_at_once(tmp_path):
    text = ESSAY.replace("when: cited", "when: a").replace("when: copied", "when: b").replace("/ 4", "** 2")
    assert [problem.split(":")[1] for problem in refusals(lambda: rubric_of(tmp_path, text))] == [
        "9",
        "13",
        "15",
    ]


def test_values_may_stand_in_any_order(tmp_path):
    rubric = rubric_of(tmp_path, ESSAY + "values: {b: a + 1, a: argument * 2}\noutputs: {b: b}")
    assert audited(rubric, argument=2).output == {"b": 5}


def test_weights_as_fractions_get_a_warning(write):
    problems = Problems()
    load_rubrics(write("a.yaml", ESSAY.replace("80", "0.8").replace("20", "0.2")).parent, problems)
    assert [problem.message for problem in problems.warnings] == [
        "no score reaches 60, as the weights add up to 1.0"
    ]


def test_a_later_version_changes_a_few_rules(tmp_path):
    rubric_of(tmp_path, ESSAY, "first")
    later = rubric_of(
        tmp_path,
        """
        extends: first
        inputs: {style: {type: number, default: 1}}
        parts:
          argument: {weight: 60}
          style: {weight: 40, rule: style}
          research: null
        caps:
          copied_text: {unless: null}
        tiers: [{value: C, from: 0}, {value: B, from: 40}, {value: A, from: 90}]
        """,
    )
    assert audited(later, argument=4).output == {"score": 100, "caps": [], "tier": "A"}
    assert audited(later, argument=4, copied=True, owned_up=True).output["tier"] == "B"
    assert (later.name, later.version, later.base.id) == ("Essay", None, "first")
    assert changed_rules(later) == {
        "Removed": ["the part research", "the boost source of research"],
        "Changed": ["the part argument", "the cap copied_text", "the tiers"],
        "Added": ["the part style", "the input style"],
    }


def test_prose_changes_no_rule(tmp_path):
    first = rubric_of(tmp_path, ESSAY, "first")
    worded = rubric_of(
        tmp_path, "{extends: first, version: '1.0', caps: {copied_text: {says: Hm.}}}", "worded"
    )
    lower = rubric_of(tmp_path, "{extends: first, version: '1.0', caps: {copied_text: {at: 48}}}", "lower")
    assert changed_rules(worded) == {}
    assert first.fingerprint == worded.fingerprint != lower.fingerprint


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("extends: frist", "rubric.yaml:1: there is no rubric 'frist' in this folder; did you mean 'first'?"),
        ("extends: ../first", "there is no rubric '../first'"),
        ("extends: rubric", "goes round in a circle"),
        (
            "extends: first\ncaps:\n  copied_txt: null",
            "rubric.yaml:3: the rubric that this one extends has no",
        ),
        ("extends: first\ncaps:\n  copied_txt: {at: 1}", "rubric.yaml:3: 'when' is missing"),
        (
            "extends: first\ninputs: {cited: null}",
            "rubric.yaml:1: the rule cannot use the name 'cited' here (inh",
        ),
    ],
)
def test_a_bad_extension_is_told_in_its_own_file(tmp_path, text, said):
    rubric_of(tmp_path, ESSAY, "first")
    (problem,) = refusals(lambda: rubric_of(tmp_path, text))
    assert said in problem


def test_a_broken_rubric_is_told_once_and_left_out_with_its_heirs(write):
    write("base.yaml", ESSAY.replace("when: cited", "when: nothing"))
    write("a.yaml", "extends: base")
    write("b.yml", "extends: a")
    write("x.yaml", "extends: y")
    write("y.yaml", "extends: x")
    problems = Problems()
    assert list(load_rubrics(write("sound.yaml", ESSAY).parent, problems)) == ["sound"]
    assert [problem.location.file.rpartition("/")[2] for problem in problems] == ["base.yaml", "x.yaml"]


def test_an_heir_on_one_line_of_json_keeps_its_own_places(write):
    write("rubrics/essay.yaml", ESSAY)
    heir = write("rubrics/heir.json", '{"extends": "essay", "parts": {"argument": {"rule": "1"}}}')
    part = load_rubrics(heir.parent, Problems())["heir"].parts[0]
    assert str(part.rule.location).endswith("heir.json:1")
