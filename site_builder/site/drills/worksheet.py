"""The worksheet as a page to print or fill in, and as a blank CSV."""

import hashlib
from dataclasses import astuple
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.site.addresses import study_page
from site_builder.site.page import STUDIES, File, Page
from site_builder.site.table import Column, Table
from site_builder.site.table_csv import table_csv
from site_builder.studies.drills import Drill
from site_builder.studies.drills.attempts import COLUMNS
from site_builder.studies.drills.rules import BANDS, LETTERS, NOVELTY_MARGIN, Rules, exact
from site_builder.studies.drills.worksheet import Question, Worksheet


def worksheet_of(drill: Drill) -> tuple[Page, File]:
    """Return the worksheet page and blank CSV. They contain no answers, so `publish` does not apply."""
    return worksheet_files(drill.id, drill.title, drill.worksheet)


def worksheet_paths(drill_id: str) -> tuple[str, str]:
    return study_page("drills", drill_id, "worksheet.html"), study_page("drills", drill_id, "worksheet.csv")


def worksheet_files(drill_id: str, title: str, worksheet: Worksheet) -> tuple[Page, File]:
    page_path, blank_path = worksheet_paths(drill_id)
    context = {
        "sheet": worksheet,
        "rules": rule_words(worksheet.rules),
        "letters": LETTERS,
        "drill_id": drill_id,
        "wordings": {question.id: _digest(question) for question in worksheet.questions},
    }
    page = Page(
        page_path,
        "drills/worksheet.html",
        f"{title}: worksheet",
        context,
        "Score each candidate on your own, from its description alone, and then work through the steps.",
        "Worksheet",
        (STUDIES,),
        ("worksheet.js",),
        in_report=False,
    )
    rows = [[question.id, *[""] * (len(COLUMNS) - 1)] for question in worksheet.questions]
    return page, File(blank_path, table_csv(Table("blank", "", [*map(Column, COLUMNS)], rows)))


def _digest(question: Question) -> str:
    """A short hash of a question, which lets the page detect that a candidate changed after it was scored."""
    return hashlib.blake2b(dump_json(astuple(question)).encode(), digest_size=8).hexdigest()


def rule_words(rules: Rules) -> dict[str, Any]:
    """The drill's formula, cap, baseline and bands as text for the templates."""
    terms = zip(rules.weights, LETTERS.values(), strict=True)
    return {
        "formula": " + ".join(f"{exact(weight)} × {letter}" for weight, letter in terms),
        "cap": f"A + {NOVELTY_MARGIN}",
        "baseline": exact(rules.baseline),
        "baseline_name": rules.baseline_name,
        "bands": {band: rules.range_in_words(band) for band in BANDS},
        "pass_within": exact(rules.pass_within),
    }
