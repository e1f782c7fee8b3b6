"""Small ensembles for tests, made from a few lines of text."""

import textwrap
from typing import get_args

from site_builder.auditors import Auditor, Auditors
from site_builder.core.problems import Location
from site_builder.studies import ensembles
from site_builder.studies.ensembles.settings import DoubtCode
from site_builder.studies.summary import Context
from site_builder.tables import Given, Item, Vote

NOWHERE = Location("votes.csv")
# Votes written to a pattern are too regular to pass for real ones. The doubts have tests of their own.
ANY_DOUBT = get_args(DoubtCode)


def given(text):
    """A grid with a row an item and a column a judge. `-` is not asked, `!` failed, `no:F1` has a mode."""
    header, *rows = (line.split() for line in textwrap.dedent(text).strip().splitlines())
    votes, items = [], []
    for number, row in enumerate(rows, 1):
        for judge, cell in zip(header, row, strict=True):
            label, _, mode = cell.partition(":")
            if judge == "truth" and cell != "-":
                items.append(Item(NOWHERE, f"q{number}", label, mode))
            elif cell != "-":
                votes.append(Vote(NOWHERE, f"q{number}", judge, None if cell == "!" else label, mode))
    return Given(votes, items)


def context_of(private=False, **auditors):
    return Context(Auditors({name: Auditor(**entry) for name, entry in auditors.items()}, private=private))


def study(votes, context=None, **settings):
    """`votes` is a grid for `given`, a `Given` or a path."""
    context, settings = context or Context(), ensembles.Settings(title="Votes", accept=ANY_DOUBT, **settings)
    table = ensembles.read_table(
        [given(votes) if isinstance(votes, str) else votes], settings, context.problems
    )
    return ensembles.study_of("votes", table, settings, context)


def result(votes, context=None, **settings):
    (only,) = ensembles.evaluate(study(votes, context, **settings))
    return only


def vote(item, judge, label, **rest):
    return Vote(NOWHERE, item, judge, label, **rest)


def judge(found, name):
    return next(each for each in found.judges if each.identity.id == name)


def pair(found, *names):
    return next(each for each in found.document()["pairs"] if set(each["judges"]) == set(names))


def folder(write, settings, votes="item,judge,label\n1,a,p\n1,b,p\n2,a,f\n2,b,p\n", **files):
    """A study's folder. In the names of further files, `_` stands for the dot."""
    for name, text in {"votes_csv": votes, **files}.items():
        if text is not None:
            write(f"study/{name.replace('_', '.')}", text)
    return write("study/ensemble.yaml", settings).parent
