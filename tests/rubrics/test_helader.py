"""The example's rubric against the published one, by way of a second, plain implementation."""

import json
import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest

from site_builder.core.documents import load_json
from site_builder.core.problems import Problems
from site_builder.rubrics import Keywords, RuleCache, Subject, audit, load_rubrics, prompt_text
from tests.rubrics.sample import audited

LEXICONS = {"ES": "es", "IT": "it", "US": "en-US", "GB": "en-UK", "UK": "en-UK", "FR": "fr", "PT": "pt"}
LEXICONS |= {"BR": "pt", "DE": "de", "AT": "de", "CH": "de", "JP": "ja"}
BOOSTS = {"formulamaps_certificate": "0.6", "supplier_invoice": "0.3", "own_recipes": "0.05"}


@pytest.fixture(scope="module")
def rubric(example):
    return load_rubrics(example / "rubrics", Problems())["helader-ia-1.6"]


@pytest.fixture(scope="module")
def published(shared):
    found = json.loads((shared / "reference" / "helader-ia-1.6.json").read_text("utf-8"))
    del found["artisanal_keywords"]["_note"]
    return found


def artisanal(shop, published):
    text = f"{shop['name']} {shop['description']}".lower()
    lexicons = published["artisanal_keywords"]
    chosen = [lexicons[LEXICONS[shop["country"]]]] if shop["country"] in LEXICONS else lexicons.values()
    worths = {"strong": "0.5", "medium": "0.3", "weak": "0.1"}
    found = [worths[tier] for one in chosen for tier, words in one.items() if any(w in text for w in words)]
    objects = {item["type"] for item in shop["evidence_provided"] if isinstance(item, dict)}
    added = [max(found, default="0"), *(add for key, add in BOOSTS.items() if key in objects)]
    added += ["0.15"] if objects & {"workshop_photo", "workshop_video"} else []
    return min(1, sum(map(Fraction, added)))


def plainly(shop, published):
    reviews, photos = min(shop["review_count"], 3000), len(shop["photos_urls"])
    raw = 15 * max(0, Fraction(shop["rating"]) - 3) + 20 * artisanal(shop, published)
    raw += 25 * Fraction(math.log10(reviews) / math.log10(3000)) if reviews else 0
    raw += 3 * (len(shop["description"]) > 50) + (4 if photos >= 5 else 2 if photos else 0)
    score = math.floor(raw + 3 * bool(shop["google_place_id"]) + Fraction(1, 2))
    keys = {item["type"] if isinstance(item, dict) else item for item in shop["evidence_provided"]}
    rules = {rule["id"]: rule for rule in published["disqualifiers"]}
    proof = keys & set(rules["premium_franchise"]["evidence_lift_accepted_keys"])
    holds = {
        "industrial_franchise": shop["tipo"] == "industrial_franchise",
        "premium_franchise": shop["tipo"] == "premium_franchise" and not proof,
        "bar_with_ice_cream": shop["tipo"] == "bar_with_ice_cream",
        "freezer_only_no_proof": shop["tipo"] == "freezer_only" and not proof,
        "third_bola_requires_production_proof": score >= 75 and not proof,
        "industrial_base_core": "industrial_base_core" in keys,
    }
    caps = [name for name in holds if holds[name]]
    score = min([score, *(25 * rules[name]["max_bolas"] + 24 for name in caps)])
    return score, min(score // 25, 3), caps


def some_shop(chance, published):
    words = [w for one in published["artisanal_keywords"].values() for tier in one.values() for w in tier]
    keys = [*published["disqualifiers"][1]["evidence_lift_accepted_keys"], *BOOSTS, *BOOSTS]
    keys += ["workshop_photo", "workshop_video", "industrial_base_core", "unheard_of"] * 2
    return {
        "name": chance.choice(["", chance.choice(words).upper()]),
        "description": chance.choice(["", chance.choice(words)]).ljust(chance.choice([0, 50, 51, 51]), "."),
        "country": chance.choice([*LEXICONS, "MX", ""]),
        "rating": Decimal(chance.choice([0, 50, 50, chance.randint(25, 50), chance.randint(40, 50)])) / 10,
        "review_count": chance.choice([0, 1, 3000, 9000, chance.randint(2, 2999)]),
        "photos_urls": ["x"] * chance.choice([0, 1, 4, 5, 6]),
        "google_place_id": chance.choice(["", "x", "x"]),
        "tipo": chance.choice(
            [
                "",
                "artisan_franchise",
                "industrial_franchise",
                "premium_franchise",
                "bar_with_ice_cream",
                "freezer_only",
            ]
        ),
        "evidence": chance.sample(keys, 2),
        "evidence_provided": [
            chance.choice([k, {"type": k}]) for k in chance.sample(keys, chance.randint(0, 3))
        ],
    }


def test_it_scores_as_a_plain_implementation_does(rubric, published):
    chance, cache, seen = random.Random(16), RuleCache(), set()
    for _ in range(1_500):
        shop = some_shop(chance, published)
        output = audit(rubric, Subject(rubric, shop, cache)).output
        assert (output["score"], output["bolas"], output["disqualifiers_applied"]) == plainly(
            shop, published
        ), shop
        seen.update([output["bolas"], *output["disqualifiers_applied"]])
    assert len(seen) == 4 + 6


def test_its_keywords_are_the_published_ones(rubric, published):
    (keywords,) = [value for value in rubric.values if isinstance(value, Keywords)]
    ours = {one.name: {tier: list(words) for tier, words in one.words.items()} for one in keywords.lexicons}
    assert ours == published["artisanal_keywords"]


def test_the_published_cases_score_as_published(rubric, shared):
    cases = load_json((shared / "reference" / "conformance-suite.json").read_text("utf-8"))["tests"]
    assert [audited(rubric, **case["input"]).score for case in cases] == [
        78,
        43,
        55,
        35,
        0,
        78,
        78,
        15,
        74,
        85,
        74,
    ]


def test_every_field_may_be_null(rubric):
    assert audited(rubric, **dict.fromkeys(rubric.inputs)).output == audited(rubric).output
    assert audited(rubric).output["confidence"] == "insufficient"


def test_the_gate_looks_at_the_rounded_score(rubric):
    shop = {
        "description": "obrador".ljust(51),
        "review_count": 3000,
        "photos_urls": ["x"] * 5,
        "google_place_id": "x",
    }
    assert audited(rubric, rating=Decimal("4.97"), **shop).caps
    assert not audited(rubric, rating=Decimal("4.96"), **shop).caps


def test_its_description_has_every_rule_and_is_short(rubric):
    text = prompt_text(rubric)
    rules = [rule for value in rubric.values for rule in value.rules] + [cap.when for cap in rubric.caps]
    assert all(rule.text in text for rule in rules)
    assert len(text) < 6_500
