import html
import re
import shutil

import pytest

from site_builder.auditors import load_auditors
from site_builder.commands.build import build
from site_builder.core.bundled import bundled
from site_builder.core.problems import ContentError, Problems
from site_builder.site.drills import feedback_of, worksheet_of
from site_builder.studies import drills
from site_builder.studies.summary import Context
from tests.studies.drills.sample import HEADER, bare, candidate, keyed, load, save, sheet

ROUNDED = sheet(list="6,5,5,54,60,AGREE,2,no,UNKNOWN")


def site(root, definition=None, files=None, **attempts):
    """Each published file's text, by its path."""
    save(root, definition, files, **attempts)
    public = build(root).index.parent
    paths = [path for path in public.rglob("*") if path.is_file()]
    return {path.relative_to(public).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def test_the_page_says_what_decided_and_what_is_only_declared(tmp_path):
    drill = bare(
        candidate("first", milli=600, S={"S1": 90}, blend=49),
        candidate("second", convergence=True, unknown_fields=["cost"]),
        candidate("third", 2, 5, 9, verified=False, S={"S3": 10}),
        scope_guardrail="Only the forms.",
    )
    files = site(tmp_path, drill)
    page = words("".join(files[f"drills/d/{name}.html"] for name in ("index", "key", "self-test")))
    for said in (
        "the key's blend for first is 49, not 50",
        "Scope. Only the forms.",
        "its novelty of 9 is capped at A + 3 = 5",
        "The tie-break on novelty in thousandths decided",
        "declared",
        "UNKNOWN",
        "Quick to scan",
    ):
        assert said in page


def test_a_trap_is_on_the_feedback_and_on_the_auditors_page(tmp_path):
    files = site(tmp_path, one=ROUNDED, two=sheet(copy=None), three=sheet())
    for path in ("drills/d/attempts/one.html", "auditors/one.html"):
        assert "Trap: rounding." in words(files[path])
        assert "54.5, which rounds half up to 55" in words(files[path])
    assert "Trap:" not in words(files["auditors/three.html"])
    assert "Agreement among 3 raters" in files["drills/d/raters.html"]


def test_a_demonstration_does_not_set_what_the_group_goes_over(tmp_path):
    listed = {"../../auditors.yaml": "demo: {demonstration: true}"}
    files = site(tmp_path, files=listed, demo=ROUNDED, real=sheet(copy=None))
    assert "Go over the convergence trap first. It caught 1 rater." in words(files["drills/d/index.html"])
    assert [line.split(",")[0] for line in files["drills/d/mistakes.csv"].splitlines()[1:]] == ["convergence"]


def test_figures_and_anonymous_hold_in_every_file(tmp_path):
    drill = keyed(publish="figures", anonymous=True, method="MARKED")
    drill["candidates"][0] |= {"title": "MARKED", "content": "MARKED", "short": "MARKED", "blend": 80}
    drill["candidates"][0]["unknown_fields"] = ["MARKED"]
    files = site(tmp_path, drill, marked=sheet(card="9,8,6,81,60,DIVERGE,1,no,MARKED"), other=ROUNDED)
    ours = {path: text for path, text in files.items() if not re.match(r"methods|static/(?!search)", path)}
    assert [path for path, text in ours.items() if "MARKED" in text or re.search(r"\b80\.5\b", text)] == []
    assert [path for path, text in ours.items() if "drills/" in path and "marked" in path + text] == []
    assert [path for path, text in ours.items() if "drills/" in path and re.search(r"\b81\b", text)] == []
    assert not any("worksheet" in path for path in ours)


def test_users_text_stays_text(tmp_path):
    planted = "=<img src=x>{{ 7*7 }}"
    drill = bare(
        candidate(
            planted, title=planted, content=planted, short=planted, unknown_fields=[planted], S={planted: 1}
        ),
        dimensions={planted: {"name": planted, "meaning": planted, "informs": "actual"}},
        score_names={"actual": planted},
        title=planted,
        description=planted,
        scope_guardrail=planted,
    )
    drill["baseline"]["name"] = planted
    rows = f"auditor,{HEADER}\n../{planted},{planted},5,5,5,49,60,A,1,,{planted}x"
    files = site(tmp_path, drill, {"attempts.csv": rows})
    assert [path for path, text in files.items() if path.endswith(".html") and "<img" in text] == []
    assert planted in words(files["drills/d/worksheet.html"])
    assert [
        path for path, text in files.items() if path.endswith(".csv") and re.search(r'(^|,)"?=', text, re.M)
    ] == []
    assert sum(path.startswith("drills/d/attempts/") and path.endswith(".html") for path in files) == 1


def test_the_blank_csv_is_there_whatever_is_published_and_reads_back_once_filled_in(tmp_path):
    _, blank = worksheet_of(load(tmp_path, bare(candidate("=a"), publish="none")))
    assert blank.text.splitlines() == [f"\ufeff{HEADER}", "'=a,,,,,,,,,"]
    filled = blank.text.replace(",,,,,,,,,", ",5,5,5,50,60,agree,1,,")
    assert drills.evaluate(load(tmp_path, bare(candidate("=a")), r=filled)).grades[0].passed


def test_feedback_is_found_by_the_real_name_and_shows_the_stand_in(tmp_path):
    drill = load(tmp_path, keyed(anonymous=True), first=ROUNDED, second=sheet())
    page = feedback_of(drill, "FIRST")
    assert page.title.startswith("Feedback: person-")
    assert "rounding trap" in page.lead
    with pytest.raises(ContentError, match="no attempt by 'secnd'; did you mean 'second'"):
        feedback_of(drill, "secnd")


def test_the_starter_passes_its_own_checks_without_a_warning(tmp_path):
    context = Context()
    folder = shutil.copytree(bundled("templates") / "starters" / "drill", tmp_path / "d")
    assert drills.evaluate(drills.load(folder, context)).document()["self_test"] == {"passed": 9, "total": 9}
    assert list(context.problems) == []


def test_the_example(example):
    problems = Problems()
    context = Context(load_auditors(example / "auditors.yaml", problems), problems)
    result = drills.evaluate(drills.load(example / "drills" / "triage", context))
    document = result.document()
    assert [one.blend for one in result.evidence.solution.ranked] == [81, 55, 51, 47]
    assert document["self_test"] == {"passed": 10, "total": 10}
    assert document["attempts"]["demo-clean"] == {"passed": True, "exact": True, "traps": []}
    assert document["attempts"]["demo-rounding"]["traps"] == ["rounding"]
    assert [one.auditor.id for one in result.grades if not one.auditor.demonstration] == ["smollm2-1.7b"]
    assert list(problems) == []
