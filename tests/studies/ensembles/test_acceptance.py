import pytest

from site_builder.studies import ensembles
from site_builder.studies.ensembles.acceptance import NAMES
from site_builder.studies.summary import Context
from tests.studies.ensembles.studies import folder

VOTES = "item,judge,label,cost_usd\n1,a,p,1\n1,b,p,1\n2,a,f,1\n2,b,f,\n3,a,f,1\n3,b,,1\n"


def check(write, rule):
    path = folder(write, f"title: T\nacceptance:\n  - says: It holds\n    that: {rule}\n", VOTES)
    return ensembles.evaluate(ensembles.load(path, Context()))[0].summary.checks[0]


@pytest.mark.parametrize(
    ("rule", "passed", "detail"),
    [
        ("fleiss >= 0.8 and items == 3", True, "fleiss is 1 and items is 3"),
        ("fleiss_low >= 0.8", False, "fleiss_low is"),
        ("unresolved == 0", False, "unresolved is 1"),
        ("parse_rate > 0.83333", True, "parse_rate is 0.833333"),
        ("match < 0.5", False, "match is unknown"),
        ("not match < 0.5", False, "match is unknown"),
        ("cost_usd <= 100", False, "cost_usd is unknown"),
    ],
)
def test_a_criterion_is_met_only_by_known_figures(write, rule, passed, detail):
    found = check(write, rule)
    assert (found.passed, found.location.line) == (passed, 4)
    assert detail in found.detail


def test_every_name_has_a_figure(write):
    assert check(write, " and ".join(f"(known({name}) or true)" for name in NAMES)).passed
