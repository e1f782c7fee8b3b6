"""Each judge's role in a study: on the panel, a human to compare with, or a tie-breaker."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from site_builder.auditors import Auditors
from site_builder.core.problems import ContentError, Location, Problems, quoted, suggest
from site_builder.studies.ensembles.settings import PolicySetting, Settings
from site_builder.tables import label_key
from site_builder.tables.spelling import fold, natural_order

# Gives the file and line of a key of the settings, or None for an option from the command line.
Locate = Callable[..., Location | None]


@dataclass(frozen=True)
class Roles:
    """The judges in each role, by their names in the data.

    Attributes:
        panel: The panel, in the order that `first-in-list` follows.
        deciders: The panel judges whom the study's policy uses.
        then: The decider who is the third step of a cascade.
        extra: The judge outside the panel who is asked about ties.
    """

    panel: tuple[str, ...]
    deciders: tuple[str, ...]
    humans: tuple[str, ...] = ()
    then: str | None = None
    extra: str | None = None

    @property
    def everyone(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.panel, *self.humans, *filter(None, [self.extra])]))


def assign_roles(
    names: Sequence[str], settings: Settings, auditors: Auditors, at: Locate, people: Sequence[str] = ()
) -> Roles:
    """Assign roles from the settings. `names` lists the judges in order of first appearance in the data.

    `people` are those of them whom the data mark as humans.
    """
    spelled = {label_key(name): name for name in names}

    def as_in_data(name: str) -> str:
        return name if name in names else spelled.get(label_key(name), name)

    def without_truth(listed: Sequence[str]) -> list[str]:
        """The `listed` names as the data spell them, without the one that serves as the truth."""
        return [as_in_data(name) for name in listed if fold(name) != fold(settings.truth or "")]

    humans = tuple(dict.fromkeys(without_truth([*settings.humans, *people])))
    extra = as_in_data(settings.extra_judge) if settings.extra_judge else None
    if settings.judges:
        panel = without_truth(settings.judges)
    else:
        others = [name for name in names if name != extra]
        panel = [name for name in others if name not in humans] or others
        if settings.tie_rule != "first-in-list":
            panel.sort(key=lambda name: (natural_order(public := auditors.identity(name).id), public))
    if not panel:
        raise ContentError.at(at("tie_break"), "no judge is left for the panel", "give the votes of a judge")
    deciders, then = _policy(settings.policy, panel, as_in_data, at)
    return Roles(tuple(panel), deciders, humans, then, extra)


def _policy(
    policy: PolicySetting | None, panel: list[str], as_in_data: Callable[[str], str], at: Locate
) -> tuple[tuple[str, ...], str | None]:
    """Check the policy against the panel, and return its deciders and any third judge of a cascade."""
    if policy is None:
        return tuple(panel), None
    then = as_in_data(policy.then) if policy.then else None
    first = [*map(as_in_data, policy.judges)] or [name for name in panel if name != then]
    problems = Problems()
    for name in filter(None, [*first, then]):
        if name not in panel:
            message = f"the policy names {quoted(name)}, who is not on the panel"
            problems.error(at("policy"), message, suggest(name, panel))
    if then in panel and len(first) != 2:
        message = f"a cascade starts with two judges, not {len(first)}"
        problems.error(at("policy"), message, "name two in the policy's 'judges'")
    problems.raise_errors()
    return tuple(name for name in panel if name in first or name == then), then
