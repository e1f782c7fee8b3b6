"""Which systems are of a judge's own family."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.auditors import Auditors, Identity
from site_builder.core.problems import quoted, suggest
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.roles import Locate
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.privacy import public_value
from site_builder.studies.summary import Context
from site_builder.tables.spelling import fold


def own_systems(
    judge: Identity, systems: Sequence[str], settings: Settings, auditors: Auditors
) -> list[bool]:
    """For each system, whether it is the judge itself or of the judge's family.

    A judge that has no family in `auditors.yaml` may be given one in `system_families`, like a system.
    """
    families = {fold(public_value(name, auditors)): fold(f) for name, f in settings.system_families.items()}
    names = {fold(judge.id), fold(judge.name)}
    family = fold(judge.family or "") or families.get(fold(judge.id))
    return [fold(name) in names or bool(family and families.get(fold(name)) == family) for name in systems]


def check_families(settings: Settings, criteria: Sequence[Criterion], context: Context, at: Locate) -> None:
    """Warn if `system_families` names an unknown system or fits no judge. Either could hide a bias."""
    if not settings.system_families or not any(criterion.votes.items for criterion in criteria):
        return
    systems = dict.fromkeys(name for each in criteria if each.systems for name in each.systems.names)
    judges = [judge for criterion in criteria for judge in criterion.votes.judges]
    known = {*map(fold, systems), *(fold(judge.id) for judge in judges)}
    for name in settings.system_families:
        if fold(public_value(name, context.auditors)) not in known:
            hint = suggest(name, systems) if systems else "name the systems' column with --system-column"
            context.problems.warn(at("system_families", name), f"there is no system {quoted(name)}", hint)
    if systems and not any(any(own_systems(j, list(systems), settings, context.auditors)) for j in judges):
        hint = "give each judge its family in auditors.yaml, or list the judges here too"
        context.problems.warn(at("system_families"), "no judge is of a system's family", hint)
