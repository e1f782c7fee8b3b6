import pytest

from site_builder.core.problems import ContentError
from tests.studies.proposals.cards import BODY, results_of, write_card


@pytest.mark.parametrize("body", [BODY.split("## Falsifier")[0], BODY.replace("It does not.", " ")])
def test_a_card_without_a_falsifier_is_an_error(write, body):
    with pytest.raises(ContentError, match=r"card.md:\d+: the card has no falsifier"):
        results_of(write_card(write, body=body))


BAD_TRIAL = {
    "study": "scorings/s",
    "change": {"runs": 2},
    "falsified_if": [{"says": "x", "that": "mean(iqq) > 1"}],
}


@pytest.mark.parametrize(
    ("keys", "faults"),
    [({}, ["no falsifier", "no expected effect"]), ({"trial": BAD_TRIAL}, ["did you mean 'iqr'"])],
)
def test_all_faults_of_a_card_come_at_once(write, keys, faults):
    with pytest.raises(ContentError) as caught:
        results_of(write_card(write, body="Words.", status="accepted", self_score={"specificity": 4}, **keys))
    for fault in ("unknown key 'status'", "at most 3", *faults):
        assert fault in str(caught.value)


def test_sections_are_found_by_their_meaning_and_none_is_lost(write):
    body = (
        "Intro.\n# What is the proposed change?\nOne.\n```\n# Falsifier\n```\n## Detail\nTwo.\n"
        "# Risks\nFew.\n# Expected effect\nThree.\n# What would prove the change wrong?\nFour."
    )
    found = results_of(write_card(write, body=body))["card"].body
    assert found.change == "Intro.\n\nOne.\n```\n# Falsifier\n```\n## Detail\nTwo."
    assert (found.effect, found.falsifier, found.others) == ("Three.", "Four.", (("Risks", "Few."),))


def test_evidence_has_three_spellings_and_needs_its_tag(write):
    evidence = [{"E": "one"}, "D — two", {"tag": "E", "text": "three"}]
    card = results_of(write_card(write, evidence=evidence))["card"]
    assert [(entry.tag, entry.text) for entry in card.evidence] == [
        ("E", "one"),
        ("D", "two"),
        ("E", "three"),
    ]
    with pytest.raises(ContentError, match="no letter tag"):
        results_of(write_card(write, evidence=["seen once"]))


def distinct(number):
    words = [" ".join(f"w{number}x{part}y{n}" for n in range(12)) for part in range(3)]
    return "## Change\n{}\n## Expected effect\n{}\n## Falsifier\n{}".format(*words)


def test_near_duplicates_and_cards_with_a_common_file_link_to_each_other(write):
    write_card(write, "one", distinct(1), target_files=["src/a.py"])
    write_card(write, "copy", distinct(1))
    write_card(write, "alone", distinct(2), target_files=["b.py"])
    cards = results_of(write_card(write, "same-file", distinct(3), target_files="./src\\a.py"))
    links = {name: [(r.id, bool(r.overlap), r.files) for r in card.related] for name, card in cards.items()}
    assert links == {
        "one": [("copy", True, ()), ("same-file", False, ("src/a.py",))],
        "copy": [("one", True, ())],
        "same-file": [("one", False, ("src/a.py",))],
        "alone": [],
    }


def test_many_alike_cards_keep_few_links_and_each_is_mutual(write):
    for number in range(40):
        root = write_card(write, f"c{number:02}", distinct(0), title="Same", target_files=["a.py"])
    links = {name: {other.id for other in card.related} for name, card in results_of(root).items()}
    assert all(0 < len(others) <= 10 for others in links.values())
    assert all(name in links[other] for name, others in links.items() for other in others)


def test_a_title_heading_takes_no_part(write):
    body = results_of(write_card(write, body="# Expect fewer falsifiers\n\n" + BODY))["card"].body
    assert (body.change, body.falsifier, body.others) == ("Do it.", "It does not.", ())


@pytest.mark.parametrize("heading", ["Proposed changes", "What changes"])
def test_the_change_may_be_headed_in_the_plural(write, heading):
    assert results_of(write_card(write, body=BODY.replace("Change", heading)))["card"].body.change == "Do it."
