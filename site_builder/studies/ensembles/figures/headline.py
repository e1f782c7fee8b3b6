"""An ensemble's one figure, for its line on the home page."""

from site_builder.studies.ensembles.figures.panel import PanelFigures
from site_builder.studies.summary import Figure


def headline_figure(panel: PanelFigures, size: int = 1) -> Figure | None:
    """The panel's score against the truth, or without one its agreement. None if neither is defined."""
    if panel.score.value is not None:
        baseline = panel.baseline.score.value if panel.baseline else None
        return Figure(panel.measure.title + " of the panel" * (size > 1), panel.score, baseline=baseline)
    if panel.banded.value is None:
        return None
    name = "Krippendorff's alpha" if panel.banded is panel.agreement.alpha else "Fleiss' kappa"
    return Figure(name, panel.banded, is_share=False)
