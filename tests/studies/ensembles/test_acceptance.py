import pytest

from site_builder.core.problems import ContentError
from site_builder.studies import ensembles
from site_builder.studies.ensembles.acceptance import NAMES
from site_builder.studies.summary import Context
from tests.studies.ensembles.studies import context_of, folder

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


GRADED = "item,v1,v2,truth\n" + "".join(
    f"{n},{'p' if n < 8 else 'f'},{'p' if n < 3 else 'f'},{'p' if n < 7 else 'f'}\n" for n in range(10)
)


def judge_check(write, rule, context=None):
    path = folder(write, f"title: T\nacceptance:\n  - says: It holds\n    that: {rule}\n", GRADED)
    return ensembles.evaluate(ensembles.load(path, context or Context()))[0].summary.checks[0]


@pytest.mark.parametrize(
    ("rule", "passed", "detail"),
    [
        ("judge('v1', 'match') >= 0.9", True, "judge('v1', 'match') is 0.9"),
        ('judge("V2","match") >= 0.9', False, "judge('v2', 'match') is 0.6"),
        ("judge('v1', 'match_low') >= 0.6", False, "is 0.5958"),
        ("judge('v1', 'recall.f') < judge('v2', 'recall.f') and items == 10", True, "is 0.6667"),
        ("judge('v1', 'failed') == 0", True, "is 0"),
        ("judge('v1', 'cost_usd') < 1", False, "is unknown"),
        ("judge('v1', 'alt_test.advantage') < 1", False, "is unknown"),
    ],
)
def test_a_rule_reads_one_judges_figures(write, rule, passed, detail):
    found = judge_check(write, rule)
    assert found.passed == passed
    assert detail in found.detail


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("judge('v3', 'match') > 0", "not in this study"),
        ("judge('v1', 'mach') > 0", "no figure 'mach'.*'match'"),
        ("judge('v1', 'recall.q') > 0", "no figure 'recall.q'"),
        ("judge(v1, match) > 0", "2 texts in quotes"),
        ("judge('v1') > 0", "2 texts in quotes"),
    ],
)
def test_a_wrong_judge_or_figure_is_an_error(write, rule, message):
    with pytest.raises(ContentError, match=rf"ensemble.yaml:4: .*{message}"):
        judge_check(write, rule)


def test_an_anonymous_judge_is_not_named(write):
    found = judge_check(write, "judge('v1', 'match') >= 0.9", context_of(v1={"anonymous": True}))
    assert found.passed
    assert "v1" not in found.detail
