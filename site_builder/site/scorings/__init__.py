"""The pages of a scoring: its ranking and tie-break, and each candidate's runs."""

from collections.abc import Iterator

from site_builder.site.page import Fragment, Page, front_page
from site_builder.site.scorings import tables
from site_builder.site.scorings.runs import RunPages
from site_builder.studies.scorings import ScoringResult


def pages(result: ScoringResult) -> Iterator[Page]:
    runs = RunPages.of(result)
    context = {
        "result": result,
        "ranking": tables.ranking(result, runs.paths),
        "histogram": tables.histogram(result),
        "bars": tables.bars(result),
        "flips": tables.flips(result, runs.paths),
        "judges": tables.judges(result.judges),
        "usage": tables.usage(result.judges),
        "scores": tables.scores(result),
        "first_runs": runs.path(0),
    }
    yield front_page(result.summary, "scorings/index.html", context)
    yield from runs.pages()


def auditor_section(result: ScoringResult, auditor_id: str) -> Fragment | None:
    roles = [stats for stats in result.judges if stats.judge.id == auditor_id]
    if not roles:
        return None
    return Fragment("scorings/auditor.html", {"judges": roles, "scale": result.scale})
