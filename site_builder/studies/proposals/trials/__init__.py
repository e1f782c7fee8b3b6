"""Trials: a study replayed with and without a change, and a card's rules held against the two.

`reading` checks what a card asks, `replays` turns each side into rows of named figures, `verdicts` holds
the rules against them, and `changes` says what the change did over all items. None knows any one proposal.
"""

from site_builder.studies.proposals.trials.court import Court, TrialResult, trial_requests
from site_builder.studies.proposals.trials.reading import Trial, read_trial

__all__ = ["Court", "Trial", "TrialResult", "read_trial", "trial_requests"]
