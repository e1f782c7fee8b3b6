"""Recognises alternative ways of writing a label, so that they can be normalised.

These forms are numbers with text around them (`4/5`), `Y` for `yes`, the English agreement scale, and sets.
Each `Respelling` is decided from all of one criterion's labels, since one cell alone is ambiguous: `1/2` is a
rating if `2/2` also occurs, but half credit if the other labels are 0 and 1.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from site_builder.tables.column import Column
from site_builder.tables.spelling import label_key, natural_order, number_of, tidy

# From a label's key to the text that it is read as.
Respelling = dict[str, str]

_NUMBER = r"[-+]?[0-9]{1,6}(?:[.,][0-9]{1,6})?"
_WORDS = r"[^\W\d_].*"
_NUMBER_FORM = re.compile(
    rf"(?:(?P<prefix>[^\W\d_][^\d:=]{{0,30}}?) ?[:=] ?)?(?P<number>{_NUMBER})"
    rf"(?: ?(?:/|out of|of) ?(?P<top>{_NUMBER}))?(?P<unit>[ -]?(?:stars?|points?))?"
    rf"(?: ?[-—:=.)(] ?(?P<words>{_WORDS}))?"
)
_WORDS_FIRST = re.compile(rf"(?P<words>{_WORDS}?) ?\((?P<number>{_NUMBER})\)")
# Markdown's bold, and the brackets of `Rating: [[4]]`.
_EMPHASIS = re.compile(r"\*\*|\[\[|\]\]|\.$")
_SCORE_WORDS = frozenset({"score", "rating", "grade"})
_LONGEST_FORM = 300

_SHORT_ANSWERS = {"y": "yes", "n": "no"}

_AGREEMENT = (
    ("Strongly disagree", "disagree strongly"),
    ("Disagree",),
    ("Somewhat disagree", "slightly disagree", "disagree somewhat", "disagree slightly"),
    ("Neutral", "neither agree nor disagree", "neither disagree nor agree", "neither agree or disagree",
     "neither", "undecided"),
    ("Somewhat agree", "slightly agree", "agree somewhat", "agree slightly"),
    ("Agree",),
    ("Strongly agree", "agree strongly"),
)  # fmt: skip
_STEPS = {words.casefold(): step for step, synonyms in enumerate(_AGREEMENT) for words in synonyms}

_SEPARATORS = (";", "|", ",")
# A list of strings as Python or NumPy prints it, which is how pandas saves one in a CSV file.
_QUOTED = re.compile(r"""'([^'\\]*)'|"([^"\\]*)\"""")
_PRINTED_LIST = re.compile(rf"[\[{{(]\s*(?:(?:{_QUOTED.pattern})[,\s]*)+[\]}})]")


@dataclass(frozen=True)
class NumberForm:
    """The parts of a label such as `Score: 4/5 - Good`. `number` (4) and `top` (5) are `label_key` values."""

    number: str
    prefix: str = ""
    top: str = ""
    words: str = ""


def number_form(key: str) -> NumberForm | None:
    """The parts of a label that is one number with text around it. None for a bare number or other text."""
    if len(key) > _LONGEST_FORM or number_of(key) is not None:
        return None
    text = _EMPHASIS.sub("", key).strip()
    if not (found := _NUMBER_FORM.fullmatch(text) or _WORDS_FIRST.fullmatch(text)):
        return None
    parts = defaultdict(str, found.groupdict(""))
    if not any(parts[name] for name in ("prefix", "top", "unit", "words")):
        return None
    number, top = (label_key(parts[name].replace(",", ".")) for name in ("number", "top"))
    if top and not 0 <= float(number) <= float(top):
        return None
    prefix = "score" if parts["prefix"] in _SCORE_WORDS else parts["prefix"]
    return NumberForm(number, prefix, top, parts["words"].rstrip(") "))


def as_numbers(forms: Mapping[str, NumberForm], bare: Collection[str], *, mixed: bool) -> Respelling:
    """Map labels such as `4/5` to numbers, or return {} if their scale may differ from the `bare` numbers'.

    `mixed` means that some judge wrote both labels like `4/5` and bare numbers.
    """
    tops, prefixes = ({getattr(form, part) for form in forms.values()} - {""} for part in ("top", "prefix"))
    if len(tops) > 1 or len(prefixes) > 1:
        return {}
    # A survey may name only some steps, as in `1 - Poor`, 2, 3, 4, `5 - Excellent`.
    if mixed and not all(form.words and form.number not in bare for form in forms.values()):
        return {}
    if tops and bare and not max(float(*tops) / 2, 1) < max(map(float, bare)) <= float(*tops):
        return {}
    return {key: form.number for key, form in forms.items()}


def as_yes_and_no(keys: Collection[str]) -> Respelling:
    """`Y` and `N` spelled out, if `yes` or `no` is among the labels."""
    spelled_out = any(word in keys for word in _SHORT_ANSWERS.values())
    return {key: word for key, word in _SHORT_ANSWERS.items() if spelled_out and key in keys}


def as_agreement(written: Mapping[str, str]) -> Respelling:
    """Respell an agreement scale (disagree to agree) so that each step has its commonest wording.

    `written` maps each label key to its text, the commonest first.
    """
    if any(_step(key) is None for key in written):
        return {}
    first: dict[int | None, str] = {}
    return {key: first.setdefault(_step(key), text) for key, text in written.items()}


def agreement_scale(keys: Collection[str]) -> dict[str, str] | None:
    """The full five- or seven-step agreement scale for these labels, as {label key: text}, lowest first.

    None unless every label is an agreement word. Unused steps are included, since they affect distances.
    """
    used = {step: key for key in keys if (step := _step(key)) is not None}
    if not used or len(used) < len(keys):
        return None
    # Five steps have either "agree" or "somewhat agree", and seven have both.
    somewhat, plain = used.keys() & {2, 4}, used.keys() & {1, 5}
    steps = {0, 3, 6} | ({2, 4} if somewhat else set()) | ({1, 5} if plain or not somewhat else set())
    return {used.get(step, label_key(_AGREEMENT[step][0])): _AGREEMENT[step][0] for step in sorted(steps)}


def are_in_order(keys: Sequence[str]) -> bool:
    """Whether the keys are agreement words or numbered labels, in ascending or descending order."""
    steps: list[float] = [step for key in keys if (step := _step(key)) is not None]
    if len(steps) < len(keys):
        numbers = (form.number if (form := number_form(key)) else key for key in keys)
        steps = [value for number in numbers if (value := number_of(number)) is not None]
    rises = {(after > before) - (after < before) for before, after in pairwise(steps)}
    return len(steps) == len(keys) and rises in ({1}, {-1})


def _step(key: str) -> int | None:
    return _STEPS.get(key.replace("_", " ").replace("-", " "))


def as_sets(written: Mapping[str, str]) -> Respelling:
    """Respell multi-label answers so that equal sets, such as `a; b` and `b; a`, have one spelling.

    `written` maps each label key to its text, the commonest first. A separator marks a set only if, in some
    answer, it joins labels that also occur alone.
    """
    lists = {key: members for key, text in written.items() if (members := _list_members(text))}
    alone = {*written, *(label_key(members[0]) for members in lists.values() if len(members) == 1)}
    texts = {key: text for key, text in written.items() if key not in lists}
    joined: dict[str, list[str]] = {}
    for separator in _SEPARATORS:
        split = {key: _parts(text, separator) for key, text in texts.items() if separator in key}
        if any(parts and alone.issuperset(map(label_key, parts)) for parts in split.values()):
            joined = {key: parts for key, parts in split.items() if parts} | joined
    sets = joined | lists
    if _are_sequences(sets.values(), len(written)):
        return {}
    spelled = {frozenset([key]): text for key, text in texts.items() if key not in sets}
    for key, members in sets.items():
        text = "; ".join(sorted(set(members), key=natural_order)) if key in lists else written[key]
        spelled.setdefault(_as_set(members), text)
    return {key: spelled[_as_set(members)] for key, members in sets.items()}


def set_of(text: str) -> frozenset[str]:
    """The keys of the labels in a text that is known to be a set, whatever its form."""
    return _as_set(_list_members(text) or _parts(re.sub("[|,]", ";", text), ";"))


def _as_set(members: Iterable[str]) -> frozenset[str]:
    return frozenset(map(label_key, members))


def _are_sequences(lists: Collection[Sequence[str]], labels: int) -> bool:
    """Whether labels that are lists should be read as ordered sequences rather than as sets.

    True if all are rankings of the same members, or if over a quarter repeat a member, as [0, 1, 1] does.
    """
    sets = [_as_set(members) for members in lists]
    repeating = sum(len(found) < len(members) for found, members in zip(sets, lists, strict=True))
    return (len(lists) == labels > 1 and len(set(sets)) == 1 and len(sets[0]) > 1) or 4 * repeating > labels


def _parts(text: str, separator: str) -> list[str]:
    return [part for part in map(str.strip, text.split(separator)) if part]


def _list_members(text: str) -> list[str]:
    """The members of a flat list in JSON's or Python's spelling; none for other text."""
    if not text.startswith(("[", "{", "(")):
        return []
    with suppress(ValueError, RecursionError):
        members = json.loads(text, parse_int=str, parse_float=str)
        flat = isinstance(members, list) and all(isinstance(member, str) for member in members)
        return list(filter(None, map(tidy, members))) if flat else []
    printed = _QUOTED.findall(text) if _PRINTED_LIST.fullmatch(text) else []
    return list(filter(None, (tidy(single or double) for single, double in printed)))


def comparable(column: Column, *, described: bool = False) -> Column:
    """Normalise a column's labels (`4/5` to 4), for guessing whether it is on the same scale as another.

    `4 - Good` becomes a number only if `described`, since a column of `1 - Easy` may not hold votes.
    """
    if len(column.values) > 2_000:
        return column
    tally = column.tally()
    keys = {text: label_key(text) for text in tally}
    forms = {key: form for key in keys.values() if (form := number_form(key))}
    forms = {key: form for key, form in forms.items() if described or form.top or form.prefix == "score"}
    if 2 * sum(count for text, count in tally.items() if keys[text] in forms) > sum(tally.values()):
        plain = as_numbers(forms, (), mixed=False)
    else:
        plain = _SHORT_ANSWERS | as_sets({key: text for text, key in keys.items()})
    return column.map(lambda text: plain.get(keys.get(text, ""), text))


def label_codes(labels: Sequence[str], aliases: Iterable[tuple[str, str]]) -> dict[object, int]:
    """Build the lookup for `find_label`, from each accepted spelling of a label to its index in `labels`.

    `aliases` are (alternative spelling, label) pairs, both already normalised by `label_key`.
    """
    codes: dict[object, int] = {label_key(label): code for code, label in enumerate(labels)}
    sets: dict[object, int] = {
        set_of(label): code for code, label in enumerate(labels) if any(s in label for s in _SEPARATORS)
    }
    return {**sets, **{alias: codes[key] for alias, key in aliases if key in codes}, **codes}


def find_label(text: str, codes: Mapping[object, int]) -> int | None:
    """Look up the code of a label a user typed. Accepts its aliases, and a set's members in any order."""
    return codes.get(label_key(text), codes.get(set_of(text)))
