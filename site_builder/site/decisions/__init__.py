"""The part of an ensemble's page that says what to do, and its review page."""

from site_builder.site.decisions.review import pages
from site_builder.site.decisions.sections import sections, tie_rules

__all__ = ["pages", "sections", "tie_rules"]
