from tests.studies.drills.sample import bare, candidate, evaluate, sheet


def debrief(root, definition=None, **attempts):
    return evaluate(root, definition, **attempts).evidence.debrief


def bands(replay):
    return {name: (before.band, after.band) for name, before, after in replay.changes}


def test_rounding_to_even_moves_three_blends_and_one_band(tmp_path):
    changes = debrief(tmp_path).rounding
    assert changes == (
        ("card", (81, "DIVERGE", 1), (80, "DIVERGE", 1)),
        ("memo", (47, "AGREE", 4), (46, "AGREE", 4)),
        ("list", (55, "STRONG_AGREE", 2), (54, "AGREE", 2)),
    )
    assert [change.changes_decision for change in changes] == [False, False, True]


def test_rounding_can_change_a_rank(tmp_path):
    changes = debrief(tmp_path, bare(candidate("half", 5, 4, 5), candidate("whole", 6, 2, 6))).rounding
    assert changes == (
        ("half", (47, "AGREE", 1), (46, "AGREE", 2)),
        ("whole", (46, "AGREE", 2), (46, "AGREE", 1)),
    )
    assert all(change.changes_decision for change in changes)


def test_the_nearest_baseline_that_changes_a_band_is_replayed(tmp_path):
    (replay,) = debrief(tmp_path, r=sheet()).baselines
    assert (replay.baseline, replay.used_by_rater) == (61, False)
    assert bands(replay) == {"list": ("STRONG_AGREE", "AGREE")}


def test_a_baseline_that_a_rater_used_is_replayed_instead(tmp_path):
    (replay,) = debrief(tmp_path, r=sheet(card="9,8,6,81,75,AGREE,1,no,UNKNOWN")).baselines
    assert (replay.baseline, replay.used_by_rater) == (75, True)
    assert bands(replay)["card"] == ("DIVERGE", "AGREE")
    assert replay.tally == {"STRONG_AGREE": 0, "AGREE": 1, "DIVERGE": 3}


def test_only_the_three_nearest_wrong_baselines_are_replayed(tmp_path):
    sheets = {f"r{n}": sheet(card=f"9,8,6,81,{n},AGREE,1,no,UNKNOWN") for n in (90, 70, 50, 62)}
    assert [replay.baseline for replay in debrief(tmp_path, **sheets).baselines] == [62, 50, 70]


def test_no_baseline_is_replayed_where_none_changes_a_band(tmp_path):
    assert (
        debrief(tmp_path, bare(candidate("a"), band_edges={"strong_agree": 99, "agree": 100})).baselines == ()
    )


def test_a_duplicate_keeps_another_family_off_a_shortlist(tmp_path):
    shortlist = debrief(tmp_path).convergence
    assert (shortlist.length, shortlist.duplicate, shortlist.displaced) == (3, "copy", "memo")


def test_an_unknown_averaged_in_as_zero_takes_a_quarter_off_the_blend(tmp_path):
    changes = debrief(tmp_path).unknown_default
    assert changes[0] == ("card", (81, "DIVERGE", 1), (60, "STRONG_AGREE", 1))
    assert [change.after.blend for change in changes] == [60, 35, 41, 38]


def test_a_trap_that_the_drill_does_not_set_changes_nothing(tmp_path):
    found = debrief(tmp_path, bare(candidate("a")))
    assert (found.rounding, found.convergence, found.unknown_default) == ((), None, ())
    assert [replay.baseline for replay in found.baselines] == [55]
