"""Calibration drills: a few candidates with known scores, on which raters practise and are graded.

`load` reads a drill and works out its solution. `evaluate` holds the file's answer key against that
solution, and grades each attempt. Raters and models see only the `Worksheet`, which holds no key.
"""

from site_builder.studies.drills.loading import Drill, load, requests
from site_builder.studies.drills.result import DrillResult, evaluate

__all__ = ["Drill", "DrillResult", "evaluate", "load", "requests"]
