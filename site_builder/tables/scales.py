"""The scale of a criterion: as declared, or as its labels suggest."""

from collections.abc import Collection, Mapping, Sequence

from site_builder.core.phrasing import counted, listed
from site_builder.core.problems import ContentError, Location, quoted
from site_builder.tables.limits import MAX_LABELS, too_many_labels
from site_builder.tables.options import Level, TableOptions
from site_builder.tables.spelling import label_key, natural_order, number_of, tidy
from site_builder.tables.table import Scale


def scale_of(
    keys: Collection[str], spellings: Mapping[str, str], options: TableOptions, here: Location | None
) -> Scale:
    """The scale on which labels with these keys stand."""
    if options.labels:
        spellings = {label_key(label): tidy(label) for label in options.labels}
    ordered = list(spellings) if options.labels else _in_order(keys)
    values = _values(ordered)
    level, why = (options.level, "") if options.level else _assumed_level(values)
    _check(level, ordered, values, options, here)
    if values and level != "nominal":
        ordered = sorted(ordered, key=float)
        if level == "ordinal" and not options.labels and _has_steps(values):
            ordered = [str(step) for step in range(int(ordered[0]), int(ordered[-1]) + 1)]
        values = _values(ordered)
    labels = tuple(key if values or number_of(key) is not None else spellings[key] for key in ordered)
    says = _in_words(labels, level, why, values is not None, declared=bool(options.labels))
    return Scale(labels, level, values, bool(options.labels), options.level is not None, says)


def _in_order(keys: Collection[str]) -> list[str]:
    numbers = {key for key in keys if number_of(key) is not None}
    words = sorted(key for key in keys if key not in numbers)
    return sorted(sorted(numbers), key=float) + (
        sorted(words, key=natural_order) if len(words) <= MAX_LABELS else words
    )


def _values(keys: Sequence[str]) -> tuple[float, ...] | None:
    values = tuple(number for key in keys if (number := number_of(key)) is not None)
    return values if keys and len(values) == len(keys) else None


def _has_steps(values: Sequence[float]) -> bool:
    return all(value.is_integer() for value in values) and max(values) - min(values) <= MAX_LABELS


def _assumed_level(values: Sequence[float] | None) -> tuple[Level, str]:
    if not values:
        return "nominal", "the labels are not all numbers"
    if not all(value.is_integer() for value in values):
        return "interval", "some labels are fractions"
    if len(values) < 3:
        return "nominal", "there are fewer than three labels"
    if not _has_steps(values):
        return "interval", f"the labels span more than {MAX_LABELS:,} steps"
    return "ordinal", "the labels are whole numbers"


def _check(
    level: Level,
    keys: Sequence[str],
    values: Sequence[float] | None,
    options: TableOptions,
    here: Location | None,
) -> None:
    if len(keys) > MAX_LABELS and not (values and level != "nominal"):
        raise too_many_labels(here)
    if keys and not values and level != "nominal":
        word = quoted(next(key for key in keys if number_of(key) is None))
        if level != "ordinal":
            message = f"the {level} level needs numbers, and the declared label {word} is none"
            raise ContentError.at(here, message, "declare numbers, or use --level ordinal")
        if not options.labels:
            message = f"the level is ordinal, but the place of the label {word} in the order is not known"
            raise ContentError.at(here, message, "list the labels from lowest to highest with --labels")
    if values and level == "ratio" and min(values) < 0:
        raise ContentError.at(here, "the ratio level has no labels below 0", "use --level interval")


def _in_words(labels: Sequence[str], level: Level, why: str, numeric: bool, *, declared: bool) -> str:
    if not labels:
        return "No vote has a label."
    if numeric and level != "nominal":
        stepped = level == "ordinal" and len(labels) == float(labels[-1]) - float(labels[0]) + 1
        extent = (
            f"{'every step' if stepped else counted(len(labels), 'value')} from {labels[0]} to {labels[-1]}"
        )
    else:
        shown = [label if len(label) <= 30 else label[:29] + "…" for label in labels]
        extent = listed(shown, most=8) + (", in that order" if level == "ordinal" else "")
    basis = f"assumed, since {why}" if why else "as declared"
    return f"The scale is {level} ({basis}), with {'the declared labels: ' if declared else ''}{extent}."
