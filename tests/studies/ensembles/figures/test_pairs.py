import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from site_builder.studies.ensembles.figures.pairs import MAX_MATRIX_JUDGES, cluster_order
from tests.studies.ensembles.studies import judge, result


def test_mean_kappa_is_with_every_other_judge_or_with_the_people():
    columns = {"m": "xxyyxy", "p": "xxyyyy", "q": "xyyxxy"}
    found = result(
        "m p q\n" + "\n".join(map(" ".join, zip(*columns.values(), strict=True))), humans=["p", "q"]
    )
    mp, mq, pq = (cohen_kappa_score(list(columns[a]), list(columns[b])) for a, b in ("mp", "mq", "pq"))
    means = [judge(found, "p").mean_kappa, *(judge(found, name).mean_kappa_with_humans for name in "mp")]
    assert [mean.value for mean in means] == pytest.approx([(mp + pq) / 2, (mp + mq) / 2, pq])
    assert [mean.pairs for mean in means] == [2, 2, 1]


def test_mean_kappa_leaves_out_pairs_that_share_no_item():
    found = result("a b c\nx x -\ny y -\n- - x")
    mean = judge(found, "a").mean_kappa
    assert (mean.value, mean.pairs, judge(found, "c").mean_kappa) == (1, 1, None)


def test_the_matrix_keeps_the_judges_with_most_usable_votes():
    others = MAX_MATRIX_JUDGES
    header = " ".join(f"j{n}" for n in range(others + 1))
    found = result(f"{header}\n! {'x ' * others}\ny {'y ' * others}")
    assert {found.votes.judges[code].id for code in found.matrix_order} == set(header.split()[1:])


def test_judges_on_a_line_come_out_in_its_order():
    positions = np.array([3.0, 0, 10, 1, 6])
    order = cluster_order(-np.abs(positions[:, None] - positions))
    assert order in ([1, 3, 0, 4, 2], [2, 4, 0, 3, 1])
