"""`swap: [field, field]`: asking about each item a second time, with two of its fields exchanged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from site_builder.core.problems import Problems, quoted, suggest
from site_builder.records import Prompt
from site_builder.studies.ensembles.roles import Locate
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.items import ListedItem
from site_builder.tables.sides import FIRST, SECOND, side_of


def check_swap(settings: Settings, items: Sequence[ListedItem], at: Locate, problems: Problems) -> None:
    """Report a swap that would pay for the same question twice, or whose replies could be misread."""
    prompt = Prompt(settings.prompt, here) if settings.prompt and (here := at("prompt")) else None
    for name in settings.swap:
        if lacking := next((item for item in items if name not in item.fields), None):
            message = f"the item has no field {quoted(name)}, which 'swap' names"
            problems.error(lacking.known.location, message, suggest(name, lacking.fields))
        elif prompt and not prompt.names & {name, "item"}:
            problems.error(at("swap"), f"the prompt does not show {quoted(name)}", "add it, or swap another")
    listed: set[tuple[str, ...]] = set()
    for known in (item.known for item in items if item.known.systems[1:]):
        if (known.id, *known.systems[::-1]) in listed:
            message = f"item {quoted(known.id)} is listed in both orders, and 'swap' asks for both too"
            problems.error(known.location, message, "list it once, or remove 'swap'")
            break
        listed.add((known.id, *known.systems))
    if not (listed or "labels_by" in settings.model_fields_set or _mirror(settings.labels)):
        hint = "set labels_by to position if they do, or to answer if a label means the same in either order"
        problems.error(at("swap"), "it is not clear whether the labels name the two positions", hint)


def swapped(item: ListedItem, settings: Settings) -> ListedItem:
    """A copy of the item with the two `swap` fields exchanged, and a pair's system names too."""
    fields, paired = dict(item.fields), len(item.system_fields) == 2
    for one, other in (settings.swap, *([item.system_fields] if paired else [])):
        fields[one], fields[other] = item.fields[other], item.fields[one]
    return replace(item, known=replace(item.known, systems=item.known.systems[::-1]), fields=fields)


def turned_back(settings: Settings) -> dict[str, str]:
    """Map each label given in the swapped order to the label of the same answer in the original order.

    Empty if `labels_by` is set, since that setting then governs every vote of the study.
    """
    return {} if "labels_by" in settings.model_fields_set else _mirror(settings.labels)


def _mirror(labels: Sequence[str]) -> dict[str, str]:
    """Map the labels for the first and second answer to each other. Empty unless the rest are ties."""
    sides = [side_of(label) for label in labels]
    if None in sides or sides.count(FIRST) != 1 or sides.count(SECOND) != 1:
        return {}
    first, second = labels[sides.index(FIRST)], labels[sides.index(SECOND)]
    return {first: second, second: first}
