from site_builder.studies.ensembles.figures.confusion import between
from tests.studies.ensembles.studies import result


def test_a_pair_is_counted_where_both_answered_and_on_verdicts_where_one_has_no_modes():
    votes = result("""
        a      b      c
        no:F1  no:F2  no
        no:F1  no:F2  yes
        yes    !      yes
        -      yes    yes
        !      yes    no
    """).votes
    with_b, with_c = (
        {(found.labels[row], found.labels[column]): n for (row, column), n in found.counts.items()}
        for found in between(votes, 0, [1, 2])
    )
    assert with_b == {("no (F1)", "no (F2)"): 2}
    assert with_c == {("no", "no"): 1, ("no", "yes"): 1, ("yes", "yes"): 1}
