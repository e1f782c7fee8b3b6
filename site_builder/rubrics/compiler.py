"""Compile a rubric file into a `Rubric`, parsing every rule and checking every name that it uses."""

from __future__ import annotations

import graphlib
import hashlib
import keyword
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any

from site_builder.core.documents import Document, KeyPath, dump_json, validate
from site_builder.core.expressions import Rule, parse_rule
from site_builder.core.problems import Problems, quoted, suggest
from site_builder.rubrics import schema
from site_builder.rubrics.model import (
    AFTER_CAPS,
    AFTER_PARTS,
    Boost,
    Cap,
    Keywords,
    Lexicon,
    Output,
    Part,
    Rubric,
    Step,
    Tier,
    Value,
    normalize_for_search,
)
from site_builder.rubrics.references import misspellings

EXPLANATION = "explanation"

_RESERVED = (*AFTER_PARTS, *AFTER_CAPS, "true", "false", "null")
_PROSE = ("says", "reading", "description", "credit", "extends")
_CODES = "for"


def compile_rubric(rubric_id: str, document: Document, base: Rubric | None, warnings: Problems) -> Rubric:
    compiler = _Compiler(validate(schema.RubricFile, document), document)
    rubric = compiler.rubric(rubric_id, base)
    compiler.problems.add(*misspellings(rubric, compiler.rules))
    compiler.problems.raise_errors()
    for tier, entry in enumerate(compiler.file.tiers):
        if entry.start > rubric.full_marks:
            message = f"no score reaches {entry.start}, as the weights add up to {rubric.full_marks}"
            warnings.warn(document.at("tiers", tier), message, "give the weights in points, or move the tier")
    return rubric


class _Compiler:
    def __init__(self, parsed: schema.RubricFile, document: Document) -> None:
        self.file = parsed
        self.problems = Problems()
        self.rules: list[Rule] = []
        self._document = document
        self._names = frozenset([*parsed.inputs, *parsed.values, *parsed.keywords])

    def rubric(self, rubric_id: str, base: Rubric | None) -> Rubric:
        self._check_names()
        values = [self._value(name, entry) for name, entry in self.file.values.items()]
        keywords = [self._keywords(name, entry) for name, entry in self.file.keywords.items()]
        return Rubric(
            id=rubric_id,
            name=self.file.name or rubric_id,
            version=self.file.version,
            description=self.file.description,
            credit=self.file.credit,
            inputs=self.file.inputs,
            values=self._dependency_order([*values, *keywords]),
            parts=tuple(self._part(name, entry) for name, entry in self.file.parts.items()),
            decimals=self.file.decimals,
            caps=tuple(self._cap(name, entry) for name, entry in self.file.caps.items()),
            tiers=self._tiers(),
            outputs=tuple(self._output(name, entry) for name, entry in self._outputs().items()),
            fingerprint=_fingerprint(self._document.value),
            base=base,
        )

    def _error(self, path: KeyPath, message: str, hint: str) -> None:
        self.problems.error(self._document.at(*path), message, hint)

    def _check_names(self) -> None:
        seen: dict[str, str] = {}
        for section in ("inputs", "values", "keywords"):
            hint = "rename it" + (", and give the field's own name as 'key'" if section == "inputs" else "")
            for name in getattr(self.file, section):
                if not name.isidentifier() or keyword.iskeyword(name) or name in _RESERVED:
                    self._error((section, name), f"a rule cannot use {quoted(name)} as a name of yours", hint)
                elif seen.setdefault(name, section) != section:
                    self._error((section, name), f"{quoted(name)} is already one of the {seen[name]}", hint)

    def _rule(self, text: str, path: KeyPath, later_names: Collection[str] = ()) -> Rule:
        """Parse a rule. `later_names` are the variables, such as `score`, that only later stages may use."""
        location = self._document.at(*path)
        with self.problems.collect():
            rule = parse_rule(text, location, self._names.union(later_names) if later_names else self._names)
            self.rules.append(rule)
            return rule
        return parse_rule("null", location, ())  # A placeholder, so that checking can continue.

    def _optional_rule(
        self, text: str | None, path: KeyPath, later_names: Collection[str] = ()
    ) -> Rule | None:
        return None if text is None else self._rule(text, path, later_names)

    def _value(self, name: str, entry: schema.ValueSpec) -> Value:
        return Value(self._rule(entry.rule, ("values", name, "rule")), **_common_fields(name, entry))

    def _keywords(self, name: str, entry: schema.KeywordsSpec) -> Keywords:
        path = ("keywords", name)
        lexicons = tuple(self._lexicon(entry, (*path, "lexicons", key), key) for key in entry.lexicons)
        text, by = self._rule(entry.text, (*path, "in")), self._optional_rule(entry.by, (*path, "by"))
        return Keywords(text, by, entry.tiers, lexicons, **_common_fields(name, entry))

    def _lexicon(self, entry: schema.KeywordsSpec, path: KeyPath, name: str) -> Lexicon:
        lists = dict(entry.lexicons[name])
        for key, words in lists.items():
            if key not in (*entry.tiers, _CODES):
                self._error((*path, key), f"unknown key {quoted(key)}", suggest(key, [*entry.tiers, _CODES]))
            if not all(word.strip() for word in words):
                self._error((*path, key), f"{quoted(key)} holds an empty entry", "remove it")
        codes = tuple(code.strip().upper() for code in lists.pop(_CODES, ()))
        if codes and entry.by is None:
            self._error(
                (*path, _CODES), "nothing chooses among the lexicons", "add 'by', such as by: country"
            )
        return Lexicon(
            name, codes, {tier: tuple(map(normalize_for_search, words)) for tier, words in lists.items()}
        )

    def _dependency_order(self, values: Iterable[Value | Keywords]) -> tuple[Value | Keywords, ...]:
        """Sort the values so that each follows those it uses, keeping the file's order if it is valid."""
        by_name = {value.name: value for value in values}
        indexes = {name: index for index, name in enumerate(by_name)}
        reads = {
            name: sorted(
                {read for rule in value.rules for read in rule.names if read in indexes},
                key=indexes.__getitem__,
            )
            for name, value in by_name.items()
        }
        if all(indexes[read] < indexes[name] for name in reads for read in reads[name]):
            return tuple(by_name.values())
        try:
            return tuple(by_name[name] for name in graphlib.TopologicalSorter(reads).static_order())
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            message = f"a value depends on itself ({' needs '.join(cycle)})"
            self.problems.error(by_name[cycle[0]].rules[0].location, message, "break the circle")
            return ()

    def _part(self, name: str, entry: schema.PartSpec) -> Part:
        path = ("parts", name)
        boosts = tuple(
            Boost(
                boost.add,
                self._rule(boost.when, (*path, "boosts", key, "when")),
                **_common_fields(key, boost),
            )
            for key, boost in entry.boosts.items()
        )
        return Part(
            entry.weight,
            self._optional_rule(entry.rule, (*path, "rule")),
            boosts,
            **_common_fields(name, entry),
        )

    def _cap(self, name: str, entry: schema.CapSpec) -> Cap:
        when = self._rule(entry.when, ("caps", name, "when"), AFTER_PARTS)
        unless = self._optional_rule(entry.unless, ("caps", name, "unless"), AFTER_PARTS)
        return Cap(entry.at, when, unless, **_common_fields(name, entry))

    def _tiers(self) -> tuple[Tier, ...]:
        ordered = sorted(enumerate(self.file.tiers), key=lambda indexed: indexed[1].start)
        if ordered and ordered[0][1].start != 0:
            message = f"a score below {ordered[0][1].start} has no tier"
            self._error(("tiers", ordered[0][0]), message, "start the lowest from 0")
        for (_, lower), (index, upper) in pairwise(ordered):
            if lower.start == upper.start:
                self._error(("tiers", index), f"two tiers start from {upper.start}", "move one")
        return tuple(Tier(entry.value, entry.start, entry.says) for _, entry in ordered)

    @property
    def _final_names(self) -> list[str]:
        return [name for name in AFTER_CAPS if name != "tier" or self.file.tiers]

    def _outputs(self) -> dict[str, schema.OutputSpec]:
        return self.file.outputs or {name: schema.OutputSpec(rule=name) for name in self._final_names}

    def _output(self, name: str, entry: schema.OutputSpec) -> Output:
        path, later = ("outputs", name), (*AFTER_PARTS, *self._final_names)
        if name == EXPLANATION:
            self._error(path, f"'{EXPLANATION}' is where --explain puts its working", "rename the output")
        steps = tuple(
            Step(step.value, self._optional_rule(step.when, (*path, "first", index, "when"), later))
            for index, step in enumerate(entry.first)
        )
        return Output(
            self._optional_rule(entry.rule, (*path, "rule"), later), steps, **_common_fields(name, entry)
        )


def _common_fields(name: str, entry: schema.DocumentedSpec) -> dict[str, str]:
    return {"name": name, "says": entry.says, "reading": entry.reading}


def _fingerprint(value: Any) -> str:
    """Hash the rubric file without its descriptive text, so that rewording it leaves records valid."""
    return hashlib.sha256(dump_json(_without_prose(value, top=True), sort_keys=True).encode()).hexdigest()


def _without_prose(value: Any, *, top: bool = False) -> Any:
    if isinstance(value, list):
        return [_without_prose(entry) for entry in value]
    if not isinstance(value, dict):
        return value
    prose = _PROSE if top else [key for key in _PROSE[:2] if isinstance(value.get(key), str)]
    return {key: _without_prose(entry) for key, entry in value.items() if key not in prose}
