"""Renders table rows as HTML. This is Python because a sandboxed macro is slow for thousands of cells."""

from collections.abc import Callable
from html import escape

from markupsafe import Markup

from site_builder.core.values import Estimate
from site_builder.site.axis import Axis
from site_builder.site.table import Cell, Column, Row, Table, Tone


def status(text: str, tone: Tone) -> Markup:
    return Markup('<span class="status {}">{}</span>').format(tone, text)


def interval_plot(axis: Axis, estimate: Estimate | None) -> Markup:
    """An SVG of an estimate and its interval. Screen readers skip it, as adjacent text has the numbers."""
    if estimate is None or estimate.value is None:
        return Markup()
    x, width = axis.x, axis.width
    parts = [
        f'<svg width="{width}" height="22" viewBox="0 0 {width} 22" aria-hidden="true">',
        f'<path d="M{x(axis.low)} 7v8m0-4H{x(axis.high)}m0-4v8" fill="none" stroke="#d5d9de" '
        'class="stroke-rule"/>',
    ]
    if edges := "".join(f"M{x(edge)} 0v22" for edge in axis.thresholds):
        parts.append(f'<path d="{edges}" stroke="#565e68" stroke-dasharray="2 2" class="stroke-muted"/>')
    if estimate.low is not None and estimate.high is not None:
        span = f"M{x(estimate.low)} 11H{x(estimate.high)}"
        parts.append(f'<path d="{span}" stroke="#0b4a8b" stroke-width="2" class="stroke-accent"/>')
    parts.append(f'<circle cx="{x(estimate.value)}" cy="11" r="3.5" fill="#0b4a8b" class="fill-accent"/>')
    return Markup(f"{''.join(parts)}</svg>")


class RowWriter:
    def __init__(self, link: Callable[[str, str], Markup]) -> None:
        self._link = link

    def rows(self, table: Table) -> Markup:
        lines = []
        for row, cells in table.normalized_rows(table.limit):
            elements = (
                self._cell_element(column, cell, names_row=index == table.heading, sorts=table.sortable)
                for index, (column, cell) in enumerate(zip(table.columns, cells, strict=True))
            )
            lines.append(f"<tr{_row_attributes(row)}>{''.join(elements)}</tr>")
        return Markup("\n".join(lines))

    def cell(self, cell: Cell) -> Markup:
        return Markup(self._cell_content(cell))

    def _cell_element(self, column: Column, cell: Cell, *, names_row: bool, sorts: bool) -> str:
        if column.axis:
            return f'<td class="plot">{interval_plot(column.axis, cell.estimate)}</td>'
        attributes = ' class="num"' if column.numeric else ' class="wide"' if column.wide else ""
        if cell.absent:
            attributes += " data-absent"
        elif sorts and cell.value is not None:
            attributes += f' data-value="{escape(str(cell.value))}"'
        tag, scope = ("th", ' scope="row"') if names_row else ("td", "")
        return f"<{tag}{scope}{attributes}>{self._cell_content(cell)}</{tag}>"

    def _cell_content(self, cell: Cell) -> str:
        html = str(self._link(cell.text, cell.path)) if cell.path else escape(cell.text)
        if cell.tone:
            html = f'<span class="status {cell.tone}">{html}</span>'
        elif cell.absent:
            html = f'<span class="absent">{html}</span>'
        elif cell.code:
            html = f"<code>{html}</code>"
        html += "".join(f' <span class="mark">{escape(mark)}</span>' for mark in cell.marks)
        if cell.note:
            kind = ' class="interval"' if cell.estimate and not cell.absent else ""
            html += f" <small{kind}>{escape(cell.note)}</small>"
        return html


def _row_attributes(row: Row) -> str:
    attributes = {"id": row.id, "class": "apart" if row.apart else None}
    attributes |= {f"data-facet-{name}": value for name, value in row.facets.items()}
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value is not None)
