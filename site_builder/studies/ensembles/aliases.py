"""Joins the votes that one auditor gave under both their key and their `name`."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from site_builder.core.problems import quoted
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.summary import Context
from site_builder.tables import VoteTable
from site_builder.tables.model import Remark
from site_builder.tables.spelling import fold


def with_aliases_joined(table: VoteTable, settings: Settings, context: Context) -> VoteTable:
    """Merge the judges whose names refer to the same entry of `auditors.yaml`, and return the new table.

    Two names are not merged if the settings use both, or if both voted on the same item, since merging would
    lose a vote.
    """
    by_entry = defaultdict(list)
    for code, name in enumerate(table.judges):
        if key := context.auditors.find(name):
            by_entry[key].append(code)
    named, target = _named(settings), np.arange(len(table.judges), dtype=np.int32)
    for key, codes in by_entry.items():
        in_settings = [code for code in codes if fold(table.judges[code]) in named]
        if len(codes) < 2 or len(in_settings) > 1:
            continue
        own = np.isin(table.judge, codes)
        calls = np.column_stack([each[own] for each in (table.item, table.criterion, table.run, table.order)])
        if len(np.unique(calls, axis=0)) < len(calls):
            names = " and ".join(quoted(table.judges[code]) for code in codes)
            message = f"{names} are one auditor, but voted on the same items, and count as two judges"
            hint = "if one is a repeat, use one name and number it in a run column"
            context.problems.notice(table.location(int(own.argmax())), message, hint)
            continue
        by_key = [code for code in codes if fold(table.judges[code]) == fold(key)]
        target[codes] = (in_settings or by_key or codes)[0]
    kept, recoded = np.unique(target, return_inverse=True)
    if len(kept) == len(table.judges):
        return table
    judges = tuple(table.judges[code] for code in kept.tolist())
    return replace(
        table,
        judges=judges,
        judge=recoded.astype(np.int32)[table.judge],
        humans=tuple(dict.fromkeys(judges[recoded[table.judges.index(name)]] for name in table.humans)),
        remarks=(*table.remarks, Remark("Votes under an auditor's key and name count as one judge's.")),
    )


def _named(settings: Settings) -> set[str]:
    """The judge names that appear in any setting, normalised with `fold`."""
    names = [*settings.judges, *settings.humans, *settings.threshold, settings.extra_judge]
    names += [name for pair in settings.compare for name in (pair.before, pair.after)]
    if settings.policy:
        names += [*settings.policy.judges, settings.policy.then]
    return {fold(name) for name in names if name}
