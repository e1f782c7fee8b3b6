"""Advice drawn from the figures: which judges to keep, and what to do next.

`policies` lists the ways to decide items with part of the panel, `replay` runs each on the recorded votes,
`scoring` scores it, `trials` tests it against the panel and each judge, and `choice` picks the one to
recommend. `findings` gathers that choice and the figures that bear on advice, and `next_step` decides from
them what the team should do. All of these give values. `wording` turns the values into sentences, and
`omitted` says which sections lack data. `advise` is the one place where advice can be withheld.

A new way of pooling votes is a name in `voting.Pooling` and `policies.Rule`, a case in `voting.decide` and
`bit_votes.Grid.decide`, and an entry in `policies.poolings`. It is then tested and listed like any other.
"""

from site_builder.studies.ensembles.advice.advice import Advice, Withheld, advise

__all__ = ["Advice", "Withheld", "advise"]
