"""Finds the scorers' columns in a wide table. They share no label with the truth, nor with other judges."""

from collections.abc import Sequence

from site_builder.tables.headers import names_answer, names_text
from site_builder.tables.layout.roles import SourceTable
from site_builder.tables.spelling import fold
from site_builder.tables.validate.scores import scores_against


def score_columns(table: SourceTable, free: Sequence[str], judges: Sequence[str]) -> list[str]:
    """More judges among the `free` columns: numbers that `threshold` names, or beside a two-label truth.

    A column of numbers could be anything, so the second kind needs `positive`, and values from 0 to 100.
    """
    options, named = table.options, set(map(fold, table.options.threshold))

    def is_likely(header: str) -> bool:
        profile = table.profile(header)
        if (
            options.judges
            or "label" in table.configured
            or not options.positive
            or names_text(header)
            or names_answer(header)
        ):
            return False
        in_range = profile.numbers[0][0] >= 0 and profile.numbers[-1][0] <= 100 and not profile.is_counter
        return in_range and any(scores_against(table.profile(t), profile, options) for t in table.truths)

    numeric = [header for header in free if header not in judges and table.profile(header).numbers]
    return [header for header in numeric if fold(header) in named or is_likely(header)]
