"""The comparisons that a study declares under `compare`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from site_builder.auditors import Auditors, Identity
from site_builder.core.problems import Problems, quoted, suggest
from site_builder.studies.ensembles.comparison.comparison import Comparison, compare
from site_builder.studies.ensembles.comparison.version import Version
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.roles import Locate
from site_builder.studies.ensembles.settings import Settings
from site_builder.tables.spelling import fold


def check_versions(settings: Settings, judges: Sequence[str], at: Locate) -> None:
    """Raise an error if `compare` names a judge who is not among the study's `judges`."""
    problems, known = Problems(), set(map(fold, judges))
    for index, pair in enumerate(settings.compare):
        for key, name in pair:
            if fold(name) not in known:
                hint = suggest(name, judges) + (", or add it to 'judges'" if settings.judges else "")
                message = f"{key!r} is {quoted(name)}, who is no judge of this study"
                problems.error(at("compare", index, key), message, hint)
    problems.raise_errors()


def declared_comparisons(
    criterion: Criterion, settings: Settings, auditors: Auditors
) -> tuple[Comparison, ...]:
    """The declared comparisons on one criterion.

    A pair is skipped if the earlier version has no votes on this criterion. If only the later version has
    none, the comparison is made and has no shared items.
    """
    codes = {fold(name): code for code, name in enumerate(criterion.names)} if settings.compare else {}
    found = []
    for pair in settings.compare:
        old, new = codes.get(fold(pair.before)), codes.get(fold(pair.after))
        if old is not None:
            before = Version.of_judge(criterion, old)
            after = (
                _without_votes(auditors.identity(pair.after))
                if new is None
                else Version.of_judge(criterion, new)
            )
            found.append(compare(criterion, before, after, float(settings.margin)))
    return tuple(found)


def has_only_versions(criterion: Criterion, settings: Settings) -> bool:
    """Whether every judge on the panel is a compared version, so that there is no panel to advise on."""
    versions = {fold(name) for pair in settings.compare for _, name in pair}
    return all(fold(criterion.names[judge]) in versions for judge in criterion.votes.panel)


def _without_votes(judge: Identity) -> Version:
    return Version(judge.id, judge.name, np.zeros(0, dtype=int), np.zeros(0, dtype=int))
