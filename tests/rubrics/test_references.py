import pytest

from tests.rubrics.sample import audited, refusals, rubric_of

REVIEW = """\
inputs:
  build: {type: text, choices: [passing, failing]}
  extra: {type: object, default: {}}
  findings:
    type: list
    of:
      type: object
      shorthand: severity
      fields:
        severity: {type: text, choices: [blocker, minor]}
        is_open: {type: boolean, key: is-open, default: true}
values:
  severities: "[finding['severity'] for finding in findings]"
parts:
  all: {weight: 100, rule: 1}
tiers: [{value: merge, from: 0}]
outputs:
  answer: "RULE"
"""


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("build == 'failng'", "no choice 'failng'; did you mean 'failing'?"),
        ("'Passing' != build", "no choice 'Passing'; did you mean 'passing'?"),
        ("build in ['passing', 'failed']", "no choice 'failed'; did you mean 'failing'?"),
        ("'blockr' in severities", "no choice 'blockr'; did you mean 'blocker'?"),
        ("any(one == 'minr' for one in severities)", "no choice 'minr'; did you mean 'minor'?"),
        ("[one['severty'] for one in findings]", "no field 'severty'; did you mean 'severity'?"),
        ("[1 for one in findings if one['is-open']]", "no field 'is-open'; did you mean 'is_open'?"),
        ("findings[0]['severity'] == 'minr'", "no choice 'minr'; did you mean 'minor'?"),
        ("tier == 'merged'", "no tier 'merged'; did you mean 'merge'?"),
    ],
)
def test_a_name_that_can_never_match_is_refused(tmp_path, rule, said):
    text = REVIEW.replace("RULE", rule)
    assert refusals(lambda: rubric_of(tmp_path, text)) == [f"rubric.yaml:18: there is {said}"]


@pytest.mark.parametrize(
    "rule",
    [
        "'fail' in build",
        "not known(extra['anything'])",
        "findings[0]['bare'] and findings[0]['is_open']",
        "any(build == 'other' for build in ['other'])",
        "'minor' in severities and tier == 'merge'",
    ],
)
def test_what_can_match_is_let_be(tmp_path, rule):
    rubric = rubric_of(tmp_path, REVIEW.replace("RULE", rule))
    assert audited(rubric, build="failing", findings=["minor"]).output == {"answer": True}
