"""Evaluating an ensemble: computing its figures, review and advice, and gathering them into results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from site_builder.core.phrasing import counted
from site_builder.studies.ensembles.acceptance import JudgeLookup, rule_variables
from site_builder.studies.ensembles.advice import Advice, Withheld, advise
from site_builder.studies.ensembles.advice.findings import gather_findings
from site_builder.studies.ensembles.advice.verdict import Verdict
from site_builder.studies.ensembles.bias.terms import find_biases
from site_builder.studies.ensembles.comparison import Comparison
from site_builder.studies.ensembles.comparison import wording as comparing
from site_builder.studies.ensembles.comparison.declared import declared_comparisons, has_only_versions
from site_builder.studies.ensembles.comparison.verdict import verdict_on
from site_builder.studies.ensembles.counts import CountsResult, counts_result
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.doubts import Doubts, withholding
from site_builder.studies.ensembles.figures.accuracy import accuracies, flagged_on_panel
from site_builder.studies.ensembles.figures.alt_test import run_alt_tests
from site_builder.studies.ensembles.figures.corrections import corrections
from site_builder.studies.ensembles.figures.disagreements import Misses, find_suspects
from site_builder.studies.ensembles.figures.headline import headline_figure
from site_builder.studies.ensembles.figures.judges import JudgeFigures, judge_figures
from site_builder.studies.ensembles.figures.labelling import LabelCommand, sample_figures
from site_builder.studies.ensembles.figures.pairs import matrix_order, pairs_of
from site_builder.studies.ensembles.figures.panel import panel_figures
from site_builder.studies.ensembles.figures.pass_rates import corrected_pass_rates
from site_builder.studies.ensembles.figures.scores import ScoreFigures, score_figures
from site_builder.studies.ensembles.figures.slices import by_slice
from site_builder.studies.ensembles.figures.standings import rank_judges
from site_builder.studies.ensembles.figures.ties import compare_tie_rules, ties_of
from site_builder.studies.ensembles.final_labels import FinalLabels
from site_builder.studies.ensembles.history import history_of
from site_builder.studies.ensembles.result import EnsembleResult, StudyInfo
from site_builder.studies.ensembles.review import REVIEW_PAGE, Backlog, Review, count_backlog, review_queue
from site_builder.studies.ensembles.study import Ensemble
from site_builder.studies.ensembles.systems.ranking import rank_systems
from site_builder.studies.summary import Need, Summary


def evaluate(study: Ensemble) -> tuple[EnsembleResult | CountsResult, ...]:
    """The study's results, one per criterion."""
    about = _about(study)
    if study.counted:
        return tuple(counts_result(study, criterion, about) for criterion in study.criteria)
    results = tuple(_result(study, criterion, about) for criterion in study.criteria)
    return tuple(replace(each, criteria=results) for each in results) if len(results) > 1 else results


def _result(study: Ensemble, criterion: Criterion, about: StudyInfo) -> EnsembleResult:
    doubts, unshared = study.doubts[criterion.name], study.doubts[criterion.name].unshared
    criterion = withholding.without_unusable_truth(criterion, unshared)
    settings, votes, rulings = study.settings, criterion.votes, study.rulings[criterion.name]
    decision = criterion.decide(settings.tie_rule)
    same = decision.by_verdict or not votes.scale.has_modes
    verdicts = decision if same else criterion.decide(settings.tie_rule, on_verdicts=True)
    settled = rulings.apply(decision)

    misses, suspects, pairs = Misses(votes), find_suspects(votes), pairs_of(votes, settings.weights)
    pairs = withholding.shared_pairs(pairs, unshared)
    sample = study.samples.get(criterion.name)
    command = LabelCommand.of(study.id, votes, sample, in_project=study.sources is not None)
    pass_rates = corrected_pass_rates(votes, settings, sample)
    alt_tests = run_alt_tests(votes, float(settings.epsilon))
    judges = judge_figures(
        criterion,
        settings.weights,
        study.calls,
        pairs=pairs,
        pass_rates=pass_rates,
        alt_tests=alt_tests,
    )
    judges = withholding.shared_judges(judges, unshared)
    accuracy = accuracies(votes, judges, in_doubt=bool(doubts.standing))
    panel = panel_figures(criterion, judges, settled, rulings.apply(verdicts), about.bands)
    panel = withholding.shared_panel(panel, votes, unshared)
    ties = ties_of(decision, settled, settings.tie_rule)

    comparisons = declared_comparisons(criterion, settings, study.context.auditors)
    only_versions = bool(comparisons) and has_only_versions(criterion, settings)
    history = history_of(study.timelines.get(criterion.name), criterion, float(settings.margin))
    comparisons += history.comparisons

    # Two versions that differ are no tie for a person to settle.
    decides = decision.has_majorities and not only_versions
    list_items, suspected = decides and study.publish == "evidence", suspects.item.tolist()
    waits = decides or sample is not None
    backlog = count_backlog(settled, rulings, suspected, sample) if waits else Backlog()
    reviews = waits and study.publish == "evidence"
    review = review_queue(criterion, settled, rulings, suspected, sample) if reviews else None

    findings = gather_findings(
        criterion,
        decision,
        settings,
        panel=panel,
        pass_rates=pass_rates,
        alt_tests=alt_tests,
        guessing=flagged_on_panel(votes, accuracy),
        # So many suspects point to the judges and not to the labels, so rechecking them is not advised.
        backlog=replace(backlog, suspects=0) if suspects.widespread else backlog,
        list_items=list_items,
        label_command=command,
    )
    findings = replace(withholding.shared_findings(findings, unshared), regressed=history.regressed)
    withheld = _in_doubt(doubts) if doubts.standing else None
    biases = find_biases(
        study, criterion, people_disagree=bool(findings.alt_tests and findings.alt_tests.people_disagree)
    )
    if study.stale and not findings.items:
        withheld = withheld or _all_stale(sum(study.stale.values()))
    systems = rank_systems(criterion, settings, unshared.with_truth)
    advice = advise(
        findings,
        votes,
        settings,
        withheld or (Withheld("versions", ()) if only_versions else None),
        systems,
        biases,
    )
    leading = None if withheld else _leading(comparisons, history.comparisons)
    verdict = verdict_on(leading, None if only_versions else advice.verdict) if leading else advice.verdict
    opening = _opening(advice, comparisons, in_doubt=withheld is not None)
    variables = rule_variables(criterion, panel, len(suspects), len(doubts.standing))
    scores = tuple(score_figures(criterion, judge.code) for judge in judges)
    lookup = _judge_lookup(study, criterion, judges, scores)
    ranking = rank_judges(criterion.measure, judges)
    needs = _review_needs(backlog, review)
    if doubts.standing:
        ranking, needs = withholding.unranked(ranking, votes, unshared), [Need(doubts.task)]
    summary = Summary(
        "ensembles",
        study.result_id(criterion),
        study.result_title(criterion),
        opening,
        study.publish,
        checks=(
            *(requirement.check(variables, lookup) for requirement in study.requirements),
            *(comparing.check(each, in_doubt=bool(doubts.standing)) for each in comparisons),
        ),
        needs=(*needs, *_run_needs(judges)),
        measure=ranking.title,
        standings=ranking.standings,
        ranking=ranking.note,
        headline=comparing.headline([leading])
        if leading
        else advice.verdict.headline(None if withheld else headline_figure(panel, len(votes.panel))),
    )
    return EnsembleResult(
        summary=summary,
        about=about,
        criterion=criterion.name,
        scale_says=criterion.scale_says,
        evidence=criterion.evidence,
        judges=judges,
        scores=scores,
        pairs=pairs,
        accuracies=accuracy,
        matrix_order=matrix_order(votes, pairs),
        panel=panel,
        ties=ties,
        tie_rules=compare_tie_rules(criterion, decision, settings.tie_rule),
        misses=misses,
        suspects=suspects,
        slices=withholding.shared_slices(
            by_slice(criterion, misses, settled, settings.weights), votes, unshared
        ),
        pass_rates=pass_rates,
        alt_tests=alt_tests,
        corrections=corrections(settled, rulings),
        sample=sample_figures(sample, votes, pass_rates, command) if sample else None,
        rechecked=rulings.rechecked(votes),
        backlog=backlog,
        review=review,
        final_labels=FinalLabels(criterion, decision, rulings, sample),
        systems=systems,
        advice=advice,
        verdict=verdict,
        biases=biases,
        doubts=doubts.standing,
        comparisons=comparisons,
        leading=leading,
        only_versions=only_versions,
        history=history,
    )


def _leading(comparisons: Sequence[Comparison], dated: Sequence[Comparison]) -> Comparison | None:
    """Pick the comparison that heads the verdict: failing first, then unsettled, largest drop first.

    Those in `dated` come from the study's history, and qualify only if their verdict is "worse".
    """
    able = (each for each in comparisons if each not in dated or each.verdict == "worse")
    return min(able, key=lambda comparison: comparison.urgency, default=None)


def _judge_lookup(
    study: Ensemble, criterion: Criterion, judges: Sequence[JudgeFigures], scores: Sequence[ScoreFigures]
) -> JudgeLookup:
    names = tuple(dict.fromkeys(name for each in study.criteria for name in each.names))
    named = judges if any(requirement.rule.lookups for requirement in study.requirements) else ()
    entries = {criterion.names[j.code]: j.document() | scores[j.code].document() for j in named}
    return JudgeLookup(names, entries, study.context.auditors)


def _opening(advice: Advice, comparisons: Sequence[Comparison], *, in_doubt: bool) -> str:
    """The study's opening paragraph: comparisons and then advice, or the doubt first if `in_doubt`."""
    compared = comparing.opening(comparisons)
    if in_doubt and compared:
        return f"{advice.conclusion} As the votes stand: {compared[0]}"
    return " ".join([*compared, *advice.opening])


def _about(study: Ensemble) -> StudyInfo:
    settings, identity = study.settings, study.context.auditors.identity
    stale = [(identity(name), count) for name, count in study.stale.items()]
    replied = (call.outcome.time for call in study.calls if call.outcome.replied and call.outcome.time)
    return StudyInfo(
        study.id,
        settings.title,
        tuple((criterion.name, study.result_id(criterion)) for criterion in study.criteria),
        settings.date or max((time[:10] for time in replied), default=None),
        settings.labels_source,
        study.sources.notes if study.sources else "",
        settings.prompt if study.publish == "evidence" else None,
        study.account,
        study.repeats_rerun_system,
        settings.kappa_bands,
        settings.weights,
        tuple(sorted(stale, key=lambda entry: entry[0].id)),
    )


def _review_needs(backlog: Backlog, review: Review | None) -> list[Need]:
    page = REVIEW_PAGE if review else "items.html"
    return [Need(task, page) for task in backlog.tasks]


def _in_doubt(doubts: Doubts) -> Withheld:
    first = doubts.standing[0]
    remedy = f"{first.remedy[0].upper()}{first.remedy[1:]}."
    return Withheld("doubt", doubts.opening, Verdict.without_advice("In doubt", f"{first.finding}.", remedy))


def _all_stale(replies: int) -> Withheld:
    """The message that replaces the advice when a study has no votes because all its `replies` are stale."""
    stale = "The one recorded reply is" if replies == 1 else f"All {replies:,} recorded replies are"
    reason = f"{stale} stale: the prompt, the items, the labels or a judge's settings have changed."
    return Withheld(
        "no_votes",
        (reason, "The next step is to ask again with “judgeboard run”, or to undo the change."),
        Verdict.without_advice("Stale", reason, "Ask the judges again, or undo the change."),
    )


def _run_needs(judges: Sequence[JudgeFigures]) -> Iterator[Need]:
    """The tasks for `judgeboard run`: stale records to replace, and calls not yet made."""
    usages = [judge.usage for judge in judges if judge.usage]
    stale, missing = sum(usage.stale for usage in usages), sum(usage.missing for usage in usages)
    if stale:
        yield Need(
            f"{counted(stale, 'stale record')} to ask again with “judgeboard run”", "judges.html#calls"
        )
    if missing > stale:
        yield Need(f"{counted(missing - stale, 'call')} to make with “judgeboard run”", "judges.html#calls")
