"""The figures of one criterion: what the votes measure, with no advice drawn from it.

A new figure of a judge is a field of `judges.JudgeFigures`, and a new figure of the panel is a field of
`panel.PanelFigures`. Each class's `document()` writes its part of `results.json`. A figure that makes a
section of its own gets a module here, like `pass_rates`, and a field of `result.EnsembleResult`.
"""
