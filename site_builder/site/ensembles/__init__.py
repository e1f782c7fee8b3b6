"""The pages of an ensemble.

Most modules make the tables of one topic from an `EnsembleResult`. `sections` gathers them, `page` lays the
sections out behind tabs, and `printed` in the order of a report. To add a section, put its tables in a
context in `sections`, and include its template in that of its tab, which the report includes too.
"""

from site_builder.site.ensembles.auditor import auditor_section
from site_builder.site.ensembles.page import pages
from site_builder.site.ensembles.printed import printed_pages

__all__ = ["auditor_section", "pages", "printed_pages"]
