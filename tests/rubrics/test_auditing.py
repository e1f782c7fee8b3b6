import unicodedata
from decimal import Decimal

import pytest

from site_builder.rubrics import (
    RuleCache,
    Subject,
    Unscorable,
    audit,
    explain_part,
    explain_score,
    explanation,
)
from tests.rubrics.sample import ESSAY, audited, refusals, rubric_of

WORDS = """
inputs: {text: {type: text, optional: true}, land: {type: text, optional: true}}
keywords:
  tone:
    in: text
    by: land
    tiers: {faint: 0.1, loud: 0.5}
    lexicons:
      north: {for: [NO, se], loud: [Blåbær], faint: [eis]}
      south: {for: [ES], loud: [olé]}
      anywhere: {faint: [hello]}
parts: {p: {weight: 100, rule: tone if known(tone) else 1}}
"""


def test_without_outputs_an_audit_gives_score_caps_and_tier(tmp_path):
    done = audited(rubric_of(tmp_path, ESSAY), argument=3, cited=True)
    assert done.output == {"score": 80, "caps": [], "tier": "pass"}


@pytest.mark.parametrize(
    ("given", "score", "listed", "binds", "lifted"),
    [
        ({"argument": 4, "copied": True}, 49, ["copied_text"], [True], 0),
        ({"argument": 1, "copied": True}, 20, ["copied_text"], [False], 0),
        ({"argument": 4, "copied": True, "owned_up": True}, 80, [], [], 1),
        ({"argument": 4, "owned_up": True}, 80, [], [], 0),
    ],
)
def test_a_cap_is_listed_whether_or_not_it_binds(tmp_path, given, score, listed, binds, lifted):
    done = audited(rubric_of(tmp_path, ESSAY), **given)
    assert (done.score, done.output["caps"], len(done.lifted)) == (score, listed, lifted)
    assert [done.binds(cap) for cap in done.caps] == binds


@pytest.mark.parametrize(
    ("x", "decimals", "score"), [("0.245", 0, "25"), ("0.005", 0, "1"), ("0.2465", 1, "24.7")]
)
def test_a_half_rounds_up(tmp_path, x, decimals, score):
    rubric = rubric_of(
        tmp_path, f"{{inputs: {{x: number}}, decimals: {decimals}, parts: {{p: {{weight: 100, rule: x}}}}}}"
    )
    assert str(audited(rubric, x=Decimal(x)).score) == score


def test_thirds_that_make_a_half_round_up(tmp_path):
    rubric = rubric_of(tmp_path, "{inputs: {x: number}, parts: {p: {weight: 7.5, rule: x / 3}}}")
    assert audited(rubric, x=1).score == 3


def test_boosts_keep_a_share_from_0_to_1(tmp_path):
    rubric = rubric_of(
        tmp_path,
        """
        inputs: {up: boolean}
        parts:
          p: {weight: 10, rule: 0.5, boosts: {good: {add: 0.8, when: up}, bad: {add: -0.8, when: not up}}}
        """,
    )
    high, low = audited(rubric, up=True), audited(rubric, up=False)
    assert (high.score, low.score) == (10, 0)
    assert explain_part(high, high.parts[0]) == "0.5 by its rule + 0.8 for good, held at 1"
    assert explain_part(low, low.parts[0]) == "0.5 by its rule − 0.8 for bad, held at 0"


def test_a_rule_that_leaves_the_scale_is_not_quietly_clamped(tmp_path):
    rubric = rubric_of(tmp_path, ESSAY.replace("argument / 4", "argument"))
    (problem,) = refusals(lambda: audited(rubric, argument=3))
    assert problem.startswith("rubric.yaml:9: the part 'argument' comes to 3, but a share is from 0 to 1")


def test_unknown_stays_unknown(tmp_path):
    rubric = rubric_of(
        tmp_path,
        """
        inputs: {x: {type: number, optional: true}, y: {type: number, optional: true}}
        values: {twice: 2 * y}
        parts: {p: {weight: 1, rule: x}}
        outputs:
          twice: twice
          size: {first: [{value: big, when: y > 5}, {value: small}]}
        """,
    )
    assert audited(rubric, x=1).output == {"twice": None, "size": None}
    assert audited(rubric, x=1, y=1).output == {"twice": 2, "size": "small"}
    with pytest.raises(Unscorable, match="x is unknown"):
        audited(rubric, y=1)


def test_a_cap_in_doubt_leaves_no_score_unless_it_is_lifted(tmp_path):
    rubric = rubric_of(
        tmp_path,
        ESSAY.replace("copied: {type: boolean, default: false", "copied: {type: boolean, optional: true"),
    )
    assert audited(rubric, argument=4, owned_up=True).score == 80
    with pytest.raises(Unscorable, match="copied is unknown"):
        audited(rubric, argument=4)


@pytest.mark.parametrize(
    ("text", "land", "score"),
    [
        ("BLÅBÆRSYLTETØY", "no", 50),
        (unicodedata.normalize("NFD", "blåbær"), " SE ", 50),
        ("reis og blåbær", "NO", 50),
        ("reis", "NO", 10),
        ("weiß", "NO", 0),
        ("olé", "NO", 0),
        ("olé", "MX", 50),
        ("olé", None, 50),
        ("hello", "ES", 10),
        (None, "ES", 100),
    ],
)
def test_keywords(tmp_path, text, land, score):
    assert audited(rubric_of(tmp_path, WORDS), text=text, land=land).score == score


def test_a_shared_cache_tells_true_from_1(tmp_path):
    rubric = rubric_of(tmp_path, "{inputs: {x: list}, parts: {p: {weight: 1, rule: 1 if true in x else 0}}}")
    cache = RuleCache()
    assert [audit(rubric, Subject(rubric, {"x": [x]}, cache)).score for x in (True, 1)] == [1, 0]


def test_the_explanation_has_each_part_and_cap(tmp_path):
    done = audited(rubric_of(tmp_path, ESSAY), argument=3, cited=True, copied=True)
    assert explanation(done) == {
        "parts": {
            "argument": {"weight": 80, "share": 0.75, "points": 60, "boosts": {}},
            "research": {"weight": 20, "share": 1, "points": 20, "boosts": {"source": 1}},
        },
        "keywords": {},
        "uncapped_score": 80,
        "caps": {"copied_text": {"at": 49, "binds": True}},
        "lifted_caps": [],
        "absent_inputs": ["owned_up"],
    }


def test_a_sum_just_short_of_a_half_is_not_shown_as_one(tmp_path):
    rubric = rubric_of(tmp_path, "{inputs: {x: number}, parts: {p: {weight: 100, rule: x}}}")
    assert (
        explain_score(audited(rubric, x=Decimal("0.74499")))[0]
        == "The parts add up to 74.499, which rounds to 74."
    )
