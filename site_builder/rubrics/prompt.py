"""Write a rubric as compact plain text for a chat model: all its rules, without their descriptions."""

from collections.abc import Iterator

from site_builder.core.documents import dump_json
from site_builder.rubrics.inputs import BARE, Input
from site_builder.rubrics.model import Keywords, Output, Rubric, Value


def prompt_text(rubric: Rubric) -> str:
    sections = {
        "Inputs (other fields do not count)": [_input(name, spec) for name, spec in rubric.inputs.items()],
        "Named values": [
            f"{value.name} = {value.rule.text}" if isinstance(value, Value) else "\n  ".join(_keywords(value))
            for value in rubric.values
        ],
        "Parts (each has a share, kept from 0 to 1, and earns share x weight)": list(_parts(rubric)),
        "Caps": [
            f"{cap.name}: at most {cap.at} when {cap.when.text}"
            + (f", unless {cap.unless.text}" if cap.unless else "")
            for cap in rubric.caps
        ],
        "Score": list(_score(rubric)),
        "Outputs": [f"{output.name} = {_output(output)}" for output in rubric.outputs],
    }
    blocks = ["\n- ".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
    return "\n\n".join([f"The rubric {rubric.title}.", *blocks])


def _input(name: str, spec: Input) -> str:
    words = f"{name}: {spec.described}"
    if spec.key:
        words += f", from the field {dump_json(spec.key)}"
    if spec.shorthand or (spec.of and spec.of.shorthand):
        words += f" (then '{BARE}' is true)"
    return words if spec.default is None else f"{words}; {dump_json(spec.default)} if absent"


def _keywords(keywords: Keywords) -> Iterator[str]:
    worths = ", ".join(f"{tier} {worth}" for tier, worth in keywords.tiers.items())
    yield f"{keywords.name} = the worth of the best keyword in lower({keywords.text.text}): {worths}, none 0."
    if keywords.by:
        yield f"Use the list for {keywords.by.text}, or all lists if it has none."
    for lexicon in keywords.lexicons:
        lists = "; ".join(f"{tier}: {', '.join(words)}" for tier, words in lexicon.words.items())
        yield f"[{', '.join(lexicon.codes) or 'always'}] {lists}"


def _parts(rubric: Rubric) -> Iterator[str]:
    for part in rubric.parts:
        terms = [part.rule.text] if part.rule else []
        terms += [f"{boost.add:+} when {boost.when.text}" for boost in part.boosts]
        yield f"{part.name}, weight {part.weight}: {'; '.join(terms)}"


def _score(rubric: Rubric) -> Iterator[str]:
    places = f"{rubric.decimals} decimals" if rubric.decimals else "a whole number"
    yield f"uncapped_score = the parts' points added up, rounded half up to {places}"
    yield "parts['name'] = the share of that part"
    yield "caps = the names of all caps that apply, whether or not they lower the score"
    yield "score = the lowest of uncapped_score and those caps"
    if rubric.tiers:
        yield "tier = " + ", ".join(f"{dump_json(t.value)} from a score of {t.start}" for t in rubric.tiers)


def _output(output: Output) -> str:
    if output.rule:
        return output.rule.text
    steps = [
        dump_json(step.value) + (f" when {step.when.text}" if step.when else "") for step in output.steps
    ]
    return "; else ".join(steps)
