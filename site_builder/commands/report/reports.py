"""The Python function `report`, which the command of that name calls too."""

from __future__ import annotations

import html
import json
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from site_builder.commands.report.inputs import Input, input_of
from site_builder.commands.report.options import as_keys, settings_of
from site_builder.commands.report.overwriting import check_target
from site_builder.core.problems import ContentError, Problem, Problems
from site_builder.project import SiteSettings
from site_builder.project.results import Results
from site_builder.site.output import write_file
from site_builder.studies import ensembles
from site_builder.studies.ensembles.final_labels import FinalLabels
from site_builder.studies.summary import Context

AnyReport = TypeVar("AnyReport", bound="Report")


@dataclass(frozen=True, eq=False)
class Report:
    """Evaluated votes. `account` says how the input was read. `conclusions` is keyed by ensemble id."""

    account: tuple[str, ...]
    conclusions: dict[str, str]
    warnings: tuple[Problem, ...]
    _results: Results = field(repr=False)
    _inputs: tuple[Path, ...] = field(repr=False)
    _labels: tuple[FinalLabels, ...] = field(repr=False)

    @cached_property
    def results(self) -> dict[str, Any]:
        """The results document, as in a site's `results.json`."""
        document: dict[str, Any] = json.loads(self._results.json())
        return document

    @cached_property
    def labels(self) -> list[dict[str, Any]]:
        """Each item's final label, as rows that a data frame accepts. An empty cell is None.

        The keys are `item`, `criterion`, `label`, `failure_mode`, `source` and `support`.
        """
        shown = self._results.publishable
        return [
            {key: shown(cell) if isinstance(cell, str) else cell for key, cell in row._asdict().items()}
            for labels in self._labels
            for row in labels
        ]

    def save(self, path: str | PathLike[str], *, brief: bool = False) -> Path:
        """Write the report as one `.html`, `.md` or `.pdf` file, or the final labels as `.csv`.

        A `brief` report has at most two pages. An existing file is overwritten only if Judgeboard wrote it.
        """
        from site_builder.site import reports

        target = Path(path)
        suffix = reports.suffix_of(target, labels=not brief)
        check_target(target, self._inputs)
        write_file(target, self._rendered(suffix, brief=brief))
        return target

    def _rendered(self, suffix: str, *, brief: bool = False) -> bytes:
        from site_builder.site import reports
        from site_builder.site.theme import Theme

        if suffix == ".csv":
            return reports.labels_file(self._results, self._labels)
        return reports.study_report(self._results, self._results.studies, Theme(), suffix, brief=brief)

    def _repr_html_(self) -> str:
        """The report for a notebook, in an iframe so that its styles do not affect the notebook."""
        page = html.escape(self._rendered(".html").decode())
        title = html.escape(self._results.publishable(self._results.site.title))
        return (
            f'<iframe title="{title}" srcdoc="{page}" style="width: 100%; height: 80vh; border: 0"></iframe>'
        )


def report(source: Any, **options: Any) -> Report:
    """Evaluate votes: a path, a list of paths, rows (mappings, or lists under a header) or a data frame.

    The options are those of the command, such as `judges=["a", "b"]` or `columns={"item": "trace"}`.
    The path `-` is standard input. Bad input raises a `ContentError` with every problem found.
    """
    problems, keys = Problems(), as_keys(options)
    given = input_of([source], problems)
    return evaluated(Report, given, settings_of({"title": given.name, **keys}), problems)


def evaluated(
    kind: type[AnyReport], given: Input, settings: ensembles.Settings, problems: Problems
) -> AnyReport:
    """Read and evaluate the votes, as a report of that `kind`."""
    sources = given.ordered
    try:
        table = ensembles.read_table(sources, settings, problems)
        studies = ensembles.evaluate(
            ensembles.study_of(given.name, table, settings, Context(problems=problems), sources=sources)
        )
    except ContentError as error:
        problems.add(*error.problems)
    problems.raise_errors()
    results = Results(SiteSettings(title=settings.title), given.fingerprint(), studies=studies)
    conclusions = {results.publishable(study.summary.id): study.summary.conclusion for study in studies}
    return kind(
        table.account(names=True),
        conclusions,
        tuple(problems),
        results,
        given.paths,
        tuple(study.final_labels for study in studies),
    )
