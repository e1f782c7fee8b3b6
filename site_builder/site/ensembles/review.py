"""The review page, where a person rules on items, and its blind mode, where a person labels a sample."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any

from markupsafe import escape

from site_builder.core.phrasing import counted, listed
from site_builder.site.addresses import slug, study_page
from site_builder.site.page import Page, breadcrumbs
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.labelling.blind import Sheet, SheetRow
from site_builder.studies.ensembles.review import REVIEW_PAGE, Backlog, LabelOption, Review, ReviewCase
from site_builder.studies.ensembles.rulings import Ruling

# Leaves room under 2 MB for the layout. The other sizes are generous guesses at each part's markup.
_MAX_BYTES = 1_700_000
_BYTES_PER_CARD, _BYTES_PER_LINE, _BYTES_PER_CHOICE = 1000, 80, 200
_MAX_TEXT_PER_CARD = 100_000
# A longer scale goes in a menu.
_MAX_CHOICES = 12
# The letters that `review.js` leaves free.
_DIGITS, _LETTERS = "123456789", "abcefghilmpq"
_NUMBER = re.compile(r"[-+]?\d")
_GROUPS = {
    "adjudication": ("differences", "Labels on which people differ"),
    "ruling": ("escalated", "Escalated items"),
    "correction": ("suspects", "Suspect labels"),
}


@dataclass(frozen=True)
class Line:
    """A line of a card: someone's label and reason or, if `label` is empty, a text field of the item."""

    name: str
    label: str
    text: str


@dataclass(frozen=True)
class Choice:
    """A label with its own button. `key` is its keyboard shortcut, if it has one."""

    option: LabelOption
    key: str
    remark: str = ""


@dataclass(frozen=True)
class Card:
    """One item for a person to decide on the review page.

    `state` is the item's data for `review.js`. `entry` is the extra input beside the `choices`: "menu" for a
    drop-down of all labels, "number" for a number box, or "" for none.
    """

    id: str
    title: str
    state: Mapping[str, Any]
    why: str
    texts: list[Line]
    votes: list[Line]
    choices: list[Choice]
    entry: str
    ruling: Ruling | None = None


def pages(result: EnsembleResult) -> Iterator[Page]:
    review, backlog, summary = result.review, result.backlog, result.summary
    if review is None:
        return
    project = {
        "blind": False,
        "study": result.about.study,
        "menus": _menus({review.criterion: review.options}),
    }
    cards = list(_cards_within(review, _MAX_BYTES - len(ascii(project)) * 3 // 2))
    still_open = [card for card in cards if card.ruling is None]
    groups = {
        name: (heading, [card for card in still_open if card.state["kind"] == kind])
        for kind, (name, heading) in _GROUPS.items()
    }
    groups["decided"] = "Already in the project", [card for card in cards if card.ruling]
    context = {
        "project": project,
        "groups": groups,
        "has_text": any(card.texts for card in cards),
        "criterion": review.criterion,
        "shown": len(still_open),
        "waiting": backlog.total,
    }
    yield Page(
        study_page(summary.kind, summary.id, REVIEW_PAGE),
        "ensembles/review.html",
        f"Review of {summary.title}",
        context,
        lead=_lead(backlog),
        kicker="Ties and suspect labels",
        parents=breadcrumbs(summary),
        scripts=("review.js",),
        in_report=False,
    )


def blind_page(sheet: Sheet) -> Page:
    """The page for labelling a sample. It does not name the study, whose title may name a system."""
    project = {"blind": True, "study": sheet.draw, "menus": _menus(sheet.options)}
    cards = [_blind_card(number, row, sheet) for number, row in enumerate(sheet.rows, 1)]
    title = f"{counted(len({row.item for row in sheet.rows}), 'item')} to label"
    context = {"project": project, "groups": {"items": ("Items", cards)}}
    return Page(
        "label.html", "ensembles/review.html", title, context, sheet.instructions, scripts=("review.js",)
    )


def _blind_card(number: int, row: SheetRow, sheet: Sheet) -> Card:
    options, most = sheet.options[row.criterion], _length_limit(row.texts)
    texts = zip(sheet.fields, row.texts, strict=True)
    return Card(
        id=f"label-{number}",
        title=f"{row.item}: {row.criterion}" if row.criterion else row.item,
        state={"item": row.item, "kind": "label", "criterion": row.criterion, "ruling": None, "filed": []},
        why="",
        texts=[Line(name, "", _cut(text, most)) for name, text in texts if text],
        votes=[],
        choices=_with_keys(options, options) if len(options) <= _MAX_CHOICES else [],
        entry="menu" if len(options) > _MAX_CHOICES else "" if options else "number",
    )


def _menus(options: Mapping[str, Sequence[LabelOption]]) -> dict[str, list[tuple[str, ...]]]:
    return {name: list(map(astuple, own)) for name, own in options.items() if len(own) > _MAX_CHOICES}


def _lead(backlog: Backlog) -> str:
    if backlog.total:
        return f"Waiting for a person: {listed(backlog.tasks)}."
    return "No tie is open, and no label waits to be checked."


def _cards_within(review: Review, budget: int) -> Iterator[Card]:
    """The cards that fit in `budget` bytes, and always at least one."""
    for index, case in enumerate(review.cases):
        card = _card(case, review)
        budget -= _size(card)
        if budget < 0 and index > 0:
            return
        yield card


def _card(case: ReviewCase, review: Review) -> Card:
    """The card for one item to review. An adjudication hides the judges' votes, as it sets a true label."""
    item, ruling = case.item, case.ruling
    lines = [Line("A person", _name(rival), rival.note) for rival in case.rivals]
    for vote in () if case.kind == "adjudication" else item.votes:
        aside = "" if vote.judge in review.deciders else " (does not decide)"
        lines.append(Line(vote.judge.name + aside, vote.label or "failed vote", vote.rationale))
    most = _length_limit([*item.text.values(), *(line.text for line in lines)])
    state = {
        "item": item.id,
        "kind": case.kind,
        "criterion": review.criterion,
        "ruling": ruling
        and {"label": ruling.label, "failure_mode": ruling.failure_mode, "note": ruling.note},
        "filed": list(map(asdict, case.filed)),
    }
    return Card(
        id=f"{case.kind}-{slug(item.id)}",
        title=item.id,
        state=state,
        why=_why(case),
        texts=[Line(name, "", _cut(text, most)) for name, text in item.text.items()],
        votes=[Line(line.name, line.label, _cut(line.text, most)) for line in lines],
        choices=_choices(case, review),
        entry="menu" if len(review.options) > _MAX_CHOICES else "",
        ruling=ruling,
    )


def _name(ruling: Ruling) -> str:
    return f"{ruling.label} ({ruling.failure_mode})" if ruling.failure_mode else ruling.label


def _why(case: ReviewCase) -> str:
    if case.kind == "adjudication":
        why = "People labelled it differently. Your choice becomes its true label."
    elif case.kind == "correction":
        why = f"Its true label is “{case.item.truth}”. Choose that to confirm it, or another to correct it."
    else:
        why = "The judges tie." if case.tie else "The judges do not settle it."
    if case.ruling:
        return f"{why} The project has “{_name(case.ruling)}”."
    reopened = case.rivals and case.kind != "adjudication"
    return f"{why} People decided it differently, and your choice replaces theirs." if reopened else why


def _choices(case: ReviewCase, review: Review) -> list[Choice]:
    """The labels that get a button, each with a remark such as "2 votes".

    On a short scale, each label has the same keyboard shortcut on every card. On a long scale, only the
    labels given to this item get buttons. For a tie the true label is hidden, since a ruling that copied it
    would inflate the panel's match rate.
    """
    votes = () if case.kind == "adjudication" else case.item.votes
    deciding = Counter(vote.label for vote in votes if vote.judge in review.deciders)
    others = Counter(vote.label for vote in votes if vote.judge not in review.deciders)
    truth = case.item.truth if case.kind == "correction" else None
    options: Sequence[LabelOption] = review.options
    if len(options) > _MAX_CHOICES:
        given = {*deciding, *others, *map(_name, case.rivals), truth}
        in_play = [option for option in options if option.name in given]
        options = sorted(in_play, key=lambda o: (o.name != truth, -deciding[o.name]))[: len(_DIGITS)]

    def remark(name: str) -> str:
        parts = ["the truth now"] * (name == truth) + [counted(deciding[name], "vote")] * (name in deciding)
        return ", ".join(parts + [f"{others[name]:,} not deciding"] * (name in others))

    return [Choice(c.option, c.key, remark(c.option.name)) for c in _with_keys(options, review.options)]


def _with_keys(options: Sequence[LabelOption], scale: Sequence[LabelOption]) -> list[Choice]:
    """Give each option a keyboard shortcut. On a numeric scale, a digit key always means that number."""
    if not any(_NUMBER.match(option.name) for option in scale):
        return [Choice(option, key) for option, key in zip(options, _DIGITS + _LETTERS, strict=False)]
    letters = iter(_LETTERS)
    return [Choice(o, o.name if o.name in list(f"0{_DIGITS}") else next(letters)) for o in options]


def _length_limit(texts: Sequence[str]) -> int:
    """The longest length to which `texts` can each be cut so that together they fit on a card."""
    budget, lengths = _MAX_TEXT_PER_CARD, sorted(map(len, texts))
    for done, length in enumerate(lengths):
        if length * (len(lengths) - done) > budget:
            return budget // (len(lengths) - done)
        budget -= length
    return _MAX_TEXT_PER_CARD


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… [{counted(len(text) - most, 'more character')}]"


def _size(card: Card) -> int:
    """An upper estimate of a card's HTML size in bytes."""

    def size(text: str) -> int:
        return len(escape(text).encode(errors="replace"))

    lines = sum(
        _BYTES_PER_LINE + size(line.name + line.label + line.text) for line in card.texts + card.votes
    )
    choices = sum(_BYTES_PER_CHOICE + len(card.id) + 8 * size(each.option.name) for each in card.choices)
    return _BYTES_PER_CARD + 3 * size(card.title) + 2 * size(ascii(card.state)) + lines + choices
