"""Trials: replay a study with and without a card's change, and check the card's rules on the results.

`definition` reads a card's `trial`, and `runner` runs it: `replay` pairs each item's results without and
with the change, `findings` checks the rules on the pairs, and `changes` summarises all items. `kinds` is
the one module that knows which kinds of study can be tried. No module is specific to any proposal.
"""

from site_builder.studies.proposals.trials.definition import Trial, read_trial
from site_builder.studies.proposals.trials.runner import TrialResult, TrialRunner, trial_requests

__all__ = ["Trial", "TrialResult", "TrialRunner", "read_trial", "trial_requests"]
