"""Writes a blind sheet as a page, a workbook or CSV."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

from site_builder.project.results import Results
from site_builder.site.ensembles.review import blind_page
from site_builder.site.one_file import Binding, one_file
from site_builder.site.table import CsvData, Table
from site_builder.site.table_csv import table_csv
from site_builder.site.theme import Theme
from site_builder.studies.ensembles.labelling.blind import Sheet

if TYPE_CHECKING:
    from openpyxl.cell import Cell, MergedCell
    from openpyxl.worksheet.worksheet import Worksheet

SUFFIXES = (".html", ".xlsx", ".csv")

# Excel's limits on a cell's characters and on a row's height in points.
_MAX_CELL, _MAX_HEIGHT = 32_767, 409
_TEXT_WIDTH, _OTHER_WIDTH, _LINE_HEIGHT = 60, 18, 15


def sheet_file(sheet: Sheet, suffix: str, results: Results, theme: Theme) -> bytes:
    """A blind sheet as HTML, xlsx or CSV, by `suffix`. `results` only supplies the privacy settings."""
    if suffix == ".html":
        page = blind_page(sheet)
        return one_file(results, theme, Binding(page.title, [page]), suffix)
    answers = ["label", *["failure_mode"] * sheet.has_modes, "note"]
    header = ["item", *["criterion"] * sheet.has_criteria, *sheet.fields, *answers]
    rows = [
        [
            row.item,
            *[row.criterion] * sheet.has_criteria,
            *map(results.publishable, row.texts),
            *[""] * len(answers),
        ]
        for row in sheet.rows
    ]
    if suffix == ".xlsx":
        return _workbook(sheet, header, rows)
    data = CsvData(len(rows), header, lambda: iter(rows))
    return table_csv(Table("sheet", "", [], [], csv_data=data)).encode(errors="replace")


def _workbook(sheet: Sheet, header: Sequence[str], rows: Sequence[Sequence[str]]) -> bytes:
    # Imported here, since it is slow to import.
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    items, lists = book.worksheets[0], book.create_sheet("choices")
    items.title, items.freeze_panes, lists.sheet_state = "items", "B2", "hidden"
    widths = []
    for column, name in enumerate(header, 1):
        longest = max(len(row[column - 1]) for row in rows)
        widths.append(
            _TEXT_WIDTH // 2 if name == "note" else min(_TEXT_WIDTH, max(_OTHER_WIDTH, longest + 2))
        )
        items.column_dimensions[get_column_letter(column)].width = widths[-1]
        _write(items, 1, column, name).font = Font(bold=True)
    for line, row in enumerate(rows, 2):
        cells = list(zip(row, widths, strict=True))
        lines = max(sum(len(part) // (width - 1) + 1 for part in text.split("\n")) for text, width in cells)
        items.row_dimensions[line].height = min(_MAX_HEIGHT, _LINE_HEIGHT * (lines + 0.5))
        for column, text in enumerate(row, 1):
            _write(items, line, column, text)
    _offer_choices(sheet, header, items, lists)
    if sheet.instructions:
        page = book.create_sheet("instructions")
        page.column_dimensions["A"].width = 2 * _TEXT_WIDTH
        _write(page, 1, 1, sheet.instructions)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _offer_choices(sheet: Sheet, header: Sequence[str], items: Worksheet, lists: Worksheet) -> None:
    """Add a drop-down to each label cell. Choices go on the sheet `lists`, so that they may hold commas."""
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    offers = [(criterion, name) for criterion in sheet.options for name in ("label", "failure_mode")]
    for column, (criterion, name) in enumerate(offers, 1):
        choices = dict.fromkeys(filter(None, (getattr(option, name) for option in sheet.options[criterion])))
        lines = [line for line, row in enumerate(sheet.rows, 2) if row.criterion == criterion]
        if not choices or not lines:
            continue
        for line, choice in enumerate(choices, 1):
            _write(lists, line, column, choice)
        letter, target = get_column_letter(column), get_column_letter(header.index(name) + 1)
        items.add_data_validation(
            DataValidation(
                type="list",
                formula1=f"choices!${letter}$1:${letter}${len(choices)}",
                sqref=" ".join(f"{target}{line}" for line in lines),
                allow_blank=True,
                showErrorMessage=True,
            )
        )


def _write(sheet: Worksheet, line: int, column: int, text: str) -> Cell | MergedCell:
    """Write `text` as text, so that neither opening nor editing the cell makes a formula or a date of it."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment

    text = ILLEGAL_CHARACTERS_RE.sub("\ufffd", text).encode(errors="replace").decode()
    cell = sheet.cell(line, column)
    cell.alignment = Alignment(wrap_text=True, vertical="top")
    if text:
        cut = "… [cut: too long for a cell]"
        cell.value = text if len(text) <= _MAX_CELL else text[: _MAX_CELL - len(cut)] + cut
        cell.data_type, cell.quotePrefix = "s", True
    else:
        cell.number_format = "@"
    return cell
