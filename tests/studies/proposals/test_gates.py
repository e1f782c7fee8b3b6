import re

import pytest
from click.testing import CliRunner

from site_builder.cli import main
from tests.studies.proposals.cards import results_of, write_card
from tests.studies.scorings.test_veto import scoring


def card(write, kill_if, that, **trial):
    falsifiers = [{"says": "It kills too many", "that": that, **trial.pop("claim", {})}]
    given = {"study": "scorings/s", "change": {"kill_if": kill_if}, "falsified_if": falsifiers, **trial}
    return write_card(write, body="", trial=given)


def command(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)])


@pytest.mark.parametrize(
    ("kill_if", "killed", "reads"),
    [
        ("min(medians) == 0", "hollow", "min(medians_before) == 0"),
        ("max(mean_spreads) >= 2", "split", "any(gap >= 2 for gap in mean_spreads)"),
    ],
)
def test_a_veto_is_tried_from_a_card(write, kill_if, killed, reads):
    scoring(write)
    only = f"count(flipped) == 1 and count(item == '{killed}' and flipped and vetoed and {reads}) == 1"
    root = card(write, kill_if, "count(vetoed_before) > 0", expect=[{"says": "One dies", "that": only}])
    trial = results_of(root)["card"].trial
    assert (trial.falsifier, trial.effect) == ("survived", "met")


@pytest.mark.parametrize(
    ("that", "trial", "publish", "status"),
    [
        ("count(flipped) > 0", {"gate": True}, "evidence", 1),
        ("count(flipped) > 0", {"gate": True}, "none", 1),
        ("count(flipped) > 0", {}, "evidence", 0),
        ("count(flipped) > 1", {"gate": True}, "evidence", 0),
        ("count(flipped) > 0", {"gate": True, "claim": {"among": {"first": 9}}}, "evidence", 0),
    ],
)
def test_check_fails_while_a_gating_trial_is_falsified(write, that, trial, publish, status):
    scoring(write, publish=publish)
    done = command("check", card(write, "min(medians) == 0", that, **trial))
    assert done.exit_code == status
    assert ("It kills too many" in done.output) == bool(status)


def test_a_bare_card_shows_only_its_trial(write):
    scoring(write, kill_if="max(mean_spreads) >= 2")
    root = card(write, "min(medians) == 0", "count(flipped) > 0", gate=True)
    assert "the gate of proposals/card fails" in command("build", root).output
    page = (root / "public/proposals/card.html").read_text(encoding="utf-8")
    main_part = page[page.index("<main") : page.index("</main>")]
    assert re.findall(r'<h2 id="([\w-]+)"', main_part)[0] == "trial"
    assert not re.search("council|filter|meta_genesis", main_part)
    assert "1 gating trial is falsified" in (root / "public/index.html").read_text(encoding="utf-8")
    assert "killed by veto" in (root / "public/scorings/s/index.html").read_text(encoding="utf-8")


def test_a_card_without_sections_is_not_put_to_reviewers(write):
    scoring(write)
    write("content/auditors.yaml", "m: {command: [judge]}\nn: {command: [judge]}")
    write("content/site.yaml", "title: B\nreview: {filter: m, floor: 9, advocates: [m, n], council: [m, n]}")
    assert not results_of(card(write, "min(medians) == 0", "count(flipped) > 0"))["card"].reviewed
