"""What is audited: a JSON object whose fields fit a rubric's inputs."""

from __future__ import annotations

import decimal
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from site_builder.core.expressions import Rule, Undefined
from site_builder.core.problems import ContentError, quoted
from site_builder.core.values import round_half_up
from site_builder.rubrics.inputs import InputProblem, read_fields
from site_builder.rubrics.model import (
    Boost,
    Cap,
    Keywords,
    Output,
    Part,
    Rubric,
    Tier,
    Value,
    normalize_for_search,
)

# One of `Rule.evaluate`, `Rule.holds` and `Rule.number`.
Evaluator = Callable[[Rule, Any], Any]

_LONGEST_KEY = 2_000

_ZERO, _ONE = Decimal(0), Decimal(1)
_ARITHMETIC = decimal.Context(prec=60)
# Thirds that add up to an exact half fall short of it in their last digit, and would round down.
_SETTLED_PLACES = 20


class Unscorable(Exception):
    """The rubric cannot score this object. The fault lies with the object, not with the rubric."""

    def __init__(self, *complaints: InputProblem) -> None:
        super().__init__("; ".join(message for _, message, _ in complaints))
        self.complaints = complaints


class RuleCache:
    """What rules have given. A suite's cases, rubrics and planted faults ask mostly the same things."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, Evaluator, tuple[str, ...], str], Any] = {}

    def value(self, reading: Evaluator, rule: Rule, names: Mapping[str, Any]) -> Any:
        # Unlike equality, repr tells true from 1.
        read = repr([names[name] for name in rule.names])
        if len(read) > _LONGEST_KEY:
            return reading(rule, names)
        key = rule.text, reading, tuple(rule.names), read
        if key not in self._given:
            self._given[key] = reading(rule, names)
        return self._given[key]


class Subject:
    """`absent` are the inputs that the object left out. Subjects may share a `memo`."""

    def __init__(self, rubric: Rubric, given: Any, memo: RuleCache | None = None) -> None:
        if not isinstance(given, dict):
            raise Unscorable(((), "the input is not an object", "give keys with values"))
        complaints: list[InputProblem] = []
        self.inputs = read_fields(rubric.inputs, given, (), complaints)
        if complaints:
            raise Unscorable(*complaints)
        self.absent = tuple(
            name for name, spec in rubric.inputs.items() if given.get(spec.key or name) is None
        )
        self.memo = memo or RuleCache()


class KeywordMatch(NamedTuple):
    """The keyword that set a value."""

    word: str
    tier: str
    lexicon: str
    worth: Decimal


class PartScore(NamedTuple):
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
    keywords: Mapping[str, KeywordMatch | None]
    parts: tuple[PartScore, ...]
    total: Decimal
    uncapped_score: Decimal
    caps: tuple[Cap, ...]
    lifted: tuple[Cap, ...]
    score: Decimal
    tier: Tier | None
    output: dict[str, Any]
    names: Mapping[str, Any] = field(repr=False)

    def binds(self, cap: Cap) -> bool:
        return self.score == cap.at < self.uncapped_score

    def output_by(self, variant: Rubric, entry: object) -> dict[str, Any]:
        """What `variant` gives, which differs from this rubric only in `entry` (None: a cap is gone).

        Only what the entry can reach is worked out again. This raises as `audit` does.
        """
        auditing = _AuditState(self.subject, dict(self.names))
        match entry:
            case Value() | Keywords():
                same = repr(auditing.value(entry)) == repr(self.names[entry.name])
                return self.output if same else audit(variant, self.subject).output
            case Part():
                with decimal.localcontext(_ARITHMETIC):
                    return self._output_with_part(variant, auditing.earned(entry), auditing)
            case Output():
                value = auditing.output(entry)
                same = repr(value) == repr(self.output[entry.name])
                return self.output if same else {**self.output, entry.name: value}
        applied = {cap.name for cap in self.caps}
        caps = tuple(
            cap
            for cap in variant.caps
            if (auditing.standing(cap) == "applies" if cap is entry else cap.name in applied)
        )
        if variant.tiers is self.rubric.tiers and _limits(caps) == _limits(self.caps):
            return self.output
        auditing.settle(variant, caps)
        return auditing.outputs(variant)

    def _output_with_part(self, variant: Rubric, new: PartScore, auditing: _AuditState) -> dict[str, Any]:
        old = next(earned for earned in self.parts if earned.part.name == new.part.name)
        if (new.share, new.points) == (old.share, old.points):
            return self.output
        return auditing.scored(variant, tuple(new if e is old else e for e in self.parts)).output


def _limits(caps: tuple[Cap, ...]) -> list[tuple[str, Decimal]]:
    return [(cap.name, cap.at) for cap in caps]


def audit(rubric: Rubric, subject: Subject) -> Audit:
    """Raises `Unscorable` where the score is undefined, and `ContentError` where a rule is at fault."""
    with decimal.localcontext(_ARITHMETIC):
        return _AuditState(subject, dict(subject.inputs)).audit(rubric)


class _AuditState:
    def __init__(self, subject: Subject, names: dict[str, Any]) -> None:
        self._subject = subject
        self._names = names
        self._found: dict[str, KeywordMatch | None] = {}

    def audit(self, rubric: Rubric) -> Audit:
        for value in rubric.values:
            self._names[value.name] = self.value(value)
        return self.scored(rubric, tuple(map(self.earned, rubric.parts)))

    def scored(self, rubric: Rubric, parts: tuple[PartScore, ...]) -> Audit:
        names = self._names
        total = round_half_up(sum((earned.points for earned in parts), _ZERO), _SETTLED_PLACES)
        uncapped = round_half_up(total, rubric.decimals)
        names.update(parts={earned.part.name: earned.share for earned in parts}, uncapped_score=uncapped)
        standings = [(cap, self.standing(cap)) for cap in rubric.caps]
        caps = tuple(cap for cap, standing in standings if standing == "applies")
        lifted = tuple(cap for cap, standing in standings if standing == "lifted")
        score, tier = self.settle(rubric, caps)
        output = self.outputs(rubric)
        return Audit(
            rubric,
            self._subject,
            self._found,
            parts,
            total,
            uncapped,
            caps,
            lifted,
            score,
            tier,
            output,
            names,
        )

    def settle(self, rubric: Rubric, caps: tuple[Cap, ...]) -> tuple[Decimal, Tier | None]:
        """The score under these caps and its tier, which outputs can read from here on."""
        score = min([self._names["uncapped_score"], *(cap.at for cap in caps)])
        tier = next((tier for tier in reversed(rubric.tiers) if score >= tier.start), None)
        self._names.update(score=score, caps=[cap.name for cap in caps], tier=tier.value if tier else None)
        return score, tier

    def outputs(self, rubric: Rubric) -> dict[str, Any]:
        return {output.name: self.output(output) for output in rubric.outputs}

    def value(self, value: Value | Keywords) -> Any:
        if isinstance(value, Value):
            return self._maybe(value.rule)
        text = self._text(value.text)
        if text is None:
            return None
        code = self._text(value.by) if value.by else None
        found = self._found[value.name] = _search(value, text, code or "")
        return found.worth if found else _ZERO

    def earned(self, part: Part) -> PartScore:
        start = self._surely(part.rule, Rule.number) if part.rule else _ZERO
        if part.rule and not 0 <= start <= 1 and not 0 <= round_half_up(start, _SETTLED_PLACES) <= 1:
            message = f"the part {quoted(part.name)} comes to {start:.6g}, but a share is from 0 to 1"
            raise ContentError.at(part.rule.location, message, "divide by its most, or use clamp(x, 0, 1)")
        boosts = tuple(boost for boost in part.boosts if self._surely(boost.when))
        share = max(_ZERO, min(sum((boost.add for boost in boosts), start), _ONE))
        return PartScore(part, start, boosts, share, share * part.weight)

    def standing(self, cap: Cap) -> Literal["applies", "lifted"] | None:
        """A cap that is surely lifted may have an unknown condition. Any other doubt leaves no score."""
        holds = self._maybe(cap.when, Rule.holds)
        if holds is False:
            return None
        if cap.unless and self._surely(cap.unless):
            return "lifted" if holds else None
        return "applies" if holds or self._surely(cap.when) else None

    def output(self, output: Output) -> Any:
        if output.rule:
            return self._maybe(output.rule)
        for step in output.steps[:-1]:
            assert step.when is not None
            holds = self._maybe(step.when, Rule.holds)
            if holds is not False:
                return step.value if holds else None
        return output.steps[-1].value

    def _maybe(self, rule: Rule, reading: Evaluator = Rule.evaluate) -> Any:
        try:
            return self._subject.memo.value(reading, rule, self._names)
        except Undefined:
            return None

    def _surely(self, rule: Rule, reading: Evaluator = Rule.holds) -> Any:
        try:
            return self._subject.memo.value(reading, rule, self._names)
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


def _search(keywords: Keywords, text: str, code: str) -> KeywordMatch | None:
    """The first keyword of the best tier. Where no lexicon is meant for the code, all of them count."""
    text, code, lexicons = normalize_for_search(text), code.strip().upper(), keywords.lexicons
    if any(code in lexicon.codes for lexicon in lexicons):
        lexicons = tuple(lexicon for lexicon in lexicons if code in lexicon.codes or not lexicon.codes)
    for tier, worth in sorted(keywords.tiers.items(), key=lambda item: -item[1]):
        for lexicon in lexicons:
            for word in lexicon.words.get(tier, ()):
                if word in text:
                    return KeywordMatch(word, tier, lexicon.name, worth)
    return None
