from tests.studies.ensembles.studies import context_of, result


def test_two_judges_must_share_a_rival_and_outnumber_the_truth():
    votes = """
        truth a b c d
        x     y y x -
        x     y y x x
        x     y z - -
        x     ! ! x -
        x     y y z z
        -     y y y y
    """
    assert result(votes).document()["suspect_labels"] == ["q1", "q5"]


def test_families_and_the_effect_of_relabelling():
    context = context_of(a={"family": "acme"}, b={"family": "acme"}, c={"family": "zenith"})
    grid = """
        truth  a      b      c      d
        no:F1  no:F2  no:F2  no:F1  -
        yes    no:F1  yes    no:F1  -
        yes    no:F1  -      -      no:F1
    """
    found = result(grid, context)
    suspects = found.suspects
    assert [found.votes.items[item] for item in suspects.item] == ["q3", "q2", "q1"]
    assert suspects.families.tolist() == [1, 2, 1]
    assert suspects.unknown_family.tolist() == [True, False, False]
    assert suspects.changes_verdict.tolist() == [True, True, False]
