"""Calibration drills: a few candidates with known scores, on which raters practise and are graded.

`load` reads a drill and computes its solution. `evaluate` checks the file's answer key against that solution,
and grades each attempt. Raters and models see only the `Worksheet`, which contains no answers.

A grade has two parts: judgment (how close the rater's scores are to the key's) and procedure (whether the
later steps follow from those scores). A procedural mistake is a trap if the drill is designed to provoke it,
and otherwise a slip.
"""

from site_builder.studies.drills.loading import Drill, load, requests
from site_builder.studies.drills.result import DrillResult, evaluate

__all__ = ["Drill", "DrillResult", "evaluate", "load", "requests"]
