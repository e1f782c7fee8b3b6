"""Reads a column of stated confidences as probabilities."""

import numpy as np

from site_builder.tables.column import Column, Mask
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, fold, label_key, number_of

# Numbers up to this could be ratings, such as 4 out of 5, so they do not show that a column is in percent.
_MAX_RATING = 10


def as_probabilities(column: Column, missing: tuple[str, ...]) -> tuple[Column, Mask]:
    """Convert a column to probabilities (0 to 1). Also returns a mask of invalid cells; unknowns are valid.

    A cell with a percent sign is a percentage. Bare numbers are too, if their median is above 10. `missing`
    lists extra words that mean an unknown confidence.
    """
    unknown = {"", *PLACEHOLDERS, *SPREADSHEET_ERRORS, *map(fold, missing)}
    signed = np.array([value.endswith("%") for value in column.values])
    numbers = np.array([number_of(label_key(value.removesuffix("%"))) for value in column.values], float)
    bare = ~signed & ~np.isnan(numbers)
    counts = column.counts()[bare]
    in_percent = 2 * counts[numbers[bare] > _MAX_RATING].sum() > counts.sum()
    numbers[signed | in_percent] /= 100
    valid = (numbers >= 0) & (numbers <= 1)
    texts = [repr(number) if ok else "" for number, ok in zip(numbers.tolist(), valid, strict=True)]
    return column.renamed(texts), ~column.spread(valid) & column.test(lambda cell: fold(cell) not in unknown)
