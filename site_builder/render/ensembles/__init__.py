"""The pages of an ensemble baseline."""

from site_builder.render.ensembles.auditor import auditor_section
from site_builder.render.ensembles.page import pages

__all__ = ["auditor_section", "pages"]
