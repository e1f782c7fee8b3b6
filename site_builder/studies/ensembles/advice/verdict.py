"""The advice in three short lines: whether the judges can be trusted, what to use, and what to do next.

Each line has a status and at most two figures. `wording` gives the same advice in full sentences.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from site_builder.core.phrasing import figure, listed, percent
from site_builder.core.values import Bands
from site_builder.studies.ensembles.advice import wording
from site_builder.studies.ensembles.advice.choice import Choice, Recommendation
from site_builder.studies.ensembles.advice.findings import Findings, Trust
from site_builder.studies.ensembles.advice.next_step import Step
from site_builder.studies.ensembles.bias.terms import Bias
from site_builder.studies.ensembles.bias.wording import in_short
from site_builder.studies.ensembles.figures.alt_test import AltTests
from site_builder.studies.summary import Figure, Headline, Tone

# The answer to "Can it be trusted?", and the same as a status that reads alone.
_TRUST: dict[Trust, tuple[str, str, Tone]] = {
    "high": ("Yes", "can be trusted", "good"),
    "likely": ("Probably", "probably sound", "warn"),
    "partial": ("In part", "trusted in part", "warn"),
    "not_shown": ("Not shown", "not shown to be sound", "warn"),
    "poor": ("No", "not to be trusted", "bad"),
    "unknown": ("Unknown", "no true labels", "neutral"),
}
_BIASED: tuple[str, str, Tone] = ("In part", "accurate, but biased", "warn")


@dataclass(frozen=True)
class Line:
    """One line of the verdict: a short status, its tone, and a sentence.

    `alone` rewords the status for places where the question is not shown.
    """

    status: str
    tone: Tone
    text: str
    alone: str = ""


@dataclass(frozen=True)
class Verdict:
    """The three lines of advice: `trust` (the answer to `question`), what to `use`, and what to do `next`."""

    trust: Line
    use: Line
    next: Line
    question: str = "Can it be trusted?"

    def headline(self, figure: Figure | None) -> Headline:
        """The study's entry on the home page: the trust status, and what to use or else the next step."""
        advised = self.use.tone == "good" or self.use.status == "Provisional"
        line = self.trust if self.use is _NONE else self.use if advised else self.next
        return Headline(self.trust.alone or self.trust.status.lower(), self.trust.tone, line.text, figure)

    @classmethod
    def without_advice(cls, status: str, reason: str, step: str) -> Verdict:
        return cls(Line(status, "warn", reason), _NONE, Line("To do", "warn", step))


_NONE = Line("No advice", "neutral", "Nothing is recommended until that is settled.")
NO_ADVICE = Verdict(_NONE, _NONE, _NONE)


def verdict_of(
    findings: Findings, steps: Sequence[Step], bands: Bands, biases: Sequence[Bias] = ()
) -> Verdict:
    """Build the three-line verdict. `biases` are the significant, large ones; only the first is named."""
    if not findings.items:
        return Verdict.without_advice("No votes", "No judge has voted yet.", "Record some votes.")
    return Verdict(_trust(findings, bands, biases), _use(findings), _next(steps, findings))


def _trust(findings: Findings, bands: Bands, biases: Sequence[Bias]) -> Line:
    subject, baseline, agreement = wording.subject_of(findings), findings.baseline, findings.agreement
    if findings.trust != "unknown" and baseline:
        score = percent(findings.score.value)
        does = f"has {wording.MEASURES[findings.measure]} of {score}"
        does = f"is right on {score} of the labelled items" if findings.measure == "match" else does
        constant = percent(baseline.score.value)
        text = f"The {subject} {does}. Always answering “{baseline.label}” scores {constant}."
        if biases:  # Leaves room to name one.
            text = f"The {subject} scores {score}, and always answering “{baseline.label}” {constant}."
    elif agreement.value is None:
        text = f"Without true labels it is unknown how often the {subject} is right."
    else:
        band, name = bands.of(agreement.value).name, "alpha" if findings.graded else "kappa"
        text = f"Agreement is {band} ({name} {figure(agreement.value, 2, bands.edges)}), "
        unknown = "without true labels it is unknown how often the judges are right"
        text += f"but {'there are no true labels' if biases else unknown}."
    if failing := [judge.name for judge, _ in findings.failing]:
        text += f" Many votes of {listed(failing, most=2)} fail."
    elif findings.trust == "unknown" and (guessing := [judge.name for judge in findings.guessing]):
        text += f" The votes of {listed(guessing, most=2)} look like guesses."
    answer, alone, tone = _TRUST[findings.trust]
    if biases:
        text += f" {in_short(biases)}"
        # One biased member of a panel may be outvoted.
        if findings.trust == "high" and set(findings.in_use.members) <= {bias.judge for bias in biases}:
            answer, alone, tone = _BIASED
    return Line(answer, tone, text, alone)


def _use(findings: Findings) -> Line:
    choice, tests = findings.choice, findings.alt_tests
    if tests and (tests.people_disagree or not (choice and choice.has_truth)):
        return _replacement(tests)
    if choice is None or findings.panel_size == 1:
        return _only_judge(findings)
    if choice.recommendation:
        return _recommendation(choice, choice.recommendation, findings)
    if choice.no_pick == "poor_judges":
        return Line("None", "bad", "No judge or policy is shown to beat always giving one answer.")
    why = (
        "every labelled item has one label" if choice.no_pick == "one_true_label" else "too few are labelled"
    )
    return Line("None yet", "warn", f"The items cannot tell the judges from a constant answer: {why}.")


def _only_judge(findings: Findings) -> Line:
    name = findings.in_use.judges[0].name
    if findings.trust == "poor":
        return Line("None", "bad", f"Do not rely on {name}, the only judge.")
    if findings.trust == "high":
        return Line("Keep", "good", f"Keep {name}. There is no other judge to compare it with.")
    return Line("One judge", "neutral", f"There is no other judge to compare {name} with.")


def _recommendation(choice: Choice, found: Recommendation, findings: Findings) -> Line:
    pick, in_use = found.pick.replayed, findings.in_use
    if in_use.rule == "dawid-skene" and (said := wording.of_unproven_fit(choice, found)):
        return Line("Not shown", "warn", said)
    name, price = pick.policy.name, wording.price_of(choice, pick, "the panel's")
    if found.pick is choice.panel or found.status == "whole_panel":
        keep = wording.keep_panel(pick.policy, in_use)
        if found.status == "provisional":
            return Line("Provisional", "warn", f"{keep} for now: nothing cheaper comes close.")
        return Line("Keep", "good", f"{keep}: nothing cheaper is shown to do about as well.")
    if found.status == "provisional":
        why = "it saw only some of the items" if found.pick.finding == "thin" else "another may be better"
        return Line("Provisional", "warn", f"The best guess is {name}, which needs {price}, but {why}.")
    if found.pick.like_panel:
        return Line("Same verdicts", "good", wording.saving(choice, pick))
    score, verb = percent(pick.score.value), "Keep" if in_use == pick.policy else "Use"
    # The best of many equal policies looks ahead by luck, so its score is quoted only if its lead is shown.
    does = f"scores {score}" if found.leads_panel else "does about as well as the whole panel"
    does = does if choice.has_truth else f"agrees {score} with the whole panel"
    return Line("Recommended", "good", f"{verb} {name}: it {does}, and needs {price}.")


def _replacement(tests: AltTests) -> Line:
    if tests.people_disagree:
        alpha = figure(tests.alpha.value)
        return Line(
            "None yet", "warn", f"The people hardly agree (alpha {alpha}), so they cannot vouch for a model."
        )
    if not tests.passed:
        return Line("People", "warn", "Keep the people: no model is shown fit to replace one of them.")
    models = listed((judge.name for judge in tests.passed), "or", most=2)
    return Line(
        "Shown", "good", f"By the alternative annotator test, {models} may replace one of the people."
    )


def _next(steps: Sequence[Step], findings: Findings) -> Line:
    if not steps:
        return Line("Nothing", "good", "Check again when the judges or the items change.")
    task = wording.task(steps[0], clustered=findings.clustered)
    return Line("To do", "warn", f"{task[0].upper()}{task[1:]}.")
