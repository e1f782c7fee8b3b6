"""The pages of an ensemble.

Each module makes the tables of one topic from an `EnsembleResult`. To add a section, put its tables in the
context in `page`, and include its template in `templates/ensembles/ensemble.html`.
"""

from site_builder.site.ensembles.auditor import auditor_section
from site_builder.site.ensembles.page import pages

__all__ = ["auditor_section", "pages"]
