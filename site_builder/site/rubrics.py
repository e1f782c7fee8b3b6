"""A rubric's page: its parts, caps, tiers and outputs, as tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from site_builder.core.documents import dump_json
from site_builder.core.phrasing import counted, listed, number
from site_builder.rubrics import Input, Keywords, NamedRule, Output, Rubric, Value, changed_rules
from site_builder.site import cells
from site_builder.site.addresses import rubric_page, slug
from site_builder.site.page import STUDIES, Link, Page
from site_builder.site.table import Cell, Column, Table

_Rows = list[list[Cell | str]]


@dataclass(frozen=True)
class KeywordList:
    entry: Keywords
    worths: str
    lexicons: Table


def pages(rubric: Rubric) -> Iterator[Page]:
    boosts = [boost for part in rubric.parts for boost in part.boosts]
    entries: list[NamedRule] = [*rubric.parts, *boosts, *rubric.caps, *rubric.outputs, *rubric.values]
    context = {
        "rubric": rubric,
        "base": Link(rubric.base.title, rubric_page(rubric.base.id)) if rubric.base else None,
        "changes": changed_rules(rubric),
        "parts": _parts(rubric),
        "boosts": _boosts(rubric),
        "caps": _caps(rubric),
        "tiers": _tiers(rubric),
        "outputs": _outputs(rubric),
        "readings": [entry for entry in entries if entry.reading],
        "keywords": [_keywords(value) for value in rubric.values if isinstance(value, Keywords)],
        "named": _values(rubric),
        "inputs": Table(
            "fields", "Fields that the rubric reads", _INPUT_COLUMNS, list(_inputs(rubric.inputs))
        ),
    }
    yield Page(
        rubric_page(rubric.id),
        "rubrics/rubric.html",
        rubric.title,
        context,
        _lead(rubric),
        "Rubric",
        (STUDIES,),
    )


def _lead(rubric: Rubric) -> str:
    heaviest = max(part.weight for part in rubric.parts)
    top = [part.name.replace("_", " ") for part in rubric.parts if part.weight == heaviest]
    lead = f"A score out of {number(rubric.full_marks)} comes from {counted(len(rubric.parts), 'part')}"
    if len(top) < len(rubric.parts):
        lead += f", of which {listed(top, most=3)} {'weighs' if len(top) == 1 else 'weigh'} most"
    caps = f" {counted(len(rubric.caps), 'cap')} can hold it down." if rubric.caps else ""
    tiers = f" It falls into one of {len(rubric.tiers)} tiers." if len(rubric.tiers) > 1 else ""
    return f"{lead}.{caps}{tiers}"


def _name(entry: NamedRule) -> Cell:
    return Cell(entry.name, note=entry.says, marks=("our reading",) if entry.reading else ())


def _code(text: str) -> Cell:
    return Cell(text, code=True)


def _parts(rubric: Rubric) -> Table:
    rows: _Rows = []
    for part in rubric.parts:
        boosts = counted(len(part.boosts), "boost") if part.boosts else ""
        share = (
            Cell(part.rule.text, code=True, note=boosts and f"and {boosts}") if part.rule else Cell(boosts)
        )
        rows.append([_name(part), cells.number(part.weight), share])
    columns = [
        Column("Part", wide=True),
        Column("Weight", numeric=True),
        Column("Share, from 0 to 1", wide=True),
    ]
    places = counted(rubric.decimals, "decimal") if rubric.decimals else "a whole number"
    note = f"A part earns its share of its weight. The sum is rounded half up to {places}."
    return Table("weights", "The weighted parts", columns, rows, note)


def _boosts(rubric: Rubric) -> Table:
    rows: _Rows = [
        [
            _name(boost),
            part.name,
            cells.figure(boost.add),
            cells.number(boost.add * part.weight),
            _code(boost.when.text),
        ]
        for part in rubric.parts
        for boost in part.boosts
    ]
    figures = [Column("Adds", numeric=True), Column("In points", numeric=True)]
    columns = [Column("Boost", wide=True), Column("Part"), *figures, Column("When", wide=True)]
    return Table("boosts", "Boosts", columns, rows, "With all its boosts, a part's share stays from 0 to 1.")


def _caps(rubric: Rubric) -> Table:
    rows: _Rows = [
        [
            _name(cap),
            cells.number(cap.at),
            _code(cap.when.text),
            _code(cap.unless.text) if cap.unless else "nothing",
        ]
        for cap in rubric.caps
    ]
    columns = [
        Column("Cap", wide=True),
        Column("At most", True),
        Column("When", wide=True),
        Column("Lifted by"),
    ]
    note = "Every cap that applies is listed, whether or not it lowers the score. The lowest one counts."
    return Table("ceilings", "Caps on the rounded score", columns, rows, note)


def _tiers(rubric: Rubric) -> Table:
    rows: _Rows = [[str(tier.value), cells.number(tier.start), tier.says] for tier in rubric.tiers]
    columns = [Column("Tier"), Column("From a score of", numeric=True), Column("Meaning", wide=True)]
    return Table("scale", "Tiers of the capped score", columns, rows, sortable=False)


def _outputs(rubric: Rubric) -> Table:
    rows: _Rows = [[_name(output), _code(_formula(output))] for output in rubric.outputs]
    columns = [Column("Output", wide=True), Column("Value", wide=True)]
    return Table("printed", "What an audit gives", columns, rows, sortable=False)


def _formula(output: Output) -> str:
    if output.rule:
        return output.rule.text
    steps = [dump_json(step.value) + (f" if {step.when.text}" if step.when else "") for step in output.steps]
    return ",\nelse ".join(steps)


def _values(rubric: Rubric) -> Table:
    rows: _Rows = [
        [_name(value), _code(value.rule.text)] for value in rubric.values if isinstance(value, Value)
    ]
    columns = [Column("Name", wide=True), Column("Rule", wide=True)]
    return Table("named", "Values that other rules use", columns, rows, sortable=False)


def _keywords(keywords: Keywords) -> KeywordList:
    rows: _Rows = [
        [
            Cell(lexicon.name, note=f"for {listed(lexicon.codes)}" if lexicon.codes else ""),
            *(", ".join(lexicon.words.get(tier, ())) for tier in keywords.tiers),
        ]
        for lexicon in keywords.lexicons
    ]
    columns = [Column("Lexicon"), *(Column(tier, wide=True) for tier in keywords.tiers)]
    table = Table(
        f"words-{slug(keywords.name)}",
        f"The keywords of {keywords.name}",
        columns,
        rows,
        keywords.says,
        sortable=False,
    )
    return KeywordList(
        keywords, listed(f"{number(worth)} for {tier}" for tier, worth in keywords.tiers.items()), table
    )


_INPUT_COLUMNS = [Column("Field", wide=True), Column("Type", wide=True), Column("If absent or null")]


def _inputs(fields: Mapping[str, Input], within: str = "") -> Iterator[list[Cell | str]]:
    """Yield a table row for each input, followed by rows for its nested fields."""
    for name, spec in fields.items():
        absent: Cell | str = "unknown" if spec.optional else "an error"
        if spec.default is not None:
            absent = _code(dump_json(spec.default))
        path = within + (spec.key or name)
        yield [Cell(path + (f" (as {name})" if spec.key else ""), note=spec.says), spec.described, absent]
        while spec.of:
            spec, path = spec.of, path + "[]"
        yield from _inputs(spec.fields or {}, path + ".")
