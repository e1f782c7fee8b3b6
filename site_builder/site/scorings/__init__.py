"""The pages of a scoring: its ranking and tie-break, and each candidate's runs."""

from collections.abc import Iterator, Sequence

from site_builder.site.overview import Layout, first_rows
from site_builder.site.page import Fragment, Page
from site_builder.site.scorings import tables
from site_builder.site.scorings.downloads import downloads
from site_builder.site.scorings.runs import RunPages
from site_builder.site.scorings.verdict import verdict
from site_builder.studies.scorings import ScoringResult

_TABS = {"Ranking": "ranking.html", "Consistency": "consistency.html", "Judges": "judges.html"}


def pages(result: ScoringResult) -> Iterator[Page]:
    runs = RunPages.of(result)
    yield from _layout(result, runs).pages()
    yield from runs.pages()


def printed_pages(criteria: Sequence[ScoringResult], *, brief: bool) -> list[Page]:
    return _layout(criteria[0], RunPages.of(criteria[0])).printed_pages(brief=brief)


def _layout(result: ScoringResult, runs: RunPages) -> Layout:
    ranking = tables.ranking(result, runs.paths)
    context = {
        "result": result,
        "ranking": ranking,
        "leaders": first_rows(ranking),
        "histogram": tables.histogram(result),
        "bars": tables.bars(result),
        "flips": tables.flips(result, runs.paths),
        "judges": tables.judges(result.judges),
        "usage": tables.usage(result.judges),
        "downloads": downloads(result),
        "first_runs": runs.path(0),
    }
    return Layout(result.summary, verdict(result), _TABS, context, ranking)


def auditor_section(result: ScoringResult, auditor_id: str) -> Fragment | None:
    roles = [stats for stats in result.judges if stats.judge.id == auditor_id]
    if not roles:
        return None
    return Fragment("scorings/auditor.html", {"judges": roles, "scale": result.scale})
