"""The pages of an ensemble baseline."""

from site_builder.site.ensembles.auditor import auditor_section
from site_builder.site.ensembles.page import pages

__all__ = ["auditor_section", "pages"]
