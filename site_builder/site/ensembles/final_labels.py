"""The final labels as a table to download."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from site_builder.site.table import CsvData, Table, Value
from site_builder.studies.ensembles import CountsResult, EnsembleResult
from site_builder.studies.ensembles.final_labels import FinalLabel, FinalLabels

_NEGATIVE = re.compile(r"-[1-9]\d*(\.\d+)?|-0\.\d+", re.ASCII)


def labels_download(result: EnsembleResult | CountsResult) -> Table | None:
    """The table for a study's page, or None if the study publishes only its figures."""
    return labels_table([result.final_labels]) if result.summary.publish == "evidence" else None


def labels_table(criteria: Sequence[FinalLabels]) -> Table:
    """A download-only table (CSV data, no displayed rows), with a row for each item of each criterion."""

    def rows() -> Iterator[Sequence[Value]]:
        for labels in criteria:
            for row in labels:
                yield [_value(row.item), row.criterion, _value(row.label), *row[3:]]

    data = CsvData(sum(map(len, criteria)), FinalLabel._fields, rows)
    return Table("final-labels", "the final labels", (), (), csv_data=data)


def _value(text: str | None) -> Value:
    """Convert a negative number to a Decimal, so that the CSV does not escape it as a formula."""
    return Decimal(text) if text and _NEGATIVE.fullmatch(text) else text
