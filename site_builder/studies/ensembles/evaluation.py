"""From a study to its results, one for each criterion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from site_builder.core.phrasing import counted
from site_builder.studies.ensembles.advice import advise
from site_builder.studies.ensembles.comparing import pairs_of
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.disagreements import Misses
from site_builder.studies.ensembles.judges import JudgeFigures, judge_figures
from site_builder.studies.ensembles.panel import PanelFigures, panel_figures
from site_builder.studies.ensembles.result import About, EnsembleResult
from site_builder.studies.ensembles.slices import by_slice
from site_builder.studies.ensembles.standings import measure, standings
from site_builder.studies.ensembles.study import Ensemble
from site_builder.studies.ensembles.suspects import find_suspects
from site_builder.studies.ensembles.ties import ties_of
from site_builder.studies.summary import Need, Summary


def evaluate(study: Ensemble) -> tuple[EnsembleResult, ...]:
    about = _about(study)
    return tuple(_result(study, criterion, about) for criterion in study.criteria)


def _result(study: Ensemble, criterion: Criterion, about: About) -> EnsembleResult:
    settings, ballots, rulings = study.settings, criterion.ballots, study.rulings[criterion.name]
    decision = criterion.decide(settings.tie_rule)
    same = decision.by_verdict or not ballots.scale.has_modes
    verdicts = decision if same else criterion.decide(settings.tie_rule, on_verdicts=True)
    misses, suspects = Misses(ballots), find_suspects(ballots)
    judges = judge_figures(study, criterion, misses)
    panel = panel_figures(criterion, judges, rulings.settle(decision), rulings.settle(verdicts), about.bands)
    advice = advise(
        criterion,
        decision,
        settings,
        rulings,
        publish=study.publish,
        fleiss=panel.agreement.fleiss,
        alpha=panel.agreement.alpha,
        verdict_match=panel.verdicts.match,
        suspects=suspects,
    )
    figures = _figures_for_rules(criterion, panel, len(suspects))
    summary = Summary(
        "ensembles",
        _result_id(study, criterion),
        f"{study.title}: {criterion.name}" if criterion.name else study.title,
        advice.conclusion,
        study.publish,
        checks=tuple(requirement.check(figures) for requirement in study.requirements),
        needs=(*advice.needs, *_unrecorded(judges)),
        measure=measure(ballots),
        standings=standings(ballots, judges),
    )
    return EnsembleResult(
        summary,
        about,
        criterion.name,
        criterion.scale_says,
        criterion.evidence,
        judges,
        pairs_of(ballots, settings.weights),
        panel,
        ties_of(decision, panel.decision, settings.tie_rule),
        misses,
        suspects,
        by_slice(criterion, misses, panel.decision, settings.weights),
        advice,
    )


def _result_id(study: Ensemble, criterion: Criterion) -> str:
    return f"{study.id}/{criterion.name}" if criterion.name else study.id


def _about(study: Ensemble) -> About:
    settings, identity = study.settings, study.context.auditors.identity
    stale = [(identity(name), count) for name, count in study.stale.items()]
    return About(
        study.id,
        tuple((criterion.name, _result_id(study, criterion)) for criterion in study.criteria),
        settings.date,
        settings.labels_source,
        study.sources.notes if study.sources else "",
        settings.prompt if study.publish == "evidence" else None,
        study.account,
        study.repeats_rerun_system,
        settings.kappa_bands,
        settings.weights,
        tuple(sorted(stale, key=lambda entry: entry[0].id)),
    )


def _figures_for_rules(criterion: Criterion, panel: PanelFigures, suspects: int) -> dict[str, float | None]:
    """The names of `acceptance.NAMES`. A spend that is only "at least" proves no limit, and is unknown."""
    ballots, agreement = criterion.ballots, panel.agreement
    estimates = {
        "fleiss": agreement.fleiss,
        "alpha": agreement.alpha,
        "ac1": agreement.ac1,
        "agreement": agreement.agreement,
        "match": panel.decision.match,
        "verdict_match": panel.verdicts.match,
    }
    voted = bool(panel.decision.asked.any())
    return {
        **{name: estimate.value for name, estimate in estimates.items()},
        **{f"{name}_low": estimate.low for name, estimate in estimates.items()},
        **{f"{name}_high": estimate.high for name, estimate in estimates.items()},
        "items": len(ballots.items),
        "judges": len(ballots.panel),
        "cost_usd": panel.spend.usd if panel.spend.complete else None,
        "parse_rate": panel.parse_rate.value,
        "ties": panel.ties if voted else None,
        "unresolved": panel.unresolved if voted else None,
        "suspect_labels": suspects if ballots.has_truth else None,
    }


def _unrecorded(judges: Sequence[JudgeFigures]) -> Iterator[Need]:
    usages = [judge.usage for judge in judges if judge.usage]
    stale, missing = sum(usage.stale for usage in usages), sum(usage.missing for usage in usages)
    if stale:
        yield Need(f"{counted(stale, 'stale record')} to ask again with “judgeboard run”", "index.html#calls")
    if missing > stale:
        yield Need(f"{counted(missing - stale, 'call')} to make with “judgeboard run”", "index.html#calls")
