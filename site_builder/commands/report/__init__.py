"""Makes a one-file report from votes, without a project."""

from site_builder.commands.report.comparing import ComparisonReport, compare
from site_builder.commands.report.reports import Report, report

__all__ = ["ComparisonReport", "Report", "compare", "report"]
