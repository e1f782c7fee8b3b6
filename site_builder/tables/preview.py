"""Refusing large tables that pass a limit, before time and memory are spent on reading them.

Their beginnings tell which columns hold the votes, and a census of those columns tells the rest.
What a census misses is refused after reading.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from site_builder.tables import limits
from site_builder.tables.ballots import Reading
from site_builder.tables.formats.census import Census
from site_builder.tables.formats.heading import is_unnamed
from site_builder.tables.headers import (
    is_index,
    names_no_judge,
    names_text,
    names_totals,
    names_truth,
    part_named,
)
from site_builder.tables.parts import Parts
from site_builder.tables.spelling import PLACEHOLDERS, SPREADSHEET_ERRORS, fold, label_key

_BLOCKS_A_CHECK = 16


def check_the_rest(beginnings: Iterable[tuple[Parts, Reading]]) -> None:
    """Raise if the tables that begin like this have too many votes, judges or labels between them."""
    earlier, judges, words = 0, set[str](), set[str]()
    for parts, reading in beginnings:
        count = _Count(parts, reading)
        for _ in count.in_steps():
            judges |= count.judges()
            words |= count.words()
            if earlier + count.votes() > limits.MAX_VOTES:
                raise limits.too_many_votes(parts.grid.start)
            if len(judges) > limits.MAX_JUDGES and not parts.options.judges:
                raise limits.too_many_judges(parts.grid.start)
            if len(words) > limits.MAX_LABELS:
                raise limits.too_many_labels(parts.grid.start)
        earlier += count.votes()


def settle_the_scale(beginnings: Sequence[tuple[Parts, Reading]]) -> bool:
    """Whether what these take for labels will be labels in the whole tables.

    Before the first vote, reference answers pass for the truth, and a column of names for the one judge.
    """
    for parts, reading in beginnings:
        blank = (header for header, column in parts.grid.columns.items() if column.is_blank())
        if len(reading.roles.labels) == 1 and not reading.roles.judge and not all(map(is_unnamed, blank)):
            return False
    return not all(
        names_truth(name) for _, reading in beginnings for name in reading.ballots["judge"].tally()
    )


class _Count:
    """What one table is sure to hold, as far as its census has come."""

    def __init__(self, parts: Parts, beginning: Reading) -> None:
        self._parts, self._options, self._roles = parts, parts.options, beginning.roles
        judge, labels, columns = self._roles.judge, self._roles.labels, parts.grid.columns
        known = set(map(label_key, beginning.ballots["label"].tally()))
        self._is_label = cache(lambda value: label_key(value) in known)
        self._begun = self._keys(header for header in columns if not columns[header].is_blank())
        # In a row a vote, a blank label is a vote too, so it is the judges' column that counts.
        only = [judge, *labels] if judge and len(labels) == 1 else []
        counted = set(only[:1] or labels)
        self._counted = self._own_keys(counted)
        self._census = Census(cache(self._is_sampled), list(map(self._key, only)))
        self._is_all_truth = all(map(self._is_truth, beginning.ballots["judge"].tally()))

    def _key(self, header: str) -> str:
        """A census of JSON knows the column `scores.a` by its last key."""
        return header if self._parts.grid.headers else header.rpartition(".")[2] or header

    def _keys(self, headers: Iterable[str]) -> set[str]:
        """A point may also be part of a key, as in `gpt-4.1`."""
        return {key for header in headers for key in (header, self._key(header))}

    def _own_keys(self, headers: set[str]) -> set[str]:
        """Without those that another column has too, as `item.id` has that of `judge.id`."""
        return self._keys(headers) - self._keys(self._parts.grid.columns.keys() - headers)

    def in_steps(self) -> Iterator[None]:
        if self._counted and not self._is_all_truth and (count := self._parts.grid.count_whole):
            blocks = count(self._census)
            while list(islice(blocks, _BLOCKS_A_CHECK)):
                yield

    def _is_sampled(self, key: str) -> bool:
        if self._roles.judge:
            headers = self._roles.judge, *self._roles.labels
            return any(key == self._key(header) and key in self._own_keys({header}) for header in headers)
        is_other = is_index(key) or names_no_judge(key) or names_text(key) or part_named(key)
        return not (key in self._begun or is_other or self._is_truth(key))

    def _is_truth(self, name: str) -> bool:
        return names_truth(name) or fold(name) == fold(self._options.truth or "")

    def _columns(self) -> set[str]:
        """Those that hold votes. In a wide table, a column that began blank does if it has only labels."""
        sampled = {} if self._roles.judge else self._census.values
        return (self._counted & self._census.filled.keys()) | {
            key for key, values in sampled.items() if values and all(map(self._is_label, values))
        }

    def _values(self, header: str) -> set[str]:
        return self._census.values[self._key(header)] - {header}

    def votes(self) -> int:
        if self._options.missing and not self._roles.judge:
            # A census counts the cells that say NA too.
            return 0
        return sum(self._census.filled[key] for key in self._columns())

    def judges(self) -> set[str]:
        names = self._values(self._roles.judge) if self._roles.judge else self._columns()
        return {fold(name) for name in names if not (self._is_truth(name) or names_totals(name))}

    def _is_plain_nominal(self) -> bool:
        """Whether a word in the label column can only be a label of the one scale."""
        options, parts = self._options, self._parts
        return (
            self._roles.judge is not None
            and len(self._roles.labels) == 1
            and parts.is_certain("label", self._roles.labels[0])
            and not (options.labels or options.judges or options.level or parts.candidates("criterion"))
            and not any(names_truth(name) for name in self._values(self._roles.judge))
        )

    def words(self) -> set[str]:
        """The labels, if a word among them makes their scale nominal."""
        if not self._is_plain_nominal():
            return set()
        keys = set(map(label_key, self._values(self._roles.labels[0])))
        keys -= {*PLACEHOLDERS, *SPREADSHEET_ERRORS, *map(label_key, self._options.missing)}
        return keys if any(key[:1].isalpha() for key in keys) else set()
