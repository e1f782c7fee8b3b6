from tests.studies.drills.sample import bare, candidate, evaluate, sheet


def replays(root, definition=None, **attempts):
    return {replay.trap: replay for replay in evaluate(root, definition, **attempts).evidence.debrief}


def test_each_trap_names_the_decision_that_it_changes(tmp_path):
    found = replays(tmp_path)
    assert found["rounding"].decisions == ("list goes from 55 and STRONG_AGREE to 54 and AGREE.",)
    assert "card (81 to 80) and memo (47 to 46)" in found["rounding"].aside
    assert found["baseline"].supposing.startswith("Suppose that the baseline is 61 in place of 60")
    assert found["baseline"].decisions == ("list goes from STRONG_AGREE to AGREE.",)
    assert found["convergence"].decisions == (
        "The baseline seems borne out by 3 of 4 candidates, where the evidence is 2 of 3 families.",
        "A shortlist of 3 holds one family twice, and copy keeps out memo.",
    )
    assert found["unknown_default"].decisions[0] == "card goes from 81 and DIVERGE to 60 and STRONG_AGREE."


def test_a_baseline_that_a_rater_used_is_the_one_replayed(tmp_path):
    replay = replays(tmp_path, r=sheet(card="9,8,6,81,75,AGREE,1,no,UNKNOWN"))["baseline"]
    assert replay.decisions[0] == "card goes from DIVERGE to AGREE."
    assert replay.aside == "The tally becomes 0 STRONG_AGREE, 1 AGREE and 3 DIVERGE."


def test_rounding_can_change_a_rank(tmp_path):
    found = replays(tmp_path, bare(candidate("half", 5, 4, 5), candidate("whole", 6, 2, 6)))
    assert found["rounding"].decisions == (
        "half goes from 47 and rank 1 to 46 and rank 2.",
        "whole goes from 46 and rank 2 to 46 and rank 1.",
    )


def test_a_trap_that_the_drill_does_not_set_changes_nothing(tmp_path):
    found = replays(tmp_path, bare(candidate("a")))
    assert [trap for trap, replay in found.items() if replay.decisions] == ["baseline"]
