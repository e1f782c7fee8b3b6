import json
import subprocess
import sys

import pytest

from site_builder.core.problems import ContentError, Problems
from site_builder.project import load_project
from site_builder.site.proposals.trial import trial_context
from site_builder.studies import proposals
from tests.live.fakes import judgeboard
from tests.studies.proposals.cards import CHANGES, results_of, tried, write_card
from tests.studies.scorings.made_up import THIRD, rows, write_scoring

SCORES = rows("falls", [3, 6, 6], third=[0]) + rows("rises", [2, 5, 5], third=[9]) + rows("calm", [7] * 3)
ANY_FLIP = "count(flipped) > 0"


def test_flips_toward_and_away_from_the_truth(write):
    truths = '{"id": "falls", "truth": "killed"}\n{"id": "rises", "truth": "killed"}'
    write("content/scorings/s/items.jsonl", truths)
    write_scoring(write, SCORES)
    changes = tried(write, ANY_FLIP).changes
    assert [(flip.item, flip.after, flip.direction) for flip in changes.flips] == [
        ("rises", "promoted", "away"),
        ("falls", "killed", "toward"),
    ]
    right = changes.measures[-1].change
    assert (right.value, right.n, right.low < 0 < right.high) == (0, 2, True)


def test_the_added_cost_is_known_where_only_the_added_calls_are_priced(write):
    lines = [f"{line},{0.25 if ',third,' in line else ''}" for line in SCORES]
    write_scoring(write, lines, extra_columns=",cost_usd")
    changes = tried(write, ANY_FLIP).changes
    assert (changes.added_usd, changes.calls_after - changes.calls_before, changes.with_truth) == (0.5, 2, 0)
    write_scoring(write, SCORES)
    assert tried(write, ANY_FLIP).changes.added_usd is None


def test_a_study_that_has_the_change_is_compared_with_itself_without_it(write):
    write_scoring(write, SCORES, tie_break=THIRD)
    trial = tried(write, ANY_FLIP)
    assert (trial.baseline, len(trial.changes.flips)) == (("tie_break: null",), 2)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"study": "scorings/ss"}, "there is no study 'scorings/ss'; did you mean 'scorings/s'"),
        ({"study": "drills/s"}, "is no scoring or ensemble"),
        ({"change": {"iqr_penalti": 1}}, "card.md:5: unknown key 'iqr_penalti'; did you mean 'iqr_penalty'"),
        ({"change": {"iqr": "linear"}}, "the same settings with this change as without it"),
        ({"change": {"publish": "evidence"}}, "cannot change 'publish'"),
        ({"change": {"truth": "c"}, "study": "ensembles/e"}, "cannot change 'truth'"),
        ({"change": {"sheet": "x"}}, "cannot change 'sheet'"),
        ({"that": "flipped"}, "it has a value for each item"),
        ({"that": "1 > 2"}, "reads no figure"),
        ({"that": "mean(iqr)"}, "neither true nor false"),
        ({"among": {"against": "previous"}}, "the two groups have no size"),
        ({"among": {"against": "previous", "first": 1}}, "cannot use the name 'flipped'"),
    ],
)
def test_a_trial_that_cannot_be_held_is_an_error(write, given, message):
    write_scoring(write, SCORES)
    with pytest.raises(ContentError, match=message):
        tried(write, **{"that": ANY_FLIP, **given})


def test_a_trial_on_an_unpublished_study_shows_only_in_a_private_build(write, tmp_path):
    write_scoring(write, SCORES, publish="none")
    assert tried(write, ANY_FLIP) is None
    card = results_of(tmp_path)["card"]
    assert card.withheld and "scorings/s" not in repr(card)
    assert results_of(tmp_path, private=True)["card"].trial.falsifier == "falsified"


def test_a_trial_names_no_anonymous_judge(write):
    write("content/auditors.yaml", "Third: {kind: human, anonymous: true}")
    write_scoring(write, SCORES)
    assert "judge: person-" in tried(write, ANY_FLIP).change[0]


@pytest.fixture
def ensemble(write):
    votes = {"agree": "x x x x", "majority": "x x y x", "lucky": "x x y z", "unlucky": "y x y z"}
    lines = [
        f"{item},{judge},{label},{said[0]},1"
        for item, said in votes.items()
        for judge, label in zip("abc", said.split()[1:], strict=True)
    ]
    write("content/ensembles/e/votes.csv", "\n".join(["item,judge,label,truth,cost_usd", *lines]))
    write("content/ensembles/e/ensemble.yaml", "title: E\njudges: [a, b, c]")
    return "ensembles/e"


def test_escalating_the_ties_of_an_ensemble(write, ensemble):
    trial = tried(write, "share(escalated) == 0.5", change={"tie_break": "escalate"}, study=ensemble)
    assert trial.falsifier == "falsified"
    assert [(flip.item, flip.direction) for flip in trial.changes.flips] == [
        ("lucky", "undecided"),
        ("unlucky", "undecided"),
    ]
    shown = trial_context(trial)
    assert [row[-1].text for row in shown["flips"].rows] == ["sent to a person"] * 2
    assert "2 are now sent to a person" in shown["accuracy"]
    assert "away" not in shown["accuracy"]


def test_a_cascade_gives_the_same_verdicts_for_less(write, ensemble):
    trial = tried(write, ANY_FLIP, change={"policy": {"rule": "cascade", "then": "c"}}, study=ensemble)
    assert (trial.falsifier, trial.changes.added_usd, trial.changes.calls_after) == ("survived", -1, 11)
    assert trial.changes.measures[0].change.low < 0


AGENT = """
import json, sys
asked = json.load(sys.stdin)
score = {"high": 9, "low": 1, "spread": 8}[asked["role"]]
print(json.dumps({name: {"justification": "So.", "score": score} for name in asked["criteria"]}))
"""


def test_run_records_what_a_trial_lacks_in_the_tried_study(write, tmp_path):
    def run(name):
        subprocess.run([sys.executable, "-m", "site_builder", "run", name], cwd=tmp_path, check=True)

    agent = {"command": [sys.executable, "-S", str(write("agent.py", AGENT))]}
    write("content/auditors.yaml", json.dumps(dict.fromkeys(["high", "low", "third"], agent)))
    write("content/scorings/s/items.jsonl", '{"id": "x"}')
    folder = write_scoring(write, runs=1)
    falsifier = {"says": "It stays", "that": "mean(composite) != 8"}
    write_card(write, trial={"study": "scorings/s", "change": CHANGES["spread"], "falsified_if": [falsifier]})
    run("s")
    assert results_of(tmp_path)["card"].trial.falsifier == "not_enough_data"
    run("card")
    assert results_of(tmp_path)["card"].trial.falsifier == "survived"
    assert sum(len(path.read_bytes().splitlines()) for path in folder.glob("runs/*.jsonl")) == 3


def test_scores_that_only_the_change_needs_are_waited_for(write):
    write_scoring(
        write, [*rows("both", [5] * 3, third=[5] * 3), *rows("one", [5] * 3), *rows("gap", [5], [])]
    )
    trial = tried(write, ANY_FLIP, change={"low": "third"})
    assert (trial.falsifier, trial.waiting, trial.left_out) == ("not_enough_data", 1, 1)


def test_a_misspelled_judge_is_warned_of_at_the_card(write, tmp_path):
    write_scoring(write, SCORES)
    assert tried(write, ANY_FLIP, change={"tie_break": {**THIRD, "judge": "thrid"}}).waiting == 2
    project, problems = load_project(tmp_path, Problems()), Problems()
    proposals.evaluate(project.cards, project.studies, problems)
    (warning,) = problems.warnings
    assert "card.md:5" in str(warning) and "did you mean 'third'" in str(warning)


def test_a_baseline_holds_on_both_sides(write):
    write_scoring(write, SCORES, tie_break=THIRD)
    trial = tried(write, ANY_FLIP, change={"iqr_penalty": 0.4}, baseline={"tie_break": None})
    assert (trial.falsifier, trial.changes.calls_after) == ("survived", trial.changes.calls_before)


@pytest.mark.parametrize(
    ("own", "change", "added"),
    [
        ({}, {"iqr_at_least": 2}, -2),
        ({"iqr_at_least": 2}, {"iqr_at_least": 2}, -2),
        ({"enabled": False}, {"enabled": True}, 2),
        ({}, {"enabled": False}, -2),
    ],
)
def test_one_key_of_a_tie_break_can_be_changed_alone(write, own, change, added):
    write_scoring(write, SCORES, tie_break=THIRD | own)
    changes = tried(write, ANY_FLIP, change={"tie_break": change}).changes
    assert changes.calls_after - changes.calls_before == added


@pytest.mark.parametrize(
    ("own", "change", "message"),
    [
        ({"fast": True}, CHANGES["spread"], "add fast: false"),
        ({"tie_break": THIRD | {"enabled": False}}, {"tie_break": {"iqr_at_least": 1}}, "add enabled: true"),
        ({"tie_break": THIRD}, {"fast": True}, "the same settings"),
    ],
)
def test_a_change_that_cannot_act_gets_no_verdict(write, own, change, message):
    write_scoring(write, SCORES, **own)
    with pytest.raises(ContentError, match=message):
        tried(write, ANY_FLIP, change=change)


def test_the_rule_that_an_ensemble_has_by_default_is_no_change(write, ensemble):
    write("content/ensembles/e/ensemble.yaml", "title: E")
    with pytest.raises(ContentError, match="the same settings"):
        tried(write, ANY_FLIP, change={"tie_break": "escalate"}, study=ensemble)


def test_the_truth_does_not_move_with_the_floor(write):
    write_scoring(write, [*rows("x", [6] * 3), "x,truth,1,a,6"])
    (flip,) = tried(write, ANY_FLIP, change={"floor": 7}).changes.flips
    assert (flip.after, flip.truth, flip.direction) == ("killed", "promoted", "away")


def test_one_unpriced_judge_for_another_is_not_free(write, ensemble):
    write("content/ensembles/e/votes.csv", "item,judge,label\ni,a,x\ni,b,x\ni,c,y\ni,d,y")
    assert (
        tried(write, ANY_FLIP, change={"judges": ["a", "b", "d"]}, study=ensemble).changes.added_usd is None
    )
    assert tried(write, ANY_FLIP, change={"tie_break": "escalate"}, study=ensemble).changes.added_usd == 0


@pytest.mark.parametrize("test", ["label == 3", "-1 != label_before", "verdict in [1, 2]", "truth == true"])
def test_a_label_is_not_silently_compared_with_a_number(write, ensemble, test):
    with pytest.raises(ContentError, match="put the value in quotes"):
        tried(write, f"count({test}) > 0", change={"tie_break": "escalate"}, study=ensemble)


@pytest.mark.parametrize(
    ("study", "status", "said"),
    [("scorings/ss", 2, "there is no study"), ("scorings/s", 0, "cannot be asked")],
)
def test_run_says_why_it_cannot_serve_a_trial(write, study, status, said):
    write_scoring(write, rows("x", [3, 6, 6]))
    trial = {
        "study": study,
        "change": CHANGES["third-judge"],
        "falsified_if": [{"says": "S", "that": ANY_FLIP}],
    }
    run = judgeboard("run", "--project", write_card(write, trial=trial), "card")
    assert (run.exit_code, said in run.stderr) == (status, True)


def test_a_trial_on_an_ensemble_takes_clusters_as_its_units(write):
    """The change settles the ties of three questions out of twelve, which have ten answers each."""
    votes = [f"{q}-{n},{q},x,x,{'y' if q < 3 else 'x'}" for q in range(12) for n in range(10)]
    write("content/ensembles/e/votes.csv", "\n".join(["item,doc,truth,a,b", *votes]))

    def trial(columns):
        write(
            "content/ensembles/e/ensemble.yaml", f"title: E\njudges: [a, b]\ntie_break: escalate\n{columns}"
        )
        rule = "mann_whitney_p(1 if right_before else 0, 1 if right else 0) < 0.01"
        return tried(write, rule, change={"tie_break": "first-in-list"}, study="ensembles/e")

    plain, clustered = trial(""), trial("columns: {cluster: doc}")
    assert (plain.falsifier, clustered.falsifier) == ("falsified", "survived")
    assert clustered.changes.measures[0].change.low < 0 < plain.changes.measures[0].change.low
    assert clustered.changes.flipped.high > plain.changes.flipped.high + 0.1
