import pytest

from site_builder.auditors import Auditor, Auditors, load_auditors
from site_builder.core.privacy import exported_person
from site_builder.core.problems import Problems

LISTED = """
lead: {name: The lead rater, kind: human, family: north, anonymous: true}
bot: {kind: model, chat: "openai:m"}
rater:
"""


def test_only_an_auditor_with_a_connection_is_live(write):
    auditors = load_auditors(write("auditors.yaml", LISTED), Problems())
    assert [name for name in ("lead", "bot", "rater", "unlisted") if auditors.is_live(name)] == ["bot"]


def test_anonymity_hides_people_spares_models_and_yields_to_a_private_build(write):
    path = write("auditors.yaml", LISTED)
    public, private = (load_auditors(path, Problems(), private=private) for private in (False, True))
    hidden = public.identity("lead")
    assert (hidden.id[:7], hidden.name[:7], hidden.family) == ("person-", "person-", None)
    assert public.identity("rater", anonymous=True).id.startswith("person-")
    assert public.identity("bot", anonymous=True).id == "bot"
    assert private.identity("lead").name == "The lead rater"


def test_every_bad_entry_is_reported_and_the_good_ones_are_kept(write):
    problems = Problems()
    auditors = load_auditors(
        write("auditors.yaml", "a: {kind: robot}\nb: {http: 'http://h'}\nc: 4"), problems
    )
    assert [problem.location.line for problem in problems] == [1, 3]
    assert auditors.is_live("b")


SPELLED = """
zoé: {name: First Rater, anonymous: true}
bot: {name: The Bot, kind: model, family: north, chat: "openai:m"}
twin-1: {name: Twin, anonymous: true}
twin-2: {name: Twin}
"""


@pytest.fixture
def spelled(write):
    return load_auditors(write("auditors.yaml", SPELLED), Problems(), salt="s")


@pytest.mark.parametrize("name", ["Zoé", " ZOE\u0301", "ｚｏé", "zo\u200bé", "first\u00a0 rater"])
def test_every_spelling_of_an_anonymous_auditor_has_one_stand_in(spelled, name):
    assert spelled.identity(name) == spelled.identity("zoé")
    assert spelled.identity(name).id.startswith("person-")


@pytest.mark.parametrize("name", ["BOT", "the bot"])
def test_another_spelling_keeps_its_id_gains_the_details_and_is_not_asked(spelled, name):
    identity = spelled.identity(name)
    assert (identity.id, identity.name, identity.kind, identity.family) == (name, "The Bot", "model", "north")
    assert not spelled.is_live(name)


def test_a_name_that_may_mean_an_anonymous_auditor_is_hidden(spelled):
    assert spelled.find("twin") is None
    assert spelled.identity("twin").id.startswith("person-")
    assert spelled.identity("twin").id != spelled.identity("twin-1").id


def test_two_names_of_one_auditor_stay_two_in_a_study(spelled):
    found = spelled.identities(["First Rater", "ZOÉ", "The Bot", "bot"])
    assert found["ZOÉ"] == spelled.identity("zoé")
    assert found["First Rater"].id.startswith("person-")
    assert len({identity.id for identity in found.values()}) == 4


def test_a_person_from_an_export_is_published_under_the_salt():
    name = exported_person("rater-1")
    ids = {Auditors(salt=salt).identity(f"{name} (tone)").id for salt in ("one", "two")}
    assert len(ids) == 2
    assert all(name[-8:] not in each and each.endswith(" (tone)") for each in ids)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Ask ANA, not Ben.", "Ask [name], not Ben."),
        ("first\nrater said so; First's note", "[name] said so; [name]'s note"),
        ("see ana_notes, 評者甲のメモ", "see [name]_notes, [name]のメモ"),
        ("the first banana, b, ana.b@example.com", "the first banana, b, ana.b@example.com"),
    ],
)
def test_hidden_names_are_taken_out_of_sentences(text, shown):
    hidden = Auditor(anonymous=True)
    listed = {"ana": Auditor(anonymous=True, name="First Rater"), "b": hidden, "評者甲": hidden}
    assert Auditors(listed).redacted(text) == shown
    assert Auditors(listed, private=True).redacted(text) == text
