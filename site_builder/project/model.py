"""A loaded project, and the parts of it for which `run` can call live auditors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

from site_builder.auditors import Auditors
from site_builder.project.kinds import Study, kind_of
from site_builder.project.pages import FreePage
from site_builder.project.settings import SiteSettings
from site_builder.records import Request
from site_builder.rubrics import Rubric
from site_builder.studies import proposals
from site_builder.studies.summary import Context


@dataclass(frozen=True)
class Askable:
    """A study, review or trial for which `run` can call live auditors.

    Each call of `requests` rereads the records in `folder`.
    """

    key: str
    folder: Path
    budget_usd: Decimal | None
    requests: Callable[[], Sequence[Request]]


@dataclass(frozen=True)
class Project:
    """Everything in `content/`. `studies` is keyed by kind and id, such as `ensembles/baseline`."""

    root: Path
    settings: SiteSettings
    auditors: Auditors
    rubrics: Mapping[str, Rubric]
    studies: Mapping[str, Study]
    cards: tuple[proposals.Card, ...]
    pages: tuple[FreePage, ...]
    content_hash: str
    # The round that `run --again` opens.
    round: str = ""

    def askables(self) -> list[Askable]:
        studies = [self._in_study(key, key, kind_of(key).requests) for key in self.studies]
        return [*studies, *(askable for card in self.cards for askable in self._of_card(card))]

    def _of_card(self, card: proposals.Card) -> Iterator[Askable]:
        key, review, trial = f"proposals/{card.id}", self.settings.review, card.trial
        folder = self.root / "content" / "proposals"
        # A card with nothing to ask is still listed, so that naming it is no error.
        requests = partial(self._review_requests, folder, card.id) if card.review_requests else tuple
        yield Askable(key, folder, review.budget_usd if review else None, requests)
        if trial and trial.study in self.studies:
            yield self._in_study(
                key, trial.study, lambda s: proposals.trial_requests(trial, {trial.study: s})
            )

    def _in_study(self, key: str, study: str, wanted: Callable[[Study], Sequence[Request]]) -> Askable:
        folder = self.root / "content" / study
        reload = partial(kind_of(study).load, folder, Context(self.auditors, round=self.round), self.rubrics)
        return Askable(key, folder, self.studies[study].budget_usd, lambda: wanted(reload()))

    def _review_requests(self, folder: Path, card_id: str) -> Sequence[Request]:
        context = Context(self.auditors)
        reviews = proposals.read_reviews(folder, self.settings.review, context)
        return proposals.load(folder / f"{card_id}.md", context, reviews).review_requests
