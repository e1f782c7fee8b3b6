"""From sources to one checked vote table."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables import limits
from site_builder.tables.ballots import Ballots, Reading
from site_builder.tables.coding import Coding
from site_builder.tables.column import Mask
from site_builder.tables.duplicates import first_sayings
from site_builder.tables.formats.opening import total_size
from site_builder.tables.given import Given
from site_builder.tables.items import check_joined, slices_of, texts_of
from site_builder.tables.labels import Screen
from site_builder.tables.names import commonest_spellings, with_one_spelling
from site_builder.tables.options import TableOptions
from site_builder.tables.panel import Locate, choose_judges, note_strangers, panel_remarks
from site_builder.tables.scales import scale_of
from site_builder.tables.sources import Source, SourceReader
from site_builder.tables.spelling import label_key
from site_builder.tables.table import Remark, Scale, VoteTable
from site_builder.tables.truth import find_truth, one_each, with_criteria

# How much of large tables is read first, to tell whether they pass a limit.
FIRST_CELLS = 100_000


def read_votes(
    sources: Sequence[Source],
    options: TableOptions,
    problems: Problems,
    *,
    keep: Collection[str] = (),
    awaited: Collection[str] = (),
    at: Locate | None = None,
) -> VoteTable:
    """Read the sources and join them on the item. Errors are raised; warnings go to `problems`.

    Where `options.judges` narrows the table, the truth, `options.humans` and those to `keep` stay.
    An `awaited` judge need have no vote yet. `at("judges", 0)` is where an option was written.
    """

    def read(found: Problems, enough: float = math.inf) -> VoteTable:
        reader = SourceReader(options, found, keep, to_be_judged=bool(awaited), enough=enough)
        readings = reader.read(sources)
        found.raise_errors()
        if reader.beginnings:
            from site_builder.tables.preview import check_the_rest, settle_the_scale

            check_the_rest(reader.beginnings)
            if not settle_the_scale(reader.beginnings):
                raise ContentError.at(None, "the labels cannot be told from the beginning")
        joining = _Joining(readings, options, found, at)
        table = joining.table(keep, awaited)
        if not len(table) and not awaited and not any(isinstance(source, Given) for source in sources):
            hint = "give it the columns item, judge and label, or a column of labels for each judge"
            found.error(joining.start, "the table holds no votes", hint)
        return table

    found, paths = Problems(), [source for source in sources if isinstance(source, Path)]
    try:
        if total_size(paths) > limits.LARGE_BYTES:
            with limits.only_limits():
                read(Problems(), max(FIRST_CELLS / len(paths), FIRST_CELLS / 10))
        table = read(found)
    except ContentError as error:
        found.add(*error.problems)
    except MemoryError:
        found.add(*limits.out_of_memory(Location.of(paths[0]) if paths else None).problems)
    found.raise_errors()
    problems.add(*found)
    return table


@dataclass
class _Joining:
    readings: list[Reading]
    options: TableOptions
    problems: Problems
    at: Locate | None
    remarks: list[Remark] = field(default_factory=list)

    @property
    def start(self) -> Location | None:
        return next((reading.start for reading in self.readings if reading.start), None)

    def _locate(self, *option: str | int) -> Location | None:
        return self.at(*option) if self.at and option else self.start

    def table(self, keep: Collection[str], awaited: Collection[str]) -> VoteTable:
        options, readings = self.options, self.readings
        check_joined(readings, self.problems)
        ballots = Ballots.joined([reading.ballots for reading in readings])
        ballots = with_one_spelling(ballots, [*keep, *awaited, *options.humans, *options.judges])
        truth, no_truth = find_truth(ballots, options, self.problems, self._locate("truth"))
        cast = ~truth & ~no_truth & ~ballots.come_from("claim", "truth")
        if np.count_nonzero(cast) > limits.MAX_VOTES:
            raise limits.too_many_votes(self.start)
        present, truth_names = (ballots["judge"].take(rows).in_use() for rows in (cast, truth))
        judges = choose_judges(
            present, truth_names, options, self.problems, keep=keep, awaited=awaited, at=self._locate
        )
        listings = [reading.items for reading in readings]
        items = tuple(listings[0] if len(listings) == 1 else dict.fromkeys(chain(*listings)))
        about = slices_of(readings, items, self.problems), texts_of(readings, ballots.take(no_truth), items)
        kept = truth | (cast & ballots["judge"].test(set(judges).__contains__))
        spellings = commonest_spellings(ballots["label"].take(kept), label_key)
        votes, truths = self._checked(ballots.take(kept), truth[kept])
        criteria = tuple(votes["criterion"].in_use() or truths["criterion"].in_use() or [""])
        truths = truths.take(truths["criterion"].test(criteria.__contains__))
        scales = tuple(self._scale(name, votes, truths, spellings) for name in criteria)
        voted = votes["item"].distinct()
        remarks = [
            *chain.from_iterable(reading.remarks for reading in readings),
            *panel_remarks(judges, present, len(votes), voted),
            _truth_remark(truths, ballots["judge"].take(no_truth).in_use()),
            *_scale_remarks(criteria, scales),
            *self.remarks,
        ]
        return Coding(items, criteria, scales, votes, truths).table(judges, about, remarks, readings)

    def _checked(self, ballots: Ballots, truth: Mask) -> tuple[Ballots, Ballots]:
        """The votes and the truths, each once, with their labels as keys."""
        if len(ballots["criterion"].tally()) > limits.MAX_CRITERIA:
            hint = "check that the criterion column holds a few names, or rename it"
            raise limits.past_limit(self.start, "the table", f"{limits.MAX_CRITERIA} criteria", hint)
        ballots = with_criteria(ballots, truth)
        keys, stands = Screen(ballots, truth, self.options, self.problems, self.remarks).screened()
        ballots = ballots.having(label=keys, failure_mode=ballots["failure_mode"].blanked(~keys.test(bool)))
        ballots, truth = ballots.take(stands), truth[stands]
        unused = list(dict.fromkeys(chain.from_iterable(reading.unused for reading in self.readings)))
        once = first_sayings(ballots, self.problems, unused)
        votes = ballots.take(once & ~truth)
        if not self.options.labels:
            note_strangers(votes, self.problems)
        return votes, one_each(ballots.take(once & truth), self.problems)

    def _scale(self, criterion: str, votes: Ballots, truths: Ballots, spellings: dict[str, str]) -> Scale:
        used = (
            part["label"].take(part["criterion"].test(criterion.__eq__)).tally() for part in (votes, truths)
        )
        return scale_of(set(chain.from_iterable(used)), spellings, self.options, self.start)


def _truth_remark(truths: Ballots, rejected: Sequence[str]) -> Remark:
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
