"""Finds the judges of a wide table in which some give numeric scores while the truth has labels."""

from collections.abc import Sequence

from site_builder.tables.headers import names_answer, names_text
from site_builder.tables.layout.source_table import SourceTable
from site_builder.tables.profiles import Profile
from site_builder.tables.spelling import fold
from site_builder.tables.validate.scores import scores_against


def with_scorers(table: SourceTable, free: Sequence[str], *, alone: bool) -> list[str]:
    """All judges among the `free` columns, if at least one gives numeric scores. Otherwise empty.

    Numbers could be any measurement. So a column that `threshold` does not name counts as scores only if the
    table is the only source (`alone`), its values are from 0 to 100, and either `positive` is set or there is
    no other judge.
    """
    options, named = table.options, set(map(fold, table.options.threshold))
    if options.judges or table.to_be_judged or not (named or table.truths):
        return []
    plain = [header for header in free if not (names_text(header) or names_answer(header))]
    truth = Profile.pooled(map(table.profile, table.truths))
    pool = truth or Profile.pooled(table.profile(h) for h in plain if len(table.profile(h).counts) <= 2)
    labellers = [header for header in plain if table.profile(header).share_among(pool) > 0.5]
    guess = alone and bool(options.positive or not labellers)

    def is_scorer(header: str) -> bool:
        profile = table.profile(header)
        if not profile.numbers or fold(header) in named:
            return bool(profile.numbers)
        in_range = profile.numbers[0][0] >= 0 and profile.numbers[-1][0] <= 100 and not profile.is_counter
        return guess and header in plain and in_range and scores_against(truth, profile, options)

    scorers = [header for header in free if header not in labellers and is_scorer(header)]
    chosen = {*scorers, *labellers, *table.named_judges}
    return [header for header in free if header in chosen] if scorers else []
