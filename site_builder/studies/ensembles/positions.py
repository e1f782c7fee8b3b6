"""`labels_by: position`: turning labels that name positions into labels that name answers.

In a comparison that is shown in both orders, "A" in the swapped order is the answer called B in the first.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Location, quoted
from site_builder.tables import FAILED, Scale, VoteTable, label_key
from site_builder.tables.model import Remark
from site_builder.tables.spelling import number_of

_SIDES = (("a", "b"), ("1", "2"), ("first", "second"), ("left", "right"))
_TIE = re.compile(r"\b(ties?|draw|equal|same|both|neither)\b|=")
_SWAPPED = re.compile(r"swap|flip|revers|invert|backward|^(true|yes|b\W*a|2\W*1)$")
_UNSWAPPED = re.compile(r"^(un|no|not)[\W_]*(swap|flip|revers)")


def by_answer(table: VoteTable, here: Location | None) -> VoteTable:
    """The table with the labels of the votes in a swapped order turned back. The truth stays as it is."""
    if not any(table.orders):
        message = "labels are said to name positions, but no vote has an order"
        raise ContentError.at(here, message, "name its column with --order-column")
    label, turned = table.label.copy(), 0
    for criterion, scale in enumerate(table.scales):
        own = (table.criterion == criterion) & (table.label != FAILED)
        for order in np.unique(table.order[own]).tolist():
            if answers := _answers(table.orders[order], table.orders, scale, here):
                rows = own & (table.order == order)
                label[rows] = np.array(answers)[table.label[rows]]
                turned += int(rows.sum())
    said = f"Labels name positions, so those of {counted(turned, 'vote')} in a swapped order are turned back."
    return replace(table, label=label, remarks=(*table.remarks, Remark(said)))


def _answers(order: str, orders: Sequence[str], scale: Scale, here: Location | None) -> list[int] | None:
    """Map each label code, read as a position in `order`, to the code of the answer shown in that position.

    None if `order` is the original order, so that no label changes.
    """
    codes = list(range(len(scale.labels)))
    words = re.split(r"[\s,;/|>_-]+", order)
    shown = [scale.find(word) for word in (words if len(words) > 1 else order)]
    spelled = [code for code in shown if code is not None]
    if len(set(spelled)) == len(shown) > 1:
        # The order lists the answers by position, such as BA or c,a,b.
        answers = dict(zip(sorted(spelled), spelled, strict=True))
        return None if spelled == sorted(spelled) else [answers.get(code, code) for code in codes]
    return _mirrored(scale, here) if order == _swapped_order(orders, here) else None


def _swapped_order(orders: Sequence[str], here: Location | None) -> str:
    """The order whose name says that it is swapped, or else the later of two."""
    named = [order for order in orders if order]
    said = list(filter(_says_swapped, named))
    if len(named) > 2 or (len(named) == 1 and not said):
        message = f"it is not clear which of the orders {listed(map(quoted, orders), most=4)} is swapped"
        raise ContentError.at(
            here, message, "write each order as the labels that it shows, such as AB and BA"
        )
    return said[0] if len(said) == 1 else named[-1]


def swapped_orders(orders: Sequence[str]) -> list[bool] | None:
    """For each order, whether it shows a pair's second answer first. None if the names do not say."""
    said = list(map(_says_swapped, orders))
    return said if any(said) or len(list(filter(None, orders))) < 2 else None


def _says_swapped(order: str) -> bool:
    return bool(_SWAPPED.search(label_key(order)) and not _UNSWAPPED.search(label_key(order)))


def _mirrored(scale: Scale, here: Location | None) -> list[int]:
    """For each label code, the code of the same preference for the other side."""
    keys = [label_key(label) for label in scale.labels]
    sided = [code for code, key in enumerate(keys) if not _TIE.search(key.replace("_", " "))]
    if len(sided) == 2:
        return [sum(sided) - code if code in sided else code for code in range(len(keys))]
    if scale.values:
        # Any of 0, 1 and 2, or of 1, 2 and 3, may be the tie.
        ambiguous = scale.values in ((0, 1, 2), (1, 2, 3))
        ends = min(scale.values) + max(scale.values)
        options = [] if ambiguous else [[f"{ends - value:.12g}" for value in scale.values]]
    else:
        options = [
            [key if code not in sided else _exchanged(key, *sides) for code, key in enumerate(keys)]
            for sides in _SIDES
        ]
    for mirrored in options:
        found = [code for label in mirrored if (code := scale.find(label)) is not None]
        if len(found) == len(keys) and found != sorted(found):
            return found
    labels = listed(map(quoted, scale.labels), most=6)
    message = f"it is not clear which of the labels {labels} name the two positions"
    hint = "rename them to A, B and tie with --map, and declare a label that nobody gave with --labels"
    raise ContentError.at(here, message, hint)


def mirrored_by_name(labels: Sequence[str]) -> dict[str, str]:
    """Map each label that picks a side to its opposite: `A` to `B`, or `A>>B` to `B>>A`.

    Empty if no label picks a side. The labels 1 and 2 count as sides only if no other label is a number.
    """
    by_key = {label_key(label): label for label in labels}
    if any(number_of(key) not in (None, 1, 2) for key in by_key):
        return {}
    for sides in _SIDES:
        opposites = {key: _exchanged(key, *sides) for key in by_key}
        sided = {key: other for key, other in opposites.items() if key != other}
        sided = {key: other for key, other in sided.items() if other in by_key or not _TIE.search(key)}
        if sided and all(other in by_key for other in sided.values()):
            return {by_key[key]: by_key[other] for key, other in sided.items()}
    return {}


def _exchanged(key: str, one: str, other: str) -> str:
    """`key` with the words for the two sides exchanged: `a>>b` gives `b>>a`."""
    return re.sub(r"[^\W\d_]+|\d+", lambda word: {one: other, other: one}.get(word[0], word[0]), key)
