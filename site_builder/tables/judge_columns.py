"""Which columns of a wide table are judges: those that share their labels."""

from collections.abc import Sequence

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted
from site_builder.tables.column import Column
from site_builder.tables.formats.heading import is_unnamed
from site_builder.tables.headers import (
    LOOSE_NAMES,
    NAMES,
    header_key,
    names_answer,
    names_no_judge,
    names_text,
)
from site_builder.tables.limits import MAX_JUDGES, past_limit
from site_builder.tables.parts import Parts
from site_builder.tables.profiles import Profile, sharing_groups


def could_judge(parts: Parts, taken: Sequence[str]) -> list[str]:
    """The columns that are not empty, have no other part, and are not named like a measurement or a note."""
    others = {*taken, *parts.truths}
    free = [header for header in parts.grid.columns if header not in others and not is_unnamed(header)]
    # Columns are compared in pairs, so far too many are refused first.
    if len(free) > 4 * MAX_JUDGES and not parts.options.judges:
        hint = "choose some with --judges; items belong in rows"
        raise past_limit(
            parts.grid.start, f"with {len(free):,} columns, the table", f"{MAX_JUDGES} judges", hint
        )
    named = [header for header in free if header in parts.named_judges or not names_no_judge(header)]
    return [header for header in named if parts.profile(header)]


def panels(parts: Parts, free: Sequence[str]) -> list[list[str]]:
    """Each group of columns that share labels, with one another or with a truth, the likeliest first."""
    groups = sharing_groups({header: parts.profile(header) for header in [*free, *parts.truths]})
    found = [[header for header in group if header in free] for group in groups if len(group) > 1]
    found = [_without_bystanders(parts, group) for group in found]
    return sorted(
        (group for group in found if _weight(parts, group)), key=lambda group: -_weight(parts, group)
    )


def judge_columns(parts: Parts, free: Sequence[str], elsewhere: Profile) -> list[str]:
    """The judges among the `free` columns. `elsewhere` holds the labels of the tables read before."""
    if named := [header for header in parts.headers_among(parts.options.judges) if header in free]:
        return _with_alike(parts, free, named)
    declared = Profile.of(Column.of(parts.options.labels))
    on_scale = [header for header in free if _is_on(parts.profile(header), declared)]
    if parts.to_be_judged:
        return [
            header
            for header in free
            if header in parts.named_judges or (header in on_scale and not names_answer(header))
        ]
    if on_scale:
        return _with_alike(parts, free, on_scale)
    if found := panels(parts, free):
        _check_rivals(parts, found)
        return _with_alike(parts, free, found[0])
    plain = [
        header for header in free if not (_is_about_item(parts, header) or parts.profile(header).is_counter)
    ]
    if elsewhere:
        plain = [
            header
            for header in plain
            if _names_label(header) or parts.profile(header).shares_labels(elsewhere)
        ]
    elif not plain and (wordy := _sharing_phrases(parts, free)):
        return wordy
    return _unshared(parts, plain or [header for header in free if header in parts.named_judges])


def _weight(parts: Parts, group: Sequence[str]) -> int:
    """How many of a group's columns look like judges."""
    return sum(not _is_about_item(parts, header) for header in group)


def _is_about_item(parts: Parts, header: str) -> bool:
    """Whether a column is named like the item's text or slice, or reads like text."""
    if header in parts.named_judges:
        return False
    profile = parts.profile(header)
    if header_key(header) in LOOSE_NAMES["slice"]:
        return True
    if profile.is_prose:
        return names_text(header) or any(" " in key for key in profile.counts)
    return names_text(header) and not (header_key(header).startswith("model") and len(profile.counts) > 1)


def _is_on(profile: Profile, declared: Profile) -> bool:
    return profile.share_among(declared) >= 0.5 or bool(
        profile.placeholders & declared.placeholders and not profile.counts
    )


def _with_alike(parts: Parts, free: Sequence[str], judges: Sequence[str]) -> list[str]:
    """The judges, and the columns that share their labels. Numeric answers must keep to their range."""
    core = [header for header in judges if not _is_about_item(parts, header)] or judges
    pool = Profile.pooled(map(parts.profile, core))

    def is_alike(header: str) -> bool:
        profile = parts.profile(header)
        if profile.numbers and _is_about_item(parts, header):
            return profile.within(pool) >= 0.9
        return header in judges or profile.shares_labels(pool)

    found = [header for header in free if header in core or header in parts.named_judges or is_alike(header)]
    return _without_bystanders(parts, found)


def _without_bystanders(parts: Parts, group: list[str]) -> list[str]:
    """Beside two judges, the answer that they judged is no third, and nor is a 0/1 flag beside 1 to 5."""
    doubted = {
        header
        for header in group
        if names_answer(header) or parts.profile(header).counts.keys() == {"0", "1"}
    } - set(parts.named_judges)
    sure = [header for header in group if header not in doubted]
    if _weight(parts, [header for header in group if not names_answer(header)]) >= 2:
        group = [header for header in group if header in sure or not names_answer(header)]
    if not doubted or _weight(parts, sure) < 2:
        return group
    numbers = Profile.pooled(map(parts.profile, sure)).numbers
    from_one = (
        bool(numbers) and numbers[0][0] >= 1 and numbers[-1][0] >= 4 and "0" not in parts.options.labels
    )
    return sure if from_one else group


def _sharing_phrases(parts: Parts, free: Sequence[str]) -> list[str]:
    """In a few rows, labels of several words repeat as seldom as prose does."""
    unnamed = [header for header in free if not names_text(header) and parts.profile(header).is_prose]
    groups = sharing_groups({header: parts.profile(header) for header in [*unnamed, *parts.truths]})
    return next(([header for header in group if header in free] for group in groups if len(group) > 1), [])


def _check_rivals(parts: Parts, found: list[list[str]]) -> None:
    if len(found) < 2:
        return
    first, second = (listed(map(quoted, group), most=4) for group in found[:2])
    hint = "name the judges' columns with --judges"
    if _weight(parts, found[0]) == _weight(parts, found[1]):
        message = f"{first} have one set of labels and {second} another, so either could be the judges"
        raise ContentError.at(parts.grid.start, message, hint)
    if _weight(parts, found[1]) > 1:
        parts.problems.warn(
            parts.grid.start, f"{second} share labels of their own, and are not read as judges", hint
        )


def _names_label(header: str) -> bool:
    return header_key(header) in NAMES["label"]


def _unshared(parts: Parts, plain: list[str]) -> list[str]:
    """The judges where no two columns share a label: one alone, or a few who never agree."""
    plain = [header for header in plain if not parts.profile(header).is_prose or _names_label(header)]
    if len(labelled := [header for header in plain if _names_label(header)]) == 1:
        return labelled
    if len(plain) > 1 and len(Profile.pooled(map(parts.profile, plain)).counts) > len(plain):
        message = f"{listed(map(quoted, plain), most=6)} share no labels, so which are judges is unclear"
        hint = (
            "name them with --judges, or for a table with a row a vote use --judge-column and --label-column"
        )
        raise ContentError.at(parts.grid.start, message, hint)
    return plain
