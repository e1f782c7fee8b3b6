from site_builder.studies.summary import shared_ranks


def test_equal_results_share_a_rank_and_the_next_is_skipped():
    assert shared_ranks({"a": 5, "b": 9, "c": 5, "d": 1}) == {"b": 1, "a": 2, "c": 2, "d": 4}
