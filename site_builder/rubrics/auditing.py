"""Score one JSON object by a rubric, keeping the intermediate values for explanations."""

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

_MAX_KEY_LENGTH = 2_000

_ZERO, _ONE = Decimal(0), Decimal(1)
_ARITHMETIC = decimal.Context(prec=60)
# Sums are first rounded to this many places. Otherwise thirds that add up to exactly a half would give
# 0.4999... and round down.
_GUARD_PLACES = 20


class Unscorable(Exception):
    """The input cannot be scored because it is invalid or incomplete. The rubric itself is not at fault."""

    def __init__(self, *complaints: InputProblem) -> None:
        super().__init__("; ".join(message for _, message, _ in complaints))
        self.complaints = complaints


class RuleCache:
    """Caches rule results by the rule's text and the values that it reads.

    A suite evaluates the same rules on the same values many times, across its cases, rubrics and faults.
    """

    def __init__(self) -> None:
        self._results: dict[tuple[str, Evaluator, tuple[str, ...], str], Any] = {}

    def value(self, evaluator: Evaluator, rule: Rule, names: Mapping[str, Any]) -> Any:
        # The key uses repr because True == 1 in Python, and rules must tell them apart.
        read = repr([names[name] for name in rule.names])
        if len(read) > _MAX_KEY_LENGTH:
            return evaluator(rule, names)
        key = rule.text, evaluator, tuple(rule.names), read
        if key not in self._results:
            self._results[key] = evaluator(rule, names)
        return self._results[key]


class Subject:
    """A JSON object validated against a rubric's inputs, ready to audit. Raises `Unscorable` if invalid.

    `absent` names the inputs that the object omitted. Several subjects may share one `cache`.
    """

    def __init__(self, rubric: Rubric, data: Any, cache: RuleCache | None = None) -> None:
        if not isinstance(data, dict):
            raise Unscorable(((), "the input is not an object", "give keys with values"))
        complaints: list[InputProblem] = []
        self.inputs = read_fields(rubric.inputs, data, (), complaints)
        if complaints:
            raise Unscorable(*complaints)
        self.absent = tuple(
            name for name, spec in rubric.inputs.items() if data.get(spec.key or name) is None
        )
        self.cache = cache or RuleCache()


class KeywordMatch(NamedTuple):
    """The keyword that determined a `Keywords` value."""

    word: str
    tier: str
    lexicon: str
    worth: Decimal


class PartScore(NamedTuple):
    """How one part was scored: its rule's value (`start`), the boosts that applied, and the result."""

    part: Part
    start: Decimal
    boosts: tuple[Boost, ...]
    share: Decimal
    points: Decimal


@dataclass(frozen=True)
class Audit:
    """The result of scoring one subject.

    `total` is the unrounded sum of the parts. `caps` are all caps that applied, even if they did not lower
    the score, and `lifted` are those cancelled by their `unless`. `names` has the variables that rules can
    read.
    """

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
        """Whether this cap is what lowered the score."""
        return self.score == cap.at < self.uncapped_score

    def output_by(self, variant: Rubric, entry: object) -> dict[str, Any]:
        """Return the output that `variant` gives for the same subject, recomputing only what can differ.

        `variant` must differ from this audit's rubric only in the rule `entry`, which is None if a cap was
        removed. Raises the same errors as `audit`.
        """
        state = _AuditState(self.subject, dict(self.names))
        match entry:
            case Value() | Keywords():
                same = repr(state.value(entry)) == repr(self.names[entry.name])
                return self.output if same else audit(variant, self.subject).output
            case Part():
                with decimal.localcontext(_ARITHMETIC):
                    return self._output_with_part(variant, state.part_score(entry), state)
            case Output():
                value = state.output(entry)
                same = repr(value) == repr(self.output[entry.name])
                return self.output if same else {**self.output, entry.name: value}
        applied = {cap.name for cap in self.caps}
        caps = tuple(
            cap
            for cap in variant.caps
            if (state.cap_status(cap) == "applies" if cap is entry else cap.name in applied)
        )
        if variant.tiers is self.rubric.tiers and _limits(caps) == _limits(self.caps):
            return self.output
        state.apply_caps(variant, caps)
        return state.outputs(variant)

    def _output_with_part(self, variant: Rubric, new: PartScore, state: _AuditState) -> dict[str, Any]:
        old = next(part_score for part_score in self.parts if part_score.part.name == new.part.name)
        if (new.share, new.points) == (old.share, old.points):
            return self.output
        return state.scored(variant, tuple(new if e is old else e for e in self.parts)).output


def _limits(caps: tuple[Cap, ...]) -> list[tuple[str, Decimal]]:
    return [(cap.name, cap.at) for cap in caps]


def audit(rubric: Rubric, subject: Subject) -> Audit:
    """Score `subject` by `rubric`.

    Raises `Unscorable` if the score is undefined for this input, and `ContentError` if a rule is faulty.
    """
    with decimal.localcontext(_ARITHMETIC):
        return _AuditState(subject, dict(subject.inputs)).audit(rubric)


class _AuditState:
    """The variables of an audit in progress, with a method for each stage."""

    def __init__(self, subject: Subject, names: dict[str, Any]) -> None:
        self._subject = subject
        self._names = names
        self._found: dict[str, KeywordMatch | None] = {}

    def audit(self, rubric: Rubric) -> Audit:
        for value in rubric.values:
            self._names[value.name] = self.value(value)
        return self.scored(rubric, tuple(map(self.part_score, rubric.parts)))

    def scored(self, rubric: Rubric, parts: tuple[PartScore, ...]) -> Audit:
        names = self._names
        total = round_half_up(sum((part_score.points for part_score in parts), _ZERO), _GUARD_PLACES)
        uncapped = round_half_up(total, rubric.decimals)
        names.update(
            parts={part_score.part.name: part_score.share for part_score in parts}, uncapped_score=uncapped
        )
        statuses = [(cap, self.cap_status(cap)) for cap in rubric.caps]
        caps = tuple(cap for cap, status in statuses if status == "applies")
        lifted = tuple(cap for cap, status in statuses if status == "lifted")
        score, tier = self.apply_caps(rubric, caps)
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

    def apply_caps(self, rubric: Rubric, caps: tuple[Cap, ...]) -> tuple[Decimal, Tier | None]:
        """Compute the capped score and its tier, and store both as variables for the outputs."""
        score = min([self._names["uncapped_score"], *(cap.at for cap in caps)])
        tier = next((tier for tier in reversed(rubric.tiers) if score >= tier.start), None)
        self._names.update(score=score, caps=[cap.name for cap in caps], tier=tier.value if tier else None)
        return score, tier

    def outputs(self, rubric: Rubric) -> dict[str, Any]:
        return {output.name: self.output(output) for output in rubric.outputs}

    def value(self, value: Value | Keywords) -> Any:
        if isinstance(value, Value):
            return self._evaluate_or_none(value.rule)
        text = self._text(value.text)
        if text is None:
            return None
        code = self._text(value.by) if value.by else None
        found = self._found[value.name] = _search(value, text, code or "")
        return found.worth if found else _ZERO

    def part_score(self, part: Part) -> PartScore:
        start = self._evaluate_or_raise(part.rule, Rule.number) if part.rule else _ZERO
        if part.rule and not 0 <= start <= 1 and not 0 <= round_half_up(start, _GUARD_PLACES) <= 1:
            message = f"the part {quoted(part.name)} comes to {start:.6g}, but a share is from 0 to 1"
            raise ContentError.at(part.rule.location, message, "divide by its most, or use clamp(x, 0, 1)")
        boosts = tuple(boost for boost in part.boosts if self._evaluate_or_raise(boost.when))
        share = max(_ZERO, min(sum((boost.add for boost in boosts), start), _ONE))
        return PartScore(part, start, boosts, share, share * part.weight)

    def cap_status(self, cap: Cap) -> Literal["applies", "lifted"] | None:
        """Return whether the cap applies or is lifted, or None if its `when` is false.

        Raises `Unscorable` if `when` or `unless` is undefined, except when the cap cannot apply either way
        because `when` is false or `unless` is true.
        """
        holds = self._evaluate_or_none(cap.when, Rule.holds)
        if holds is False:
            return None
        if cap.unless and self._evaluate_or_raise(cap.unless):
            return "lifted" if holds else None
        return "applies" if holds or self._evaluate_or_raise(cap.when) else None

    def output(self, output: Output) -> Any:
        if output.rule:
            return self._evaluate_or_none(output.rule)
        for step in output.steps[:-1]:
            assert step.when is not None
            holds = self._evaluate_or_none(step.when, Rule.holds)
            if holds is not False:
                return step.value if holds else None
        return output.steps[-1].value

    def _evaluate_or_none(self, rule: Rule, evaluator: Evaluator = Rule.evaluate) -> Any:
        try:
            return self._subject.cache.value(evaluator, rule, self._names)
        except Undefined:
            return None

    def _evaluate_or_raise(self, rule: Rule, evaluator: Evaluator = Rule.holds) -> Any:
        try:
            return self._subject.cache.value(evaluator, rule, self._names)
        except Undefined as error:
            message = f"there is no score, since the rule {quoted(rule.text)} has no value: {error}"
            raise Unscorable(((), message, "complete the input, or guard the rule with known()")) from None

    def _text(self, rule: Rule) -> str | None:
        text = self._evaluate_or_none(rule)
        if not isinstance(text, str | None):
            raise ContentError.at(
                rule.location, f"the rule {quoted(rule.text)} gives no text", "mend the rule"
            )
        return text


def _search(keywords: Keywords, text: str, code: str) -> KeywordMatch | None:
    """Find a keyword that occurs in `text`, trying the most valuable tier first.

    `code` selects the lexicons to search. If no lexicon lists that code, all lexicons are searched.
    """
    text, code, lexicons = normalize_for_search(text), code.strip().upper(), keywords.lexicons
    if any(code in lexicon.codes for lexicon in lexicons):
        lexicons = tuple(lexicon for lexicon in lexicons if code in lexicon.codes or not lexicon.codes)
    for tier, worth in sorted(keywords.tiers.items(), key=lambda item: -item[1]):
        for lexicon in lexicons:
            for word in lexicon.words.get(tier, ()):
                if word in text:
                    return KeywordMatch(word, tier, lexicon.name, worth)
    return None
