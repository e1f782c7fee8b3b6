"""Votes in, one report out, with no project."""

from site_builder.reporting.reports import Report, report

__all__ = ["Report", "report"]
