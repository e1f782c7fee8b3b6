"""The blind sheet: the drawn items' text, without a vote, a rationale, a truth or a system's name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from site_builder.core.problems import ContentError, quoted, suggest
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.labelling.draw import Draw, Drawn
from site_builder.studies.ensembles.positions import mirrored_by_name
from site_builder.studies.ensembles.review import LabelOption, label_options
from site_builder.studies.privacy import has_name, numbered_ids
from site_builder.tables import Column, headers
from site_builder.tables.grid import find_header

# The heading of an item's id, where that id is the item's text.
_ID_AS_TEXT = "item text"
_OWN_COLUMNS = ("item", "label", "failuremode", "kind", "note", "criterion", "replaces", "download")
_SYSTEM_WORDS = frozenset(
    {"model", "system", "provider", "variant", "agent", "generator", "engine", "llm", "arm", "vendor", "bot"}
)
_JUDGING_WORDS = frozenset(
    headers.header_keys(
        "judge judgment judgement grader grade grading verdict vote rationale reasoning reason explanation "
        "justification critique feedback comment note score rating label winner preference eval evaluation "
        "assessment annotation",
        "s",
    )
)
_SIDES = ({"a", "b"}, {"1", "2"}, {"first", "second"}, {"left", "right"})
# Numbered columns with one of these words are steps of a conversation, and not two answers.
_STEP_WORDS = frozenset(
    {"question", "prompt", "turn", "input", "instruction", "context", "query", "step", "message", "user"}
)
_WORD = re.compile(r"[^\W\d_]+|\d+")
_MAX_NAME = 60


@dataclass(frozen=True)
class SheetRow:
    """An item to label on one criterion. `texts` has a value for each of the sheet's `fields`."""

    item: str
    criterion: str
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    """The contents of a blind labelling sheet.

    `options` are each criterion's labels, and are empty where any number is allowed. `draw` identifies the
    random draw that the sheet belongs to.
    """

    draw: str
    instructions: str
    fields: tuple[str, ...]
    rows: tuple[SheetRow, ...]
    options: Mapping[str, tuple[LabelOption, ...]]

    @property
    def has_criteria(self) -> bool:
        return any(self.options)

    @property
    def has_modes(self) -> bool:
        return any(option.failure_mode for options in self.options.values() for option in options)


class Blinder:
    """Makes blind sheets, by hiding whatever could sway the person who labels.

    The study must be loaded with `private`, to have its text and original ids. Columns named after a judge or
    one of `people` are hidden. `show` overrides the choice of columns.
    """

    def __init__(self, criteria: Sequence[Criterion], people: Collection[str], show: Sequence[str]) -> None:
        self.criteria = criteria
        self._judges = (*people, *(name for criterion in criteria for name in criterion.names))
        self._ids = list(dict.fromkeys(item for criterion in criteria for item in criterion.votes.items))
        columns = [entry for criterion in criteria for entry in criterion.evidence.texts.items()]
        named = (column.in_use() for header, column in columns if _holds_systems(header, column))
        self.systems = sorted(
            {*filter(None, (name for names in named for name in names)), *_systems(criteria)},
            key=lambda name: (-len(name), name),
        )
        # A name that is also a word, such as "base", is left in the text.
        names = [n for n in self.systems if headers.names_model(n) or (len(n) > 1 and not n.isalpha())]
        self._name_in_text = _any_of([name for name in names if any(map(str.isalpha, name))])
        self._name_in_id = _any_of(self.systems)
        known = dict.fromkeys(header for header, _ in columns)
        self._sides = _pairs(known)
        hidden = {header for header, column in columns if self._may_sway(header, column)}
        self.shown = [_column_named(name, known) for name in show] or [h for h in known if h not in hidden]
        self.hidden = [header for header in known if header not in self.shown]
        self.pairs = _pairs(self.shown)

    @property
    def ids_may_sway(self) -> bool:
        """Whether any item id could bias a labeller by containing a system's name or a label (`fail-017`)."""
        labels = [v for c in self.criteria for v in c.votes.scale.verdicts if len(v) > 1 and v.isalpha()]
        label, text = _any_of(labels), "\n".join(self._ids)
        return bool(
            self._name_in_id.search(text) or label.search(text) or any(map(headers.names_model, self._ids))
        )

    @property
    def turn_back(self) -> dict[str, str]:
        """Map each label that picks a side (`A`) to its opposite. Empty unless all criteria are pairwise."""
        mirrors = [mirrored_by_name(criterion.votes.scale.verdicts) for criterion in self.criteria]
        if not self.pairs or not all(mirrors):
            return {}
        return {label: opposite for mirror in mirrors for label, opposite in mirror.items()}

    @property
    def compares(self) -> bool:
        """Whether each item compares two answers: it has a pair of systems or of columns such as
        `answer_a`.
        """
        return any(c.systems and c.systems.paired for c in self.criteria) or bool(self.pairs)

    def sheet(self, draw: Draw, items: Sequence[Drawn], done: Collection[tuple[str, str]] = ()) -> Sheet:
        """The sheet for `items`: a row per item and criterion, except the (id, criterion) pairs in `done`."""
        pairs = self.pairs
        if not pairs and any(each.swapped for each in items):
            hint = "show both answers, or delete the draw if nobody has labelled it yet"
            raise ContentError.at(None, "the draw swaps pairs, but the columns shown hold no pair", hint)
        ids_are_text = bool(numbered_ids(self._ids, ()))
        codes = [{item: code for code, item in enumerate(c.votes.items)} for c in self.criteria]
        rows = []
        for each in items:
            for criterion, code in zip(self.criteria, codes, strict=True):
                if each.item in code and (each.item, criterion.name) not in done:
                    text = criterion.evidence.text(code[each.item])
                    cells = [text.get(pairs.get(h, h) if each.swapped else h, "") for h in self.shown]
                    cells = [self._id_as_text(each.item)] * ids_are_text + cells
                    texts = tuple(self._name_in_text.sub("[system]", cell) for cell in cells)
                    rows.append(SheetRow(each.shown_as, criterion.name, texts))
        options = {criterion.name: _options(criterion) for criterion in self.criteria}
        fields = [_ID_AS_TEXT] * ids_are_text + self._headings()
        name = f"{draw.seed}:{draw.items[0].shown_as}"
        return Sheet(name, draw.instructions, tuple(fields), tuple(rows), options)

    def _id_as_text(self, item: str) -> str:
        return " / ".join(part for part in item.split(" / ") if part not in self.systems)

    def _headings(self) -> list[str]:
        """The headers of the shown columns, without systems' names, and renamed if they clash with
        another.
        """
        found: list[str] = []
        for header in self.shown:
            heading = self._without_systems(header) or "text"
            while headers.header_key(heading) in (*_OWN_COLUMNS, *map(headers.header_key, found)):
                heading = f"other {heading}"
            found.append(heading)
        return found

    def _without_systems(self, header: str) -> str:
        bare = header if header in self._sides else self._name_in_id.sub("", header)
        bare = self._name_in_text.sub("", bare).strip(" _-.()")
        if not headers.names_model(bare):
            return bare
        return " ".join(word for word in headers.words(bare) if headers.names_text(word))

    def _may_sway(self, header: str, column: Column) -> bool:
        """Whether a column of item text may hold a judgment, or tell which system answered."""
        if has_name(header, self._judges) or _holds_systems(header, column):
            return True
        if self.systems and _mostly(column, set(self.systems).__contains__):
            return True
        if not _JUDGING_WORDS.isdisjoint(headers.words(header)):
            return True
        scales = [criterion.votes.scale for criterion in self.criteria]
        holds_labels = _mostly(column, lambda cell: any(s.find_verdict(cell) is not None for s in scales))
        if headers.names_text(self._without_systems(header)):
            return holds_labels and not headers.names_answer(header)
        tests = (headers.names_outcome, headers.names_rater, headers.names_model, headers.names_no_judge)
        # Numbers and flags are nothing to read, and are often another judge's scores.
        return holds_labels or _mostly(column, _is_figure) or any(test(header) for test in tests)


def _pairs(columns: Collection[str]) -> dict[str, str]:
    """For each column that is one side of a pair, such as `answer_a`, the other side's column."""
    sides: dict[tuple[tuple[str, ...], int], dict[str, str]] = defaultdict(dict)
    for header in columns:
        said = _WORD.findall(" ".join(headers.words(header)))
        for place, word in enumerate(said):
            sides[(*said[:place], *said[place + 1 :]), place][word] = header
    for kind in _SIDES:
        found = [
            list(both.values())
            for (rest, _), both in sides.items()
            if set(both) == kind and (kind != {"1", "2"} or _STEP_WORDS.isdisjoint(rest))
        ]
        if found:
            return {one: other for both in found for one, other in (both, both[::-1])}
    return {}


def _systems(criteria: Sequence[Criterion]) -> set[str]:
    return {name for each in criteria if each.systems for name in each.systems.names}


def _is_figure(cell: str) -> bool:
    return (
        re.fullmatch(r"[-+\d.,%e ]+|true|false|yes|no|pass(ed)?|fail(ed)?", cell, re.IGNORECASE) is not None
    )


def _mostly(column: Column, test: Callable[[str], bool]) -> bool:
    filled = column.test(bool)
    return bool(
        filled.any() and column.test(lambda cell: len(cell) < 200 and test(cell))[filled].mean() > 0.5
    )


def _holds_systems(header: str, column: Column) -> bool:
    """Whether a column names who answered: `model` or `system_a`, but not `model_answer`."""
    said = {word.rstrip("0123456789") for word in headers.words(header)} - {"", "a", "b", "id", "name"}
    if said and said <= _SYSTEM_WORDS | {"version", "left", "right"} and said & _SYSTEM_WORDS:
        return _mostly(column, lambda cell: len(cell) <= _MAX_NAME and cell.count(" ") < 4)
    return _mostly(
        column, lambda cell: len(cell) <= _MAX_NAME and " " not in cell and headers.names_model(cell)
    )


def _any_of(names: Sequence[str]) -> re.Pattern[str]:
    """A case-insensitive regex that matches any of `names` when not adjacent to a letter or digit."""
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?![^\W_])", re.IGNORECASE)


def _column_named(name: str, known: Collection[str]) -> str:
    if (header := find_header(known, [name])) is None:
        raise ContentError.at(None, f"the items have no text column {quoted(name)}", suggest(name, known))
    return header


def _options(criterion: Criterion) -> tuple[LabelOption, ...]:
    votes = criterion.votes
    if votes.scale.continuous and not votes.scale.classes:
        return ()
    if votes.truth_has_modes:
        return label_options(votes.scale)
    return tuple(LabelOption(label, label, "") for label in votes.scale.classes or votes.scale.verdicts)
