"""Joins the parsed sources, runs each check on them, and encodes the result as a `VoteTable`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import Location, Problems, quoted
from site_builder.tables import limits
from site_builder.tables.column import Column, Mask, Scalar
from site_builder.tables.model import FAILED, ITEM_ROLES, SYSTEM_ROLES, Codes, Remark, Scale, Truth, VoteTable
from site_builder.tables.options import TableOptions
from site_builder.tables.raw import ParsedSource, RawVotes
from site_builder.tables.renaming import describe_renames, rename_votes
from site_builder.tables.spelling import fold, label_key, natural_order
from site_builder.tables.validate.dates import ordered_dates, ordered_runs
from site_builder.tables.validate.forms import FormReader
from site_builder.tables.validate.items import attribute_of, check_item_overlap, texts_of
from site_builder.tables.validate.labels import LabelValidator, by_criterion, scale_of
from site_builder.tables.validate.lengths import check_lengths
from site_builder.tables.validate.pairs import PairReader
from site_builder.tables.validate.scores import describe_scorers, find_scorers, score_keys
from site_builder.tables.validate.systems import with_systems
from site_builder.tables.validate.truth import assign_truth_criterion, find_truth, one_truth_each
from site_builder.tables.validate.votes import (
    FIRST_RUN,
    Locate,
    choose_judges,
    commonest_spellings,
    deduplicate,
    panel_remarks,
    unify_names,
    warn_of_disjoint_labels,
)


@dataclass
class Validator:
    """Builds the vote table of `sources`. `at` gives the location of an option, for errors about it."""

    sources: list[ParsedSource]
    options: TableOptions
    problems: Problems
    at: Locate | None
    remarks: list[Remark] = field(default_factory=list)
    _aliases: dict[str, tuple[tuple[str, str], ...]] = field(default_factory=dict)
    # For each criterion that has scorers, the keys of the two labels that their scores stand for.
    _classes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The aliases of each criterion whose labels name a side of a pair. None if the items are no pairs.
    _sided: dict[str, tuple[tuple[str, str], ...]] | None = None

    @property
    def start(self) -> Location | None:
        return next((source.start for source in self.sources if source.start), None)

    def _locate(self, *option: str | int) -> Location | None:
        return self.at(*option) if self.at and option else self.start

    def table(self, keep: Collection[str], awaited: Collection[str]) -> VoteTable:
        check_item_overlap(self.sources, self.problems)
        check_lengths(self.sources, self.options, self.start)
        resolved = with_systems(self.sources)
        options, sources = self.options, resolved.sources
        self.remarks += resolved.remarks
        listings = [source.items for source in sources]
        items = tuple(listings[0] if len(listings) == 1 else dict.fromkeys(chain(*listings)))
        attributes = {
            role: attribute_of(role, sources, items, self.problems) for role in (*ITEM_ROLES, *SYSTEM_ROLES)
        }
        raw = RawVotes.joined([source.votes for source in sources])
        self.remarks += describe_renames(raw["label"], options.map, self.problems, self._locate("map"))
        raw = unify_names(rename_votes(raw, options.map), [*keep, *awaited, *options.humans, *options.judges])
        if attributes["opponent"].tally():
            raw = self._with_sides(raw, items, attributes)
        truth, no_truth = find_truth(raw, options, self.problems, self._locate("truth"))
        is_vote = ~truth & ~no_truth & ~raw.has_origin("candidate", "truth")
        if np.count_nonzero(is_vote) > limits.MAX_VOTES:
            raise limits.too_many_votes(self.start)
        present, truth_names = (raw["judge"].take(rows).in_use() for rows in (is_vote, truth))
        judges = choose_judges(
            present, truth_names, options, self.problems, keep=keep, awaited=awaited, at=self._locate
        )
        texts = texts_of(sources, raw.take(no_truth), items)
        kept = truth | (is_vote & raw["judge"].test(set(judges).__contains__))
        respelled = self._respelled(raw.take(kept), truth[kept])
        spellings = commonest_spellings(respelled["label"], label_key)
        votes, truths = self._validated(respelled, truth[kept])
        criteria = tuple(votes["criterion"].in_use() or truths["criterion"].in_use() or [""])
        truths = truths.take(truths["criterion"].test(criteria.__contains__))
        scales = tuple(self._scale(name, votes, truths, spellings) for name in criteria)
        runs = ordered_runs(votes, self.problems, self.remarks)
        dates = ordered_dates(votes, self.problems, self.remarks)
        voted = votes["item"].distinct()
        remarks = [
            *chain.from_iterable(source.remarks for source in sources),
            *panel_remarks(judges, present, len(votes), voted, from_counts=any(s.counted for s in sources)),
            _truth_remark(truths, raw["judge"].take(no_truth).in_use()),
            *_scale_remarks(criteria, scales),
            *self.remarks,
        ]
        encoder = _Encoder(items, criteria, scales, runs, dates, votes, truths)
        return replace(
            encoder.table(judges, attributes, texts, remarks, sources), exchanged=resolved.exchanged
        )

    def _with_sides(self, raw: RawVotes, items: Sequence[str], attributes: Mapping[str, Column]) -> RawVotes:
        """Normalise the labels of pairwise votes to A, B or tie, relative to the order of the item's pair."""
        # A column that is named like the truth may hold reference answers, which say nothing of the labels.
        counts = ~(raw.has_origin("candidate") & raw["judge"].test(lambda name: "reference" in fold(name)))
        reader = PairReader(raw, counts, items, attributes, self.options, self.problems, self.remarks)
        self._sided = reader.aliases
        return reader.respelled()

    def _respelled(self, raw: RawVotes, truth: Mask) -> RawVotes:
        """Assign a criterion to truths that lack one, and normalise labels such as `4/5` in all rows."""
        if len(raw["criterion"].tally()) > limits.MAX_CRITERIA:
            hint = "check that the criterion column holds a few names, or rename it"
            raise limits.past_limit(self.start, "the table", f"{limits.MAX_CRITERIA} criteria", hint)
        raw = assign_truth_criterion(raw, truth)
        return FormReader(raw, self.options, self.problems, self.remarks, self._aliases).respelled()

    def _validated(self, raw: RawVotes, truth: Mask) -> tuple[RawVotes, RawVotes]:
        """The votes and the truths, without duplicates, and with each label replaced by its `label_key`."""
        scorers = find_scorers(raw, truth, self.options)
        labels = raw.with_columns(label=raw["label"].blanked(scorers.rows))
        keys, kept = LabelValidator(labels, truth, self.options, self.problems, self.remarks).validate()
        if scorers.classes:
            self._classes = scorers.classes
            self.remarks += describe_scorers(raw, scorers)
            scores, has_score = score_keys(raw, scorers.rows, self.options, self.problems, self.remarks)
            raw, kept = raw.with_columns(score=scores), kept | has_score
        raw = raw.with_columns(label=keys, failure_mode=raw["failure_mode"].blanked(~keys.test(bool)))
        raw, truth = raw.take(kept), truth[kept]
        unused = list(dict.fromkeys(chain.from_iterable(source.unused for source in self.sources)))
        first = deduplicate(raw, self.problems, unused)
        votes = raw.take(first & ~truth)
        if not self.options.labels:
            warn_of_disjoint_labels(votes, self.problems)
        return votes, one_truth_each(raw.take(first & truth), self.problems)

    def _scale(self, criterion: str, votes: RawVotes, truths: RawVotes, spellings: dict[str, str]) -> Scale:
        used = (raw["label"].take(raw["criterion"].test(criterion.__eq__)).tally() for raw in (votes, truths))
        options, sided = self.options, self._sided or {}
        keys = set(chain.from_iterable(used))
        if criterion in sided and options.level not in (None, "nominal"):
            message = (
                f"labels that name the better of two systems have no order, so they are not {options.level}"
            )
            self.problems.notice(self._locate("level"), message, "remove the level")
            options = options.model_copy(update={"level": None})
        # A few labels on a pair name its sides, even where it is not known which names which.
        unordered = criterion in sided or (self._sided is not None and len(keys) <= 3)
        scale = scale_of(keys, spellings, options, self.start, of_pairs=unordered)
        classes = tuple(each for each in scale.labels if label_key(each) in self._classes.get(criterion, ()))
        aliases = (*sided.get(criterion, ()), *self._aliases.get(criterion, ()))
        return replace(scale, aliases=aliases, classes=classes, paired=criterion in sided)


def _truth_remark(truths: RawVotes, rejected: Sequence[str]) -> Remark:
    if not len(truths):
        why = f": {listed(map(quoted, rejected))} does not share the judges' labels" if rejected else ""
        return Remark(f"There is no truth{why}.")
    items, names = counted(truths["item"].distinct(), "item"), listed(map(quoted, truths["judge"].in_use()))
    return Remark(f"The truth is known for {items}.", f"The truth is {names}, known for {items}.")


def _scale_remarks(criteria: Sequence[str], scales: Sequence[Scale]) -> list[Remark]:
    if criteria == ("",):
        return [Remark(scales[0].says)]
    alike: dict[str, list[str]] = {}
    for name, scale in zip(criteria, scales, strict=True):
        alike.setdefault(scale.says, []).append(quoted(name) if name else "votes with no criterion")
    return [
        Remark(f"For {listed(names, most=8)}, {says[0].lower()}{says[1:]}") for says, names in alike.items()
    ]


@dataclass
class _Encoder:
    """Converts validated text columns to the integer arrays of a `VoteTable`."""

    items: tuple[str, ...]
    criteria: tuple[str, ...]
    scales: tuple[Scale, ...]
    runs: tuple[str, ...]
    dates: tuple[str, ...]
    votes: RawVotes
    truths: RawVotes

    def table(
        self,
        judges: Sequence[str],
        attributes: Mapping[str, Column],
        texts: Mapping[str, Column],
        remarks: Sequence[Remark],
        sources: Sequence[ParsedSource],
    ) -> VoteTable:
        votes, truths = self.votes, self.truths
        runs, orders = self.runs, tuple(sorted(votes["order"].in_use(), key=natural_order))
        used = {*votes["failure_mode"].tally(), *truths["failure_mode"].tally()}
        modes = ("", *sorted(used, key=lambda mode: (natural_order(mode), mode)))
        kinds = {fold(name): kind for source in sources for name, kind in source.kinds.items()}
        humans = {fold(name) for source in sources for name in source.humans}
        # Encoded together, because looking up each of many item ids is the slow part.
        item = _encode(Column.joined([votes["item"], truths["item"]]), self.items)
        truth = Truth(
            name=next(iter(truths["judge"].in_use()), ""),
            item=item[len(votes) :],
            criterion=_encode(truths["criterion"], self.criteria),
            label=self._labels(truths),
            mode=_encode(truths["failure_mode"], modes),
            rationale=truths["rationale"],
            file=truths["file"],
            line=_read_only(truths.lines),
        )
        return VoteTable(
            items=self.items,
            judges=tuple(judges),
            criteria=self.criteria,
            runs=runs or (FIRST_RUN,),
            orders=orders or ("",),
            modes=modes,
            scales=self.scales,
            item=item[: len(votes)],
            judge=_encode(votes["judge"], judges),
            criterion=_encode(votes["criterion"], self.criteria),
            run=_encode(votes["run"], runs),
            order=_encode(votes["order"], orders),
            label=self._labels(votes),
            mode=_encode(votes["failure_mode"], modes),
            cost_usd=_amounts(votes["cost_usd"]),
            latency_ms=_amounts(votes["latency_ms"]),
            confidence=_amounts(votes["confidence"]),
            rationale=votes["rationale"],
            file=votes["file"],
            line=_read_only(votes.lines),
            truth=truth if len(truth) else None,
            attributes=attributes,
            texts=texts,
            remarks=tuple(remarks),
            kinds={name: kinds[fold(name)] for name in judges if fold(name) in kinds},
            humans=tuple(name for name in judges if fold(name) in humans),
            repeats_rerun_system=any(source.repeats_rerun_system for source in sources),
            score=_amounts(votes["score"]) if "score" in votes.columns else None,
            item_headers=tuple(header for source in sources for header in source.item_headers),
            counted=any(source.counted for source in sources),
            dates=self.dates,
            date=_encode(votes["date"], self.dates) if self.dates else None,
        )

    def _labels(self, raw: RawVotes) -> Codes:
        codes = np.full(len(raw), FAILED, dtype=np.int32)
        for name, rows in by_criterion(raw):
            scale = self.scales[self.criteria.index(name)]
            codes[rows] = (
                raw["label"]
                .take(rows)
                .coded_as(scale.labels if scale.values else map(label_key, scale.labels))
            )
        return _read_only(codes)


def _encode(column: Column, names: Sequence[str]) -> Codes:
    return _read_only(column.coded_as(names))


def _amounts(column: Column) -> NDArray[np.float64]:
    return _read_only(
        column.spread(np.array([float(value or "nan") for value in column.values], dtype=np.float64))
    )


def _read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    array.flags.writeable = False
    return array
