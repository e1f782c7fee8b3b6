"""Advice drawn from the figures: which judges to keep, and what to do next.

`policies` lists the ways to decide items with part of the panel, `replay` scores each on the recorded votes,
and `choice` picks the one to recommend. `findings` gathers that choice and the figures that bear on advice,
and `next_step` decides from them what the team should do. All of these give values. `wording` turns the
values into sentences, and `omitted` says which sections lack data.

A new policy is described by `policies.Policy` and scored in `replay.replay`. `choice` then tests it like any
other, and it appears in `results.json`.
"""

from site_builder.studies.ensembles.advice.advice import Advice, advise

__all__ = ["Advice", "advise"]
