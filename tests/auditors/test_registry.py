from site_builder.auditors import load_auditors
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
