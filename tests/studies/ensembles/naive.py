"""The figures of `results.json` by plain loops, sharing no code with the build.

A judge's votes are a dict from the item to a (verdict, failure mode) pair, or to None for a failed vote.
"""

from collections import Counter
from itertools import combinations, permutations
from statistics import StatisticsError, correlation, covariance, fmean, variance

from scipy.stats import binomtest


def share(marks):
    marks = list(marks)
    return fmean(marks) if marks else None


def verdicts(votes):
    return {item: vote and (vote[0], "") for item, vote in votes.items()}


def has_modes(votes):
    return any(vote and vote[1] for vote in votes.values())


def alike(first, second):
    return (first, second) if has_modes(first) and has_modes(second) else (verdicts(first), verdicts(second))


def answered(first, second):
    first, second = alike(first, second)
    return [(first[item], second[item]) for item in first if first[item] and second.get(item)]


def hits(votes, truth):
    votes, truth = alike(votes, truth)
    return {item: votes[item] == truth[item] for item in votes if item in truth}


def kappa(pairs, distance=lambda a, b: a != b):
    expected = share(distance(a, b) for a, _ in pairs for _, b in pairs)
    return 1 - share(distance(a, b) for a, b in pairs) / expected if expected else None


def units(panel):
    items = {item for votes in panel for item in votes}
    return [unit for item in items if (unit := [votes[item] for votes in panel if votes.get(item)])]


def fleiss(units):
    observed = share(share(a == b for a, b in permutations(unit, 2)) for unit in units if len(unit) > 1)
    labels = {label for unit in units for label in unit}
    if observed is None or len(labels) < 2:
        return None
    chance = sum(share(unit.count(label) / len(unit) for unit in units) ** 2 for label in labels)
    return (observed - chance) / (1 - chance)


def nominal_alpha(units):
    units = [unit for unit in units if len(unit) > 1]
    votes = [label for unit in units for label in unit]
    expected = share(a != b for a, b in permutations(votes, 2))
    observed = sum(a != b and 1 / (len(unit) - 1) for unit in units for a, b in permutations(unit, 2))
    return 1 - observed / len(votes) / expected if expected else None


def decided(cast, rule, extra_vote=None):
    """The label of one item, or None, and whether it tied."""
    usable = [vote for vote in cast if vote]
    if 2 * len(usable) <= len(cast):
        return None, False
    counts = Counter(usable)
    leaders = [label for label in counts if counts[label] == max(counts.values())]
    if len(leaders) == 1 or rule == "first-in-list":
        return leaders[0], len(leaders) > 1
    return decided([*usable, extra_vote], "escalate")[0] if extra_vote else None, True


def decisions(panel, rule, extra):
    items = {item for votes in panel for item in votes}
    return {i: decided([votes[i] for votes in panel if i in votes], rule, extra.get(i)) for i in items}


def match(decisions, truth):
    labels = {item: label for item, (label, _) in decisions.items()}
    labels = labels if has_modes(truth) else verdicts(labels)
    return share(labels[item] == truth[item] for item in labels if item in truth)


def spend(costs):
    priced = [cost for cost in costs if cost is not None]
    return [sum(priced), len(priced) == len(costs)] if priced else [None, False]


def suspects(judges, truth):
    judges = judges if has_modes(truth) else [*map(verdicts, judges)]
    cast = {item: Counter(votes[item] for votes in judges if votes.get(item)) for item in truth}
    return {i for i, counts in cast.items() if any(n > max(counts[truth[i]], 1) for n in counts.values())}


def effective_votes(panel, truth):
    right, correlations = [hits(votes, truth) for votes in panel], []
    for first, second in combinations(right, 2):
        shared = [item for item in first if item in second]
        try:
            correlations.append(correlation([first[i] for i in shared], [second[i] for i in shared]))
        except StatisticsError:
            continue
    if not correlations or sum(not hit for each in right for hit in each.values()) < 10:
        return None
    k = max(sum(item in each for each in right) for item in truth)
    return k / (1 + (k - 1) * max(fmean(correlations), 0))


def corrected_rate(votes, truth, positive, sampling):
    passes = {item: vote[0] == positive for item, vote in votes.items() if vote}
    said, true = [], []
    for item in (item for item in passes if item in truth):
        said.append(passes[item])
        true.append(truth[item][0] == positive)
    rest = [passed for item, passed in passes.items() if item not in truth]
    if not rest or not true:
        return None
    if sampling == "random":
        n, spread = len(true), variance([*map(float, said + rest)])
        moved = covariance(said, true) * (n - 1) / n if n > 1 else 0
        weight = min(max(moved / (spread * (1 + n / len(rest))), 0), 1) if spread else 0
        return min(max(fmean(true) + weight * (fmean(rest) - fmean(said)), 0), 1)
    sensitivity = share(s for s, t in zip(said, true, strict=True) if t)
    specificity = share(not s for s, t in zip(said, true, strict=True) if not t)
    if sensitivity is None or specificity is None or sensitivity + specificity <= 1 + 1e-9:
        return None
    return min(max((fmean(rest) + specificity - 1) / (sensitivity + specificity - 1), 0), 1)


def advantage(model, people):
    """The model's mean share of wins, on a nominal scale."""
    shares = []
    for person in people:
        wins = []
        for item, own in person.items():
            others = [other[item] for other in people if other is not person and other.get(item)]
            if own and others and model.get(item):
                wins.append(others.count(model[item]) >= others.count(own))
        shares += [fmean(wins)] if len(wins) >= 30 else []
    return fmean(shares) if len(shares) > 1 else None


def rank_ranges(right):
    """`right` holds each judge's `hits`, by its name."""
    right, contests = {name: each for name, each in right.items() if each}, []
    for a, b in combinations(right, 2):
        if leads := [right[a][item] - right[b][item] for item in right[a] if item in right[b]]:
            won, lost = leads.count(1), leads.count(-1)
            p = binomtest(won, won + lost).pvalue if won + lost else 1
            contests.append((p, a, b) if won > lost else (p, b, a))
    ranges = {name: [1, len(right)] for name in right}
    for place, (p, winner, loser) in enumerate(sorted(contests)):
        if p * (len(contests) - place) > 0.05:
            break
        ranges[winner][1] -= 1
        ranges[loser][0] += 1
    return ranges
