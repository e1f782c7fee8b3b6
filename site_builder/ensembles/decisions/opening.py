"""The page's opening: whether the panel can be trusted, which policy to use, and the cheapest next step."""

from site_builder.ensembles.decisions import wording
from site_builder.ensembles.decisions.findings import Findings, Yardstick
from site_builder.ensembles.decisions.review import Waiting
from site_builder.phrasing import counted, figure, listed, percent
from site_builder.values import Bands, Estimate

# A review of more items than this is no cheap step, and so many suspect labels point at the judges.
_ONE_SITTING = 50
# The interval of a rate on this many items is at most ten points either way.
_FIRST_LABELS = 100


def opening(found: Findings, fleiss: Estimate, bands: Bands) -> tuple[str, ...]:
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
    return (_trust(found, fleiss, bands), *[said for said in middle if said][:2], _next_step(found))


def _trust(found: Findings, fleiss: Estimate, bands: Bands) -> str:
    if found.yardstick is None:
        return _without_a_match(found, fleiss, bands)
    match, yardstick = found.match, found.yardstick
    does = (
        f"matches the truth on {match.hits:,} of {counted(match.n, 'item')}, or {wording.share_within(match)}"
    )
    lazy = f"always answering “{yardstick.label}” ({percent(yardstick.match)})"
    if _beats(match, yardstick):
        return f"{_subject(found)} {does}, clearly better than {lazy}{_sent_on(found)}."
    if (match.value or 0) <= yardstick.match < 1 and match.n >= _FIRST_LABELS:
        return f"{_subject(found)} cannot be trusted: it {does}, no better than {lazy}{_sent_on(found)}."
    return f"{_subject(found)} {does}, which is not shown to beat {lazy}{_sent_on(found)}."


def _without_a_match(found: Findings, fleiss: Estimate, bands: Bands) -> str:
    if found.choice is None:
        return "These scores barely repeat, so judge the panel by Krippendorff's alpha, not by exact matches."
    if fleiss.value is None:
        return f"No item has a true label, so it is unknown how often {_subject(found, 'the')} is right."
    kappa = f"Fleiss' kappa {figure(fleiss.value, 2, bands.edges)}"
    if fleiss.low is not None and fleiss.high is not None and len(bands.spanned(fleiss.low, fleiss.high)) > 1:
        kappa += ", indicative"
    agreement = f"The judges' agreement is {bands.of(fleiss.value).name} ({kappa})"
    return f"{agreement}, but without true labels it is unknown how often they are right."


def _subject(found: Findings, article: str = "The") -> str:
    if found.panel_size == 1:
        return f"{article} judge {found.in_use.judges[0].name}"
    return f"{article} panel" if len(found.in_use.judges) == found.panel_size else f"{article} policy in use"


def _sent_on(found: Findings) -> str:
    """Open items count as wrong, which the match alone would hide."""
    open_share = found.waiting.escalated / found.items
    return f", and leaves {percent(open_share)} undecided" if open_share >= 0.05 else ""


def _beats(match: Estimate, yardstick: Yardstick) -> bool:
    return (match.low or 0) > yardstick.match


def _next_step(found: Findings) -> str:
    if _all_fail(found):
        return "No policy does better, so the next step is to read the misses and mend the instructions."
    review, labels = _review(found.waiting), _more_labels(found)
    switch = found.choice and found.choice.status == "shown" and found.choice.pick.policy != found.in_use
    later = f", and after that to {labels}" if labels else ""
    if review and (found.waiting.total <= _ONE_SITTING or not (switch or labels)):
        return f"The cheapest next step is to {review}{later}."
    if switch:
        return f"The cheapest next step is to set “policy” accordingly{later}."
    if labels:
        return f"The cheapest next step is to {labels}."
    return "Nothing waits for a person; check again when the judges or the items change."


def _all_fail(found: Findings) -> bool:
    if found.choice is None or found.yardstick is None or found.match.n < _FIRST_LABELS:
        return False
    policies = [each.replayed.match for each in found.choice.tested if each.finding != "thin"]
    return all((match.value or 0) <= found.yardstick.match < 1 for match in [found.match, *policies])


def _review(waiting: Waiting) -> str:
    suspects = counted(waiting.suspects, "suspect label")
    steps = [f"rule on {waiting.escalated_words}"] if waiting.escalated else []
    if waiting.suspects:
        steps.append(f"recheck {suspects}" if waiting.suspects <= _ONE_SITTING else f"sample the {suspects}")
    return listed(steps)


def _more_labels(found: Findings) -> str:
    choice = found.choice
    if choice is None:
        return ""
    if not choice.has_truth:
        return f"give {min(_FIRST_LABELS, found.items):,} items, picked at random, a true label"
    if choice.status == "provisional" and choice.more_items:
        return f"label about {counted(choice.more_items, 'more item')}, which should settle the choice"
    if found.match.n < _FIRST_LABELS:
        return (
            f"label {counted(_FIRST_LABELS - found.match.n, 'more item')}, to know the match within 10 points"
        )
    return ""
