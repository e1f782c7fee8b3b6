"""The page of a study whose input is vote counts per label, so it has figures for the panel but no judge."""

from site_builder.site.addresses import study_page
from site_builder.site.ensembles.final_labels import labels_download
from site_builder.site.page import Page, front_page
from site_builder.site.table import Table
from site_builder.studies.ensembles import CountsResult


def counts_page(result: CountsResult, acceptance: Table) -> Page:
    context = {
        "result": result,
        "about": result.about,
        "panel": result.panel,
        "edges": result.about.bands.edges,
        "criteria": [(name, study_page("ensembles", other)) for name, other in result.about.criteria],
        "final_labels": labels_download(result),
        "acceptance": acceptance,
    }
    return front_page(result.summary, "ensembles/counts.html", context)
