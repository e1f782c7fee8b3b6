"""The Python function `compare`, which the command of that name calls too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from site_builder.commands.report.inputs import Input, input_of
from site_builder.commands.report.options import as_keys, settings_of, version_pair
from site_builder.commands.report.reports import Report, evaluated
from site_builder.core.problems import ContentError, Problems
from site_builder.studies.ensembles import Settings
from site_builder.tables import Content, Source, table_name
from site_builder.tables.spelling import fold, tidy
from site_builder.tables.versions import read_versions


class ComparisonReport(Report):
    """A report on two versions. Saved as Markdown, it is cut to fit a pull request's comment."""

    def passed(self, *, strict: bool = False) -> bool:
        """Whether something was compared and no new version is worse.

        With `strict`, an inconclusive comparison fails too.
        """
        checks = [check for study in self._results.studies for check in study.summary.checks]
        return bool(checks) and all(check.holds(strict=strict) for check in checks)

    @property
    def markdown(self) -> str:
        """The comparisons as a pull request's comment."""
        from site_builder.site.comment import comment

        return comment(self._results)

    def _rendered(self, suffix: str, *, brief: bool = False) -> bytes:
        if suffix == ".md" and not brief:
            return self.markdown.encode(errors="replace")
        return super()._rendered(suffix, brief=brief)


def compare(
    *sources: Any, before: str | None = None, after: str | None = None, **options: Any
) -> ComparisonReport:
    """Compare the judges named `before` and `after`, or else the first source with the second.

    A source is a path, rows or a data frame. The options are those of `report`.
    """
    problems, keys = Problems(), as_keys(options)
    given = input_of(sources, problems)
    if before is not None or after is not None:
        keys |= as_keys({"compare": [version_pair(before, after)]})
    settings = settings_of({"title": given.name, **keys})
    if settings.compare:
        return _of_named_judges(given, settings, keys, problems)
    if len(given.sources) < 2:
        hint = "name two judges with --before and --after, or give two files"
        raise ContentError.at(None, "there is nothing to compare", hint)
    return _of_two_sources(given, settings, keys, problems)


def _of_named_judges(
    given: Input, settings: Settings, keys: Mapping[str, Any], problems: Problems
) -> ComparisonReport:
    """The report on the versions named in `settings.compare`, plus any judges in `settings.judges`."""
    versions = [name for pair in settings.compare for _, name in pair]
    judges = list({fold(name): name for name in (*settings.judges, *versions)}.values())
    narrowed = settings_of({"title": given.name, **keys, "judges": judges})
    try:
        return evaluated(ComparisonReport, given, narrowed, problems)
    except ContentError as error:
        if settings.judges:
            raise
        # An error must not blame an option that the user never gave.
        reworded = (
            replace(p, message=p.message.replace("in 'judges'", "as a version")) for p in error.problems
        )
        raise ContentError(*reworded) from None


def _of_two_sources(
    given: Input, settings: Settings, keys: Mapping[str, Any], problems: Problems
) -> ComparisonReport:
    tags = _tags(given.sources[:2])
    versions = read_versions(given.sources, tags, settings, problems)
    thresholds = {
        name: str(value)
        for judge, value in settings.threshold.items()
        for name in [new for new, old in versions.originals.items() if fold(old) == fold(judge)] or [judge]
    }
    changed = {
        "judges": [name for pair in versions.pairs for name in pair],
        "compare": [version_pair(*pair) for pair in versions.pairs],
        "threshold": thresholds,
    }
    settings = settings_of({"title": f"{tags[0]} and {tags[1]}", **keys, **changed})
    return evaluated(ComparisonReport, replace(given, sources=versions.sources), settings, problems)


def _tags(sources: Sequence[Source]) -> tuple[str, str]:
    """The tags for the old and new version: their file names if distinct, or else "before" and "after"."""
    old, new = (
        tidy(table_name(each.path)) if isinstance(each, Content) and each.data is None else ""
        for each in sources
    )
    return (old, new) if old and new and fold(old) != fold(new) else ("before", "after")
