"""A suite's verdict: who conforms, whether a pass proves much, and what to do next."""

from functools import partial

from site_builder.core.phrasing import counted, listed
from site_builder.site.addresses import auditor_page
from site_builder.site.overview import NEXT_STEP, Line
from site_builder.site.page import Link
from site_builder.site.suites import paths
from site_builder.studies.suites import EntrantResult, SuiteResult
from site_builder.studies.suites.result import level_sentence


def verdict(result: SuiteResult) -> list[Line]:
    current = [entrant for entrant in result.entrants if not entrant.stale]
    return [_conformance(result, current), _strength(result), _next_step(result, current)]


def _conformance(result: SuiteResult, current: list[EntrantResult]) -> Line:
    line, text = partial(Line, "Who conforms?"), level_sentence(current, len(result.cases))
    if not current:
        return line("No result", "neutral", text)
    full = sum(entrant.level == "full" for entrant in current)
    status = f"{full:,} of {counted(len(current), 'entrant')}"
    return line(status, "good" if full == len(current) else "warn" if full else "bad", text)


def _strength(result: SuiteResult) -> Line:
    line = partial(Line, "Can the suite be trusted?")
    reference, mutations = result.reference, result.mutations
    if reference and reference.stale:
        return line("Not yet", "bad", f"Its reference, {reference.auditor.name}, has no current answers.")
    if reference and reference.level != "full":
        passes = f"passes only {reference.passed:,} of {counted(reference.total, 'case')}"
        return line("Not yet", "bad", f"Its own reference, {reference.auditor.name}, {passes}.")
    if not mutations or not mutations.total:
        why = "so it is not known which mistakes the cases would miss"
        return line("Not measured", "neutral", f"No fault could be planted in a reference rubric, {why}.")
    planted = f"{counted(mutations.total, 'fault')} planted in the reference rubric"
    if mutations.missed:
        text = f"It misses {len(mutations.missed):,} of {planted}, so a faulty auditor can pass."
        return line("It has holes", "warn", text)
    return line("No hole found", "good", f"It catches all {planted}.")


def _next_step(result: SuiteResult, current: list[EntrantResult]) -> Line:
    """The verdict's line with the most urgent next step. Fixing the suite comes before fixing an entrant."""
    line, reference = partial(Line, NEXT_STEP), result.reference
    unasked = [*result.waiting, *(e.auditor for e in result.entrants if "incomplete" in e.marks)]
    unasked += [entrant.auditor for entrant in result.entrants if entrant.stale and entrant.usage]
    entering = Link("How to enter", paths.in_suite(result, "entering.html"))
    if reference and reference.level != "full" and not reference.stale and reference.auditor not in unasked:
        text = "Until the reference passes every case, a failure may be the suite's fault."
        return line("Mend the suite or the reference", "bad", text, _page_of(reference, "See what it fails"))
    if unasked:
        text = f"Cases are still to be put to {listed((who.name for who in unasked), most=2)}."
        return line("Collect the answers", "warn", text, command="judgeboard run")
    if failed_by_all := [case.id for case in result.cases if case.failed_by_all]:
        text = f"Every entrant fails {listed(failed_by_all, most=2)}, so the fault may be the suite's."
        link = Link("See the cases", paths.in_suite(result, "cases.html"))
        return line("Check what is expected", "warn", text, link)
    if stale := [entrant.auditor.name for entrant in result.entrants if entrant.stale]:
        text = f"Those of {listed(stale, most=2)} are for an earlier suite, and are not ranked."
        return line("Ask for new answers", "warn", text, entering)
    if result.mutations and result.mutations.missed:
        link = Link("See the missed faults", paths.in_suite(result, "faults.html"))
        return line("Close the holes", "warn", "Add or tighten a case for each fault that is missed.", link)
    if closest := next((entrant for entrant in current if entrant.level != "full"), None):
        short = counted(len(closest.failed), "case")
        text = f"Of those that fall short, {closest.auditor.name} is closest, with {short} to go."
        return line("Mend an entrant", "neutral", text, _page_of(closest, "See what it fails"))
    if any(not entrant.is_reference for entrant in current):
        best = next(entrant for entrant in current if not entrant.is_reference)
        text = "Each entrant's page has its claim and its badge to copy."
        return line("Nothing to mend", "good", text, _page_of(best, f"The badge of {best.auditor.name}"))
    return line("Enter an auditor", "neutral", "Run it on the inputs, and hand in its answers.", entering)


def _page_of(entrant: EntrantResult, text: str) -> Link:
    return Link(text, auditor_page(entrant.auditor.id))
