"""The Python function `report`, which the command of that name calls too."""

from __future__ import annotations

import hashlib
import html
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from site_builder.commands.report.options import as_keys, settings_of
from site_builder.commands.report.overwriting import check_target
from site_builder.core.problems import ContentError, Problem, Problems
from site_builder.project import SiteSettings, content_hash
from site_builder.project.results import Results
from site_builder.site.output import write_file
from site_builder.studies import ensembles
from site_builder.studies.ensembles.final_labels import FinalLabels
from site_builder.studies.summary import Context
from site_builder.tables import Content, Grid, Source, contents_of, grid_of_data, table_name
from site_builder.tables.spelling import tidy

# The id of an ensemble whose votes came from no file.
_UNNAMED = "votes"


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

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the report as one `.html`, `.md` or `.pdf` file, or the final labels as `.csv`.

        It replaces no file but another of its own.
        """
        from site_builder.site import reports

        target = Path(path)
        suffix = reports.suffix_of(target, labels=True)
        check_target(target, self._inputs)
        if suffix == ".csv":
            write_file(target, reports.labels_file(self._results, self._labels))
        else:
            write_file(target, reports.study_report(self._results, suffix))
        return target

    def _repr_html_(self) -> str:
        """The report for a notebook, in an iframe so that its styles do not affect the notebook."""
        from site_builder.site import reports

        page = html.escape(reports.study_report(self._results, ".html").decode())
        title = html.escape(self._results.publishable(self._results.site.title))
        return (
            f'<iframe title="{title}" srcdoc="{page}" style="width: 100%; height: 80vh; border: 0"></iframe>'
        )


def report(source: Any, **options: Any) -> Report:
    """Evaluate votes: a path, a list of paths, rows (mappings, or lists under a header) or a data frame.

    The options are those of the command, such as `judges=["a", "b"]` or `columns={"item": "trace"}`.
    The path `-` is standard input. Bad input raises a `ContentError` with every problem found.
    """
    problems, paths = Problems(), _paths(source)
    files = contents_of(paths)
    name = tidy(table_name(files[0].path)) or _UNNAMED if files else _UNNAMED
    settings = settings_of({"title": name, **as_keys(options)})
    # Sorted as in a project, so that the figures stay the same after `add`.
    ordered = sorted(files, key=lambda file: Path(file.path.name))
    sources: Sequence[Source] = ordered or [grid_of_data(source, name, problems)]
    try:
        table = ensembles.read_table(sources, settings, problems)
        studies = ensembles.evaluate(
            ensembles.study_of(name, table, settings, Context(problems=problems), sources=sources)
        )
    except ContentError as error:
        problems.add(*error.problems)
    problems.raise_errors()
    fingerprint = _grid_hash(sources[0]) if isinstance(sources[0], Grid) else _files_hash(ordered)
    results = Results(SiteSettings(title=settings.title), fingerprint, studies=studies)
    conclusions = {results.publishable(study.summary.id): study.summary.conclusion for study in studies}
    return Report(
        table.account(names=True),
        conclusions,
        tuple(problems),
        results,
        tuple(path.absolute() for path in paths),
        tuple(study.final_labels for study in studies),
    )


def _paths(source: Any) -> list[Path]:
    many = source if isinstance(source, list | tuple) else [source]
    return [Path(one) for one in many] if all(isinstance(one, str | PathLike) for one in many) else []


def _files_hash(files: Sequence[Content]) -> str:
    """The files' fingerprint, which is the same whether a table is piped in or named."""
    if all(file.data is None for file in files):
        return content_hash(file.path for file in files)
    return hashlib.sha256(b"".join(b"\0" + file.read() for file in files)).hexdigest()[:12]


def _grid_hash(grid: Grid) -> str:
    digest = hashlib.sha256()
    for header, column in grid.columns.items():
        digest.update(json.dumps([header, *column.values]).encode() + column.codes.astype("<i4").tobytes())
    return digest.hexdigest()[:12]
