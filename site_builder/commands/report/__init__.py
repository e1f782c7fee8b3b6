"""Votes in, one report out, with no project."""

from site_builder.commands.report.comparing import ComparisonReport, compare
from site_builder.commands.report.reports import Report, report

__all__ = ["ComparisonReport", "Report", "compare", "report"]
