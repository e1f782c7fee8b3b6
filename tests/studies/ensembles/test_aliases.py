import pytest

from site_builder.auditors import Auditor, Auditors
from site_builder.core.problems import Problems
from site_builder.studies import ensembles
from site_builder.studies.summary import Context
from site_builder.tables import grid_of_data


def judges(last_item, **settings):
    """Each judge's number of votes, where the rater's last vote is under their display name."""
    columns = {
        "item": ["q1", "q2", "q1", "q2", last_item],
        "judge": ["bot", "bot", "r1", "r1", "First Rater"],
        "label": ["x", "y", "x", "y", "x"],
    }
    settings = ensembles.Settings(title="Votes", **settings)
    table = ensembles.read_table([grid_of_data(columns, "votes", Problems())], settings, Problems())
    context = Context(auditors=Auditors({"r1": Auditor(name="First Rater")}))
    (criterion,) = ensembles.study_of("votes", table, settings, context).criteria
    return {name: int((criterion.votes.judge == code).sum()) for code, name in enumerate(criterion.names)}


@pytest.mark.parametrize(("settings", "name"), [({}, "r1"), ({"humans": ["First Rater"]}, "First Rater")])
def test_a_key_and_a_name_are_one_judge(settings, name):
    assert judges("q3", **settings) == {"bot": 2, name: 3}


@pytest.mark.parametrize(("item", "settings"), [("q2", {}), ("q3", {"humans": ["r1", "First Rater"]})])
def test_they_stay_apart_where_a_vote_or_a_setting_would_be_lost(item, settings):
    assert judges(item, **settings) == {"bot": 2, "r1": 2, "First Rater": 1}
