"""A scoring's verdict: which candidates come out ahead, how sure that is, and what to do next."""

from functools import partial

from site_builder.core.phrasing import counted, listed, percent, percent_interval
from site_builder.site.addresses import study_page
from site_builder.site.overview import NEXT_STEP, Line
from site_builder.site.page import Link
from site_builder.studies.scorings import ScoringResult


def verdict(result: ScoringResult) -> list[Line]:
    return [_outcome(result), _accuracy(result), _next_step(result)]


def _outcome(result: ScoringResult) -> Line:
    headline = result.summary.headline
    assert headline is not None
    question = "Which candidates are promoted?" if result.decides else "Which candidate leads?"
    status = headline.status.capitalize()
    if result.decides and headline.tone == "neutral":
        promoted = [each.promoted for each in result.candidates]
        status = "All" if all(promoted) else "Some" if any(promoted) else "None"
    return Line(question, status, headline.tone, headline.line)


def _accuracy(result: ScoringResult) -> Line:
    """The verdict's line on accuracy, against the baseline of giving all candidates the same decision."""
    line, match = partial(Line, "Can the result be trusted?"), result.match
    if match is None or match.low is None or match.high is None:
        text = "No decision has a truth to be held against, so the result is only the judges' opinion."
        return line("Not measured", "neutral", text)
    truths = [candidate.truth for candidate in result.candidates if candidate.right is not None]
    baseline = max(truths.count(True), truths.count(False)) / len(truths)
    text = (
        f"{match.hits:,} of {counted(match.n, 'decision')} match the truth ({percent_interval(match)}). "
        f"Deciding every candidate alike scores {percent(baseline)}."
    )
    if match.low > baseline:
        return line("Above the baseline", "good", text)
    if match.high < baseline:
        return line("Below the baseline", "bad", text)
    return line("Not shown to beat the baseline", "warn", text)


def _next_step(result: ScoringResult) -> Line:
    line, candidates = partial(Line, NEXT_STEP), result.candidates

    def link(text: str, page: str) -> Link:
        return Link(text, study_page("scorings", result.summary.id, page))

    if unasked := sum(stats.missing for stats in result.judges if stats.usage):
        text = f"{counted(unasked, 'call is', 'calls are')} due and not recorded."
        return line("Collect the scores", "warn", text, command="judgeboard run")
    if lacking := sum(candidate.composite is None for candidate in candidates):
        text = f"{counted(lacking, 'candidate lacks', 'candidates lack')} a score and cannot be ranked."
        return line("Fill the gaps", "warn", text, link("See which, at the ranking's end", "ranking.html"))
    if provisional := sum(candidate.provisional for candidate in candidates):
        text = f"{counted(provisional, 'composite is', 'composites are')} provisional for want of one."
        see = link("See the tie-break", "consistency.html#tie-break")
        return line("Record the tie-breaks", "warn", text, see)
    if wrong := [candidate.id for candidate in candidates if candidate.right is False]:
        text = f"The judges decide {listed(wrong, most=2)} against the truth."
        return line("Read the misses", "warn", text, link("See the ranking", "ranking.html"))
    if result.tie_break and (flips := result.tie_break.flips):
        text = f"The tie-break alone decided {listed((new.id for _, new in flips), most=2)}."
        return line("Read the close calls", "warn", text, link("See what flipped", "consistency.html#flips"))
    text = "Read the scores behind the first candidates before you act on them."
    return line("Check the leaders", "neutral", text, link("See their scores", "runs-1.html"))
