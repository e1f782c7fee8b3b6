"""One JSON object scored by a rubric, with the working kept."""

from __future__ import annotations

import decimal
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar, cast

from site_builder.expressions import Rule, Undefined
from site_builder.problems import ContentError, quoted
from site_builder.rubrics.inputs import Complaint, read_fields
from site_builder.rubrics.model import Boost, Cap, Keywords, Output, Part, Rubric, Tier, Value, searching_form
from site_builder.values import round_half_up

E = TypeVar("E")
T = TypeVar("T")

_ZERO, _ONE = Decimal(0), Decimal(1)
_ARITHMETIC = decimal.Context(prec=60)
# Thirds that add up to an exact half fall short of it in their last digit, and would round down.
_SETTLED_PLACES = 20


class Unscorable(Exception):
    """The rubric cannot score this object. The fault lies with the object, not with the rubric."""

    def __init__(self, *complaints: Complaint) -> None:
        super().__init__("; ".join(message for _, message, _ in complaints))
        self.complaints = complaints


class Found(NamedTuple):
    """The keyword that set a value."""

    word: str
    tier: str
    lexicon: str
    worth: Decimal


class Earned(NamedTuple):
    """A part's working: the value of its rule, the boosts that held, and what they came to."""

    part: Part
    start: Decimal
    boosts: tuple[Boost, ...]
    share: Decimal
    points: Decimal


@dataclass(frozen=True)
class Audit:
    """`caps` are all that applied, binding or not. `lifted` are those that an `unless` set aside."""

    rubric: Rubric
    subject: Subject
    keywords: Mapping[str, Found | None]
    parts: tuple[Earned, ...]
    total: Decimal
    uncapped_score: Decimal
    caps: tuple[Cap, ...]
    lifted: tuple[Cap, ...]
    score: Decimal
    tier: Tier | None
    output: dict[str, Any]

    def binds(self, cap: Cap) -> bool:
        return self.score == cap.at < self.uncapped_score


class Subject:
    """An object whose fields fit a rubric's inputs.

    It remembers what each rule and part gave, so that auditing it by many variants of the rubric is cheap.
    """

    def __init__(self, rubric: Rubric, given: Any) -> None:
        if not isinstance(given, dict):
            raise Unscorable(((), "the input is not an object", "give keys with values"))
        complaints: list[Complaint] = []
        self.inputs = read_fields(rubric.inputs, given, (), complaints)
        if complaints:
            raise Unscorable(*complaints)
        self.absent = tuple(
            name for name, spec in rubric.inputs.items() if given.get(spec.key or name) is None
        )
        self._known: dict[tuple[str, Any], tuple[list[Any], Any]] = {}
        self._kept: dict[tuple[int, int], tuple[Any, ...]] = {}

    def once(self, work: Callable[[E], T], entry: E, values: object) -> T:
        """`work(entry)`, done once for this very entry under these very values."""
        key = id(entry), id(values)
        if key not in self._kept:
            self._kept[key] = work(entry), entry, values  # Held, so that their ids are not used again.
        return cast(T, self._kept[key][0])

    def value(self, wanted: Callable[[Rule, Any], Any], rule: Rule, names: Mapping[str, Any]) -> Any:
        read = [names[name] for name in rule.names]
        known = self._known.get((rule.text, wanted))
        if known is not None and known[0] == read:
            return known[1]
        value = wanted(rule, names)
        self._known.setdefault((rule.text, wanted), (read, value))
        return value


def audit(rubric: Rubric, subject: Subject) -> Audit:
    """Raises `Unscorable` where the score is undefined, and `ContentError` where a rule is at fault."""
    with decimal.localcontext(_ARITHMETIC):
        return _Auditing(rubric, subject).audit()


class _Auditing:
    def __init__(self, rubric: Rubric, subject: Subject) -> None:
        self._rubric = rubric
        self._subject = subject
        self._names = dict(subject.inputs)
        self._found: dict[str, Found | None] = {}

    def audit(self) -> Audit:
        rubric, names, once = self._rubric, self._names, self._subject.once
        values, found = once(self._values, rubric.values, None)
        names.update(values)
        parts = tuple(once(self._earned, part, rubric.values) for part in rubric.parts)
        total = round_half_up(sum((earned.points for earned in parts), _ZERO), _SETTLED_PLACES)
        uncapped = round_half_up(total, rubric.decimals)
        names.update(parts={earned.part.name: earned.share for earned in parts}, uncapped_score=uncapped)
        caps, lifted = self._caps()
        score = min([uncapped, *(cap.at for cap in caps)])
        tier = next((tier for tier in reversed(rubric.tiers) if score >= tier.start), None)
        names.update(score=score, caps=[cap.name for cap in caps], tier=tier.value if tier else None)
        output = {output.name: self._output(output) for output in rubric.outputs}
        return Audit(rubric, self._subject, found, parts, total, uncapped, caps, lifted, score, tier, output)

    def _values(self, values: tuple[Value | Keywords, ...]) -> tuple[dict[str, Any], dict[str, Found | None]]:
        for value in values:
            self._names[value.name] = (
                self._maybe(value.rule) if isinstance(value, Value) else self._worth(value)
            )
        return {value.name: self._names[value.name] for value in values}, self._found

    def _maybe(self, rule: Rule, wanted: Callable[[Rule, Any], Any] = Rule.evaluate) -> Any:
        try:
            return self._subject.value(wanted, rule, self._names)
        except Undefined:
            return None

    def _surely(self, rule: Rule, wanted: Callable[[Rule, Any], Any] = Rule.holds) -> Any:
        try:
            return self._subject.value(wanted, rule, self._names)
        except Undefined as error:
            message = f"there is no score, since the rule {quoted(rule.text)} has no value: {error}"
            raise Unscorable(((), message, "complete the input, or guard the rule with known()")) from None

    def _text(self, rule: Rule) -> str | None:
        text = self._maybe(rule)
        if not isinstance(text, str | None):
            raise ContentError.at(
                rule.location, f"the rule {quoted(rule.text)} gives no text", "mend the rule"
            )
        return text

    def _worth(self, keywords: Keywords) -> Decimal | None:
        text = self._text(keywords.text)
        if text is None:
            return None
        code = self._text(keywords.by) if keywords.by else None
        found = self._found[keywords.name] = _search(keywords, text, code or "")
        return found.worth if found else _ZERO

    def _earned(self, part: Part) -> Earned:
        start = self._surely(part.rule, Rule.number) if part.rule else _ZERO
        if part.rule and not 0 <= start <= 1 and not 0 <= round_half_up(start, _SETTLED_PLACES) <= 1:
            message = f"the part {quoted(part.name)} comes to {start:.6g}, but a share is from 0 to 1"
            raise ContentError.at(part.rule.location, message, "divide by its most, or use clamp(x, 0, 1)")
        boosts = tuple(boost for boost in part.boosts if self._surely(boost.when))
        share = max(_ZERO, min(sum((boost.add for boost in boosts), start), _ONE))
        return Earned(part, start, boosts, share, share * part.weight)

    def _caps(self) -> tuple[tuple[Cap, ...], tuple[Cap, ...]]:
        caps, lifted = [], []
        for cap in self._rubric.caps:
            holds = self._maybe(cap.when, Rule.holds)
            if holds is False:
                continue
            if cap.unless and self._surely(cap.unless):
                lifted += [cap] if holds else []
            elif self._surely(cap.when):
                caps.append(cap)
        return tuple(caps), tuple(lifted)

    def _output(self, output: Output) -> Any:
        if output.rule:
            return self._maybe(output.rule)
        for step in output.steps[:-1]:
            assert step.when is not None
            holds = self._maybe(step.when, Rule.holds)
            if holds is not False:
                return step.value if holds else None
        return output.steps[-1].value


def _search(keywords: Keywords, text: str, code: str) -> Found | None:
    """The first keyword of the best tier. Where no lexicon is meant for the code, all of them count."""
    text, code, lexicons = searching_form(text), code.strip().upper(), keywords.lexicons
    if any(code in lexicon.codes for lexicon in lexicons):
        lexicons = tuple(lexicon for lexicon in lexicons if code in lexicon.codes or not lexicon.codes)
    for tier, worth in sorted(keywords.tiers.items(), key=lambda item: -item[1]):
        for lexicon in lexicons:
            for word in lexicon.words.get(tier, ()):
                if word in text:
                    return Found(word, tier, lexicon.name, worth)
    return None
