"""Compares each table of a built site with the CSV that it offers."""

import csv
import re
from functools import cache

from bs4 import BeautifulSoup, SoupStrainer

FIGURE = re.compile(r"[+$]?(-?\d+(?:\.(\d+))?)(%| points?)?")
NUMBER = re.compile(r"-?\d+(\.\d+)?")
# Headings whose column has another name in the CSV.
RENAMED = {r"gained, lost": "gained", r"latency": "latency ms", r"within .*\?": "finding", r"when": "at"}


def faults(site):
    """A sentence for each CSV that lacks a row or a column of its table, or has a figure in another unit."""
    for path in sorted(site.rglob("*.html")):
        text = path.read_text("utf-8")
        if 'class="download"' in text:
            soup = BeautifulSoup(text, "html.parser", parse_only=SoupStrainer("main"))
            for box in soup.select("div.table:has(table):has(.download)"):
                where = f"{path.relative_to(site)}#{box.table.get('id')}"
                file = (path.parent / box.select_one(".download")["href"]).resolve()
                compare = _score_faults if file.name == "self-scores.csv" else _faults
                yield from (f"{where}: {fault}" for fault in compare(box, *_read(file)))


@cache
def _read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return [title.lower() for title in header], rows


def _faults(box, header, rows):
    shown = [row.find_all(["th", "td"]) for row in box.select("tbody tr")]
    cut = re.search(r"The first [\d,]+ of ([\d,]+) row", box.select_one(".table-note").text)
    if len(rows) < (count := int(cut[1].replace(",", "")) if cut else len(shown)):
        yield f"{len(rows)} of {count} rows"
    for index, heading in enumerate(box.select("thead th")):
        if "plot" in heading.get("class", ()):
            continue
        title = heading.text.lower()
        if title not in header:
            title = next((name for pattern, name in RENAMED.items() if re.fullmatch(pattern, title)), None)
        if title not in header:
            yield f"no column {heading.text}"
        elif "num" in heading.get("class", ()):
            column = {row[header.index(title)] for row in rows}
            texts = (next(row[index].stripped_strings, "") for row in shown)
            if wrong := next((text for text in texts if not _is_among(text, column)), None):
                yield f"{heading.text} shows {wrong}"


def _score_faults(box, header, rows):
    """A card's scores are one row of a file that all cards share, with a column for each axis and scorer."""
    prefixes = [{"Proposer": "", "Filter": "filter "}[heading.text] for heading in box.select("thead .num")]
    shown = {
        prefix + row.th.text.replace(" ", "_"): cell.text
        for row in box.select("tbody tr")
        for prefix, cell in zip(prefixes, row.find_all("td"), strict=True)
    }
    if not any(shown.items() <= set(zip(header, row, strict=True)) for row in rows):
        yield f"no row has {shown}"


def _is_among(text, column):
    """Whether a figure is in the column, as far as its digits tell. A percentage stands there as a share."""
    figure = FIGURE.fullmatch(re.sub(r",(?=\d)", "", text).replace("−", "-"))
    if not figure or text in column:
        return True
    scale, step = 100 if figure[3] else 1, 10 ** -len(figure[2] or "")
    numbers = (float(cell) for cell in column if NUMBER.fullmatch(cell))
    return any(abs(number * scale - float(figure[1])) <= step * 0.501 for number in numbers)
