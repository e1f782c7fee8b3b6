import pytest

from site_builder.core.bundled import bundled
from site_builder.core.documents import parse_yaml
from site_builder.core.problems import ContentError, Location
from site_builder.studies import ensembles
from site_builder.studies.summary import Context
from tests.studies.ensembles.studies import folder


def faults(path):
    with pytest.raises(ContentError) as raised:
        ensembles.load(path, Context())
    return [str(problem).rpartition("study/")[2] for problem in raised.value.problems]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("tiebreak: escalate", "did you mean 'tie_break'"),
        ("tie_break: first-in-line", "did you mean 'first-in-list'"),
        ("tie_break: extra-judge", "names no judge"),
        ("tie_break: {rule: escalate, judge: a}", "takes no judge"),
        ("tie_break: extra-judge:b\njudges: [a, b]", "on the panel already"),
        ("policy: {rule: cascade, then: b}", "starts with two judges"),
        ("policy: {rule: single, judges: [z]}", "not on the panel"),
        ("bands: [{name: good, from: 0.5}]", "no single lowest"),
        ("positive: q", "no label of this study"),
        ("margin: 5", "less than 1"),
        ("judges: [a, z]", "'z'"),
        ("acceptance: [{says: s, that: fleis > 0}]", "did you mean 'fleiss'"),
        ("acceptance: [{says: s, that: fleiss}]", "cannot be evaluated"),
    ],
)
def test_a_faulty_setting_is_named_at_its_line(write, line, says):
    (fault,) = faults(folder(write, f"title: T\n{line}\n"))
    assert fault.startswith("ensemble.yaml:2: ")
    assert says in fault


def test_the_faults_of_the_settings_and_the_votes_come_together(write):
    found = faults(folder(write, "labels: [p]\nweights: cubic\nacceptance: [{says: s, that: x}]\n"))
    assert [fault.partition(": ")[0] for fault in found] == [
        "ensemble.yaml:1",
        "ensemble.yaml:2",
        "ensemble.yaml:3",
        "votes.csv:4",
    ]


def test_a_folder_needs_settings_and_votes(write):
    assert "no votes" in faults(folder(write, "title: T", votes=None))[0]
    assert "no such file" in faults(write("other/votes.csv", "").parent)[0]


def test_tables_and_items_are_joined(write):
    path = folder(
        write, "title: T", items_jsonl='{"id": 1, "Truth": "p", "question": "Why?"}\n', README_txt="Hello"
    )
    (found,) = ensembles.evaluate(ensembles.load(path, Context()))
    (first,) = found.evidence.items([0])
    assert (first.id, first.truth, first.text) == ("1", "p", {"question": "Why?"})


def test_a_file_is_not_hidden_by_one_whose_name_differs_in_case(write):
    path = folder(write, "title: T", Votes_csv="item,judge,label\n1,c,p\n2,c,f\n")
    if len(list(path.iterdir())) < 3:
        pytest.skip("this file system ignores case")
    assert ensembles.load(path, Context()).criteria[0].names == ("a", "b", "c")
    assert "Notes.md is here too" in faults(folder(write, "title: T", Notes_md="One", notes_md="Two"))[0]


def test_every_faulty_item_is_named(write):
    lines = '{"id": "1"}\n{"id": 1}\n{"truth": "p"}\n[]\n{"id": "2", "truth": ["p"]}\n'
    found = faults(folder(write, "title: T", items_jsonl=lines))
    assert [line for line in range(2, 6) if any(f"items.jsonl:{line}" in f for f in found)] == [3, 4, 5]
    assert len(found) == 4


def test_files_that_are_not_read_get_a_warning(write):
    context = Context()
    ensembles.load(folder(write, "title: T", more_xls="", note_md="", **{"old/votes_csv": ""}), context)
    assert {p.location.file.rpartition("study/")[2] for p in context.problems.warnings} == {
        "more.xls",
        "note.md",
        "old/votes.csv",
    }


def test_an_extra_judge_without_votes_gets_a_warning(write):
    context = Context()
    (found,) = ensembles.evaluate(
        ensembles.load(folder(write, "title: T\ntie_break: extra-judge:z"), context)
    )
    assert "'z' has no votes" in str(context.problems.warnings[0])
    assert found.panel.unresolved == 1


def test_a_ruling_settles_a_tie_but_not_in_a_replay(write):
    study = ensembles.load(folder(write, "title: T", rulings_csv="item,label\n2,f\n"), Context())
    panel = ensembles.evaluate(study)[0].panel
    assert (panel.ties, panel.unresolved) == (1, 0)
    assert ensembles.outcomes(study)[1].escalated


def test_changed_settings_replay_the_same_votes_and_locate_their_faults(write):
    study, card = ensembles.load(folder(write, "title: T"), Context()), Location("card.md", 7)
    changed = ensembles.with_settings(study, parse_yaml("judges: [b, a]", card))
    assert [ensembles.outcomes(each)[1].label for each in (study, changed)] == [None, "p"]
    with pytest.raises(ContentError, match=r"card\.md:8: .*'z'"):
        ensembles.with_settings(study, parse_yaml("weights: linear\njudges: [z]", card))


def test_the_starter_loads_without_a_warning_and_is_accepted():
    context = Context()
    (found,) = ensembles.evaluate(ensembles.load(bundled("templates") / "starters/ensemble", context))
    assert not context.problems.warnings
    assert [check.passed for check in found.summary.checks] == [True]


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")]
)
def test_items_are_read_as_windows_saves_them(write, encoding, end):
    lines = ['{"id": 1, "truth": "P", "question": "¿Qué?"}', "", '{"ID": " 2", "Truth": "f"} ', ""]
    path = folder(write, "title: Votes", items_jsonl=end.join(lines).encode(encoding))
    (found,) = ensembles.evaluate(ensembles.load(path, Context()))
    assert found.document()["judges"]["a"]["match"]["n"] == 2
    assert found.evidence.text(0) == {"question": "¿Qué?"}
