from itertools import permutations

from tests.studies.drills.sample import bare, candidate, keyed, load


def test_two_drills_that_differ_only_in_their_keys_have_one_worksheet(tmp_path):
    other = keyed(method="list is 55", notes="a hint")
    other["candidates"].reverse()
    for one in other["candidates"]:
        one |= {"actual": 1, "novelty_milli": 1, "blend": 9, "short": "a hint", "duplicate_of": None}
        one["unknown_fields"] = [f"{one['unknown_fields'][0].partition(':')[0]}: UNKNOWN (a hint)"]
    first, second = (load(tmp_path, drill).worksheet for drill in (keyed(), other))
    assert set(first.questions) == set(second.questions)
    assert "hint" not in repr(second)


def order(root, candidates):
    return [one.id for one in load(root, bare(*candidates)).worksheet.questions]


def test_the_order_owes_nothing_to_the_files(tmp_path):
    candidates = [candidate(f"c{n}", actual=n) for n in range(8)]
    assert order(tmp_path, candidates) == order(tmp_path, candidates[::-1])


def test_the_order_is_never_the_ranking(tmp_path):
    for scores in permutations(range(3)):
        candidates = [candidate(f"c{n}", actual=score) for n, score in enumerate(scores)]
        ranking = [one["id"] for one in sorted(candidates, key=lambda one: -one["actual"])]
        assert order(tmp_path, candidates) != ranking


def test_a_duplicate_stays_after_its_original(tmp_path):
    originals = [candidate(f"c{n}") for n in range(8)]
    copies = [candidate(f"d{n}", duplicate_of=f"c{n}") for n in range(8)]
    found = order(tmp_path, [*originals, *copies])
    assert all(found.index(f"c{n}") < found.index(f"d{n}") for n in range(8))


def test_a_duplicate_of_no_named_original_stays_after_all_that_could_be(tmp_path):
    candidates = [candidate(f"c{n}", convergence=n == 5) for n in range(8)]
    assert set(order(tmp_path, candidates)[:5]) == {f"c{n}" for n in range(5)}
