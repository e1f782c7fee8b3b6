"""The pages of an ensemble.

Most modules build the tables for one topic from an `EnsembleResult`. `sections` gathers the tables into
template contexts. `page` arranges the sections in tabs, and `printed` arranges them as a report.

To add a section, add its tables to a context in `sections`, and include its template in the tab's template.
The report includes the tabs' templates, so it gets the section too.
"""

from site_builder.site.ensembles.auditor import auditor_section
from site_builder.site.ensembles.page import pages
from site_builder.site.ensembles.printed import printed_pages

__all__ = ["auditor_section", "pages", "printed_pages"]
