"""The page's opening: whether the panel can be trusted, which policy to use, and the cheapest next step."""

from site_builder.core.phrasing import counted, figure, interval, listed, percent
from site_builder.core.values import Bands, Estimate
from site_builder.studies.ensembles.advice import wording
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.advice.replacing import LOW_ALPHA
from site_builder.studies.ensembles.advice.review import Waiting

# A review of more items than this is no cheap step.
_ONE_SITTING = 50
# The interval of a rate on this many items is at most ten points either way.
_FIRST_LABELS = 100
# Past this many, and past as many as it has, a team would hardly label them.
_TOO_MANY_LABELS = 5000
# From this share of the items, the match alone would hide that open ones count as wrong.
_MANY_OPEN = 0.05


def opening(found: Findings, fleiss: Estimate, alpha: Estimate, bands: Bands) -> tuple[str, ...]:
    """At most four sentences. The third is whatever else the study was set up to learn."""
    if not found.items:
        return ("No judge has voted yet.", "The next step is to record some votes, with “judgeboard run”.")
    choice = found.choice if found.panel_size > 1 else None
    middle = [
        wording.recommendation(choice, found.in_use) if choice else None,
        wording.pass_rate(found.pass_rates) if found.pass_rates else None,
        wording.replacement(found.replacing) if found.replacing else None,
        wording.aside(choice) if choice else None,
    ]
    trust = (
        _of_scores(found, alpha)
        if found.choice is None
        else _of_match(found) or _of_agreement(found, fleiss, bands)
    )
    return (trust, *[said for said in middle if said][:2], _next_step(found))


def _of_match(found: Findings) -> str | None:
    match, yardstick, subject = found.headline, found.yardstick, _subject(found)
    if yardstick is None:
        return None
    right = f"{match.hits:,} of {counted(match.n, 'item')}, or {wording.share_within(match)}"
    helped = f", with {counted(found.ruled, 'ruling')} by people" if found.ruled else ""
    does = f"matches the truth on {right}{helped}"
    beside = _other_match(found) or _left_open(found)
    lazy = f"always answering “{yardstick.label}” ({percent(yardstick.share.value)}){beside}"
    if found.beats_yardstick:
        return f"The {subject} {does}, clearly better than {lazy}."
    if _fails(found, match):
        return f"The {subject} cannot be trusted on its own: it {does}, no better than {lazy}."
    return f"The {subject} {does}, which is not shown to beat {lazy}."


def _other_match(found: Findings) -> str:
    if found.verdict_match == found.match:
        return ""
    if found.truth_has_modes:
        return f"; on verdicts alone it matches {wording.share(found.verdict_match)}"
    return f"; where failure modes split its votes too, it matches {wording.share(found.match)}"


def _left_open(found: Findings) -> str:
    rest = found.match_when_decided
    share = 1 - rest.n / found.match.n
    if share < _MANY_OPEN or rest.value is None:
        return ""
    return f"; it leaves {percent(share)} undecided, and is right on {wording.share(rest)} of the rest"


def _of_agreement(found: Findings, fleiss: Estimate, bands: Bands) -> str:
    if fleiss.value is None:
        return f"Without true labels it is unknown how often the {_subject(found)} is right."
    kappa = f"Fleiss' kappa {figure(fleiss.value, 2, bands.edges)}"
    if fleiss.low is not None and fleiss.high is not None and len(bands.spanned(fleiss.low, fleiss.high)) > 1:
        kappa += ", indicative"
    agreement = f"The judges' agreement is {bands.of(fleiss.value).name} ({kappa})"
    return f"{agreement}, but without true labels it is unknown how often they are right."


def _of_scores(found: Findings, alpha: Estimate) -> str:
    if found.nearest:
        judge, with_truth = found.nearest
        best = "" if found.panel_size == 1 else ", the nearest to it,"
        return f"Against the truth, the scores of {judge.name}{best} have {_alpha(with_truth)}."
    if alpha.value is None:
        return "These scores barely repeat, so exact matches say little about the judges."
    return f"The judges' scores agree with {_alpha(alpha)}."


def _alpha(alpha: Estimate) -> str:
    within = f" ({interval(alpha)})" if alpha.low is not None else ""
    return f"an alpha of {figure(alpha.value)}{within}, where 0 is chance and 1 is perfect"


def _subject(found: Findings) -> str:
    if found.panel_size == 1:
        return f"judge {found.in_use.judges[0].name}"
    return "panel" if len(found.in_use.judges) == found.panel_size else "policy in use"


def _fails(found: Findings, match: Estimate) -> bool:
    """Whether a match is no better than always giving the commonest label: on many items, or clearly."""
    lazy = (found.yardstick.share.value or 0) if found.yardstick else 1
    seen = match.value if match.n >= _FIRST_LABELS else match.high
    return seen is not None and seen <= lazy < 1


def _next_step(found: Findings) -> str:
    tested = found.choice.tested if found.choice else ()
    matches = [found.headline, *(each.replayed.match for each in tested if each.finding != "thin")]
    if all(_fails(found, match) for match in matches):
        return "No policy does better, so the next step is to read the misses and mend the instructions."
    if found.nearest and (found.nearest[1].value or 0) < LOW_ALPHA:
        return "The next step is to read the widest misses and mend the instructions."
    if found.replacing and found.replacing.people_disagree:
        return "The next step is to sharpen the rubric until the people agree with each other."
    review, labels, switch = _review(found.waiting), _more_labels(found), _switch(found)
    quick = found.waiting.total <= _ONE_SITTING
    steps = [step for step in ((review, labels or switch) if quick else (switch, labels)) if step]
    if not steps and not review:
        return "Nothing waits for a person; check again when the judges or the items change."
    return f"The cheapest next step is to {', and after that to '.join(steps or [review])}."


def _review(waiting: Waiting) -> str:
    suspects = counted(waiting.suspects, "suspect label")
    steps = [f"rule on {waiting.escalated_words}"] if waiting.escalated else []
    if waiting.suspects:
        steps.append(f"recheck {suspects}" if waiting.suspects <= _ONE_SITTING else f"sample the {suspects}")
    return listed(steps)


def _switch(found: Findings) -> str:
    choice = found.choice
    if choice is None or choice.status != "shown" or choice.pick.policy == found.in_use:
        return ""
    if _fails(found, choice.pick.match):
        return "try a dearer policy, since the recommended one does no better than always giving one answer"
    if found.replacing and not found.replacing.passed:
        return "adopt the recommended policy as a first pass, with people deciding what matters"
    if choice.shortlisted < found.panel_size:
        return "adopt the recommended policy and, as it was picked among many, to watch it on new items"
    return "adopt the recommended policy"


def _more_labels(found: Findings) -> str:
    choice = found.choice
    if choice is None:
        return "" if found.match.n or found.replacing else "have a person score some of the items"
    if not choice.has_truth:
        some = "each item" if found.items <= _FIRST_LABELS else f"{_FIRST_LABELS} items, picked at random,"
        return "" if found.replacing else f"give {some} a true label"
    if choice.status == "provisional":
        if not choice.more_items:
            return "ask whether a wider margin would do, since no number of such items would settle this one"
        more = f"about {counted(choice.more_items, 'more item')}"
        if choice.more_items > max(_TOO_MANY_LABELS, found.match.n):
            return f"ask whether a wider margin would do, since settling this one would take {more}"
        return f"label {more}, which should settle the choice"
    if found.match.n < _FIRST_LABELS:
        return (
            f"label {counted(_FIRST_LABELS - found.match.n, 'more item')}, to know the match within 10 points"
        )
    return ""
