"""A drill's verdict: whether the raters passed, whether the key is sound, and what to do next."""

from functools import partial

from site_builder.core.phrasing import counted, listed
from site_builder.site.addresses import study_page
from site_builder.site.drills.feedback import feedback_path, mistake_names
from site_builder.site.drills.worksheet import worksheet_paths
from site_builder.site.overview import NEXT_STEP, Line
from site_builder.site.page import Link
from site_builder.studies.drills import DrillResult
from site_builder.studies.drills.grading import Grade, without_demonstrations
from site_builder.studies.drills.mistakes import TRAPS
from site_builder.studies.drills.rules import exact


def verdict(result: DrillResult) -> list[Line]:
    real = list(without_demonstrations(result.grades))
    return [_raters(result, real), _key(result), _next_step(result, real)]


def _raters(result: DrillResult, real: list[Grade]) -> Line:
    line = partial(Line, "Do the raters score as the key does?")
    aside = ", demonstrations aside" if len(real) < len(result.grades) else ""
    if not real:
        return line("No attempt yet", "neutral", f"Nobody has handed in a sheet{aside}.")
    passed = sum(grade.passed for grade in real)
    text = (
        f"{passed:,} of {counted(len(real), 'attempt')} passed{aside}. A pass has no mistake of procedure, "
        f"and every blended score within {exact(result.rules.pass_within)} of the key's."
    )
    if passed == len(real):
        return line("All passed", "good", text)
    return line("Some passed" if passed else "None passed", "warn", text)


def _key(result: DrillResult) -> Line:
    line, checks = partial(Line, "Is the answer key sound?"), result.summary.checks
    if not checks:
        return line("Not stated", "neutral", "The drill states no answers, so the build works them out.")
    if failed := sum(not check.passed for check in checks):
        text = f"It fails {failed:,} of {counted(len(checks), 'self-check')}."
        return line("No", "bad", f"{text} Attempts are graded against the build's own figures.")
    return line(
        "Yes", "good", f"Worked out anew, it passes {len(checks):,} of {counted(len(checks), 'self-check')}."
    )


def _next_step(result: DrillResult, real: list[Grade]) -> Line:
    line, drill = partial(Line, NEXT_STEP), result.summary.id
    if not all(check.passed for check in result.summary.checks):
        link = Link("See the failed checks", study_page("drills", drill, "self-test.html"))
        return line("Mend the key", "bad", "Do so before anyone takes the drill.", link)
    if result.waiting:
        text = f"There is none yet from {listed((each.auditor.name for each in result.waiting), most=2)}."
        return line("Collect the attempts", "warn", text, command="judgeboard run")
    if not real:
        link = Link("Open the worksheet", worksheet_paths(drill)[0])
        if result.evidence:
            return line("Hand out the worksheet", "neutral", "Each rater fills it in alone.", link)
        return line("Hand out the worksheet", "neutral", "Each rater fills it in alone. Its keeper has it.")
    if not (failing := [grade for grade in real if not grade.passed]):
        return line("Nothing to go over", "good", "Every rater passed.")
    first = failing[0].auditor
    link = Link(f"Feedback for {first.name}", feedback_path(drill, first.id))
    caught = {trap: sum(trap in grade.traps for grade in failing) for trap in TRAPS}
    if most := max(caught.values()):
        worst = [trap for trap, count in caught.items() if count == most]
        status = f"Go over the {mistake_names(worst)} {'trap' if len(worst) == 1 else 'traps'} first"
        return line(
            status, "warn", f"{'It' if len(worst) == 1 else 'Each'} caught {counted(most, 'rater')}.", link
        )
    names = listed((grade.auditor.name for grade in failing), most=2)
    return line("Go over the feedback", "warn", f"It says why {names} did not pass.", link)
