"""Finds the systems in exports: the providers and prompts of promptfoo, and the models of Inspect logs."""

from collections.abc import Sequence
from dataclasses import replace

from site_builder.tables.model import Given, Tested


def with_tested_systems(exports: Sequence[Given], *, name_systems: bool) -> list[Given]:
    """Rewrite the exports' item ids so that answers from different systems are different items.

    With `name_systems`, and more than one system among the exports, each item also records its system, and
    the answers to one test case form one cluster.
    """
    several = len({export.tested for export in exports} - {""}) > 1
    exports = [_with_tested_in_ids(export) if several and export.tested else export for export in exports]
    answers = {item: tested for export in exports for item, tested in export.answers.items()}
    by_model = len({tested.model for tested in answers.values()}) > 1
    systems = {item: _name(tested, by_model=by_model) for item, tested in answers.items()}
    if not name_systems or len(set(systems.values())) < 2:
        return list(exports)
    # Reading adds the system to an id that recurs. Where that gives the same ids it is left to do so, since
    # a table of labels can then name an item by its case and its system too.
    shorten = len({tested.case for tested in answers.values()}) < len(answers) and all(
        item == f"{tested.case} / {systems[item]}" for item, tested in answers.items()
    )
    return [
        _with_systems(export, systems, shorten=shorten) if export.answers else export for export in exports
    ]


def _name(tested: Tested, *, by_model: bool) -> str:
    return " / ".join(filter(None, (tested.prompt, tested.model * by_model))) or tested.model


def _with_tested_in_ids(export: Given) -> Given:
    suffix = f" / {export.tested}"
    return replace(
        export,
        votes=[replace(vote, item=vote.item + suffix) for vote in export.votes],
        items=[replace(item, id=item.id + suffix) for item in export.items],
        answers={
            item + suffix: replace(tested, case=" / ".join(filter(None, (tested.case, tested.task))))
            for item, tested in export.answers.items()
        },
    )


def _with_systems(export: Given, systems: dict[str, str], *, shorten: bool) -> Given:
    cases = {item: tested.case for item, tested in export.answers.items()}
    if shorten:
        votes = [replace(vote, item=cases[vote.item], systems=(systems[vote.item],)) for vote in export.votes]
        items = [replace(item, id=cases[item.id], systems=(systems[item.id],)) for item in export.items]
        return replace(export, votes=votes, items=items)
    items = [
        replace(item, systems=(systems[item.id],), text={"cluster": cases[item.id], **item.text})
        for item in export.items
    ]
    return replace(export, items=items)
