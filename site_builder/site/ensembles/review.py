"""The review page, where a person rules on escalated items and checks suspect labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

from markupsafe import escape

from site_builder.core.phrasing import counted, listed
from site_builder.site.addresses import slug, study_page
from site_builder.site.page import Page, breadcrumbs
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.review import REVIEW_PAGE, Backlog, LabelOption, Review, ReviewCase

# Leaves room under 2 MB for the layout. The other sizes are generous guesses at each part's markup.
_MAX_BYTES = 1_700_000
_BYTES_PER_CARD, _BYTES_PER_LINE, _BYTES_PER_CHOICE = 1000, 80, 200
_MAX_TEXT_PER_CARD = 100_000
_KEYS = 9


@dataclass(frozen=True)
class Line:
    """A line of a card: a judge's vote and rationale or, if `label` is empty, a text field of the item."""

    name: str
    label: str
    text: str


@dataclass(frozen=True)
class Card:
    """One case as it is shown.

    `choices` are the labels that have a keyboard shortcut, each with a remark. If `more`, a menu has the
    others.
    """

    id: str
    case: ReviewCase
    why: str
    texts: list[Line]
    votes: list[Line]
    choices: list[tuple[LabelOption, str]]
    more: bool


def pages(result: EnsembleResult) -> Iterator[Page]:
    review, backlog, summary = result.review, result.backlog, result.summary
    if review is None:
        return
    project = {
        "study": summary.id.removesuffix(f"/{review.criterion}") if review.criterion else summary.id,
        "criterion": review.criterion,
        "rows": [astuple(row) for row in review.file],
        "labels": [astuple(option) for option in review.options] if len(review.options) > _KEYS else [],
    }
    cards = list(_cards_within(review, _MAX_BYTES - len(ascii(project)) * 3 // 2))
    still_open = [card for card in cards if card.case.ruling is None]
    groups = {
        "escalated": ("Escalated items", [card for card in still_open if card.case.kind == "ruling"]),
        "suspects": ("Suspect labels", [card for card in still_open if card.case.kind == "correction"]),
        "decided": ("Already in the project", [card for card in cards if card.case.ruling]),
    }
    context = {"project": project, "groups": groups, "shown": len(still_open), "waiting": backlog.total}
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


def _lead(backlog: Backlog) -> str:
    if backlog.total:
        return f"Waiting for a person: {listed(backlog.tasks)}."
    return "No tie is open, and no label waits to be checked."


def _cards_within(review: Review, budget: int) -> Iterator[Card]:
    """The cards that fit in `budget` bytes, and always at least one."""
    for index, case in enumerate(review.cases):
        card = _card(case, review.options)
        budget -= _size(card)
        if budget < 0 and index > 0:
            return
        yield card


def _card(case: ReviewCase, options: Sequence[LabelOption]) -> Card:
    item = case.item
    most = _length_limit([*item.text.values(), *(vote.rationale for vote in item.votes)])
    return Card(
        id=f"{case.kind}-{slug(item.id)}",
        case=case,
        why=_why(case),
        texts=[Line(name, "", _cut(text, most)) for name, text in item.text.items()],
        votes=[Line(v.judge.name, v.label or "failed vote", _cut(v.rationale, most)) for v in item.votes],
        choices=_choices(case, options),
        more=len(options) > _KEYS,
    )


def _why(case: ReviewCase) -> str:
    if case.kind == "correction":
        return f"Its true label is “{case.item.truth}”. Choose that to confirm it, or another to correct it."
    return "The judges tie." if case.tie else "The judges do not settle it."


def _choices(case: ReviewCase, options: Sequence[LabelOption]) -> list[tuple[LabelOption, str]]:
    """The labels that get a number key, each with a remark on its votes.

    On a short scale a key always means the same label. On a long scale, keys go to the labels given to this
    item. A tie's truth is hidden, since a ruling that copied it would inflate the panel's match.
    """
    votes = [vote.label for vote in case.item.votes]
    truth = case.item.truth if case.kind == "correction" else None
    if len(options) > _KEYS:
        in_play = [option for option in options if option.name in votes or option.name == truth]
        options = sorted(in_play, key=lambda each: (each.name != truth, -votes.count(each.name)))[:_KEYS]

    def remark(option: LabelOption) -> str:
        count = votes.count(option.name)
        return ", ".join(
            [*["the truth now"] * (option.name == truth), *[counted(count, "vote")] * (count > 0)]
        )

    return [(option, remark(option)) for option in options]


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
    choices = sum(_BYTES_PER_CHOICE + len(card.id) + 8 * size(option.name) for option, _ in card.choices)
    note = card.case.ruling.note if card.case.ruling else ""
    return _BYTES_PER_CARD + 8 * size(card.case.item.id) + 2 * size(note) + lines + choices
