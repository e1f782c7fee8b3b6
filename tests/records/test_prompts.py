from decimal import Decimal

import pytest

from site_builder.core.problems import ContentError, Location
from site_builder.records import Prompt

ITEM = {
    "answer": "<b>{{ truth }}</b>",
    "Model answer": "é",
    "truth": "pass",
    "items": [1, None],
    "none": None,
}


def render(text, item=ITEM):
    return Prompt(text, Location("e.yaml", 4), withheld=["truth"]).render(item, Location("items.jsonl", 9))


@pytest.mark.parametrize(
    ("text", "rendered"),
    [
        ("{{ answer }}\n", "<b>{{ truth }}</b>"),
        ('{{ item["Model answer"] }}', "é"),
        ("{{ item.items }}|{{ none }}|{{ true }}", "[1, null]||true"),
        ("{{ answer | tojson }}", '"<b>{{ truth }}</b>"'),
        ("{{ hint | default('-') }}{% if hint is defined %}!{% endif %}", "-"),
        ("{{ item.get('truth') }}{{ 2 * 3 }}", "6"),
    ],
)
def test_fields_arrive_as_they_are(text, rendered):
    assert render(text) == rendered


def test_a_number_keeps_its_digits():
    assert render("{{ v }}", {"v": Decimal("1.10")}) == "1.10"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a\n{{ answer", "e.yaml:4: line 2 of the prompt is not valid Jinja"),
        ("{{ truth }}", "e.yaml:4: the prompt uses 'truth', which no judge may see"),
        (
            "{{ anser }}",
            "items.jsonl:9: the prompt at e.yaml:4 needs the field 'anser'; did you mean 'answer'",
        ),
        ("{{ item.truth }}", "needs what is not there"),
        ("{{ answer.__class__.__mro__ }}", "unsafe"),
        ("{% include 'auditors.yaml' %}", "cannot be filled in"),
        ("{{ answer * 999999999 }}", "multiplies only numbers"),
        ("{{ 9 ** 999999999 }}", "no powers"),
        ("{{ items | random }}", "random"),
        ("{{ answer.upper }}", "cannot be filled in"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{% for _ in 'abc' %}{{ answer | center(900000) }}{% endfor %}", "passes the limit"),
    ],
)
def test_a_bad_prompt_is_a_located_error(text, said):
    with pytest.raises(ContentError) as raised:
        render(text)
    assert said in str(raised.value)
