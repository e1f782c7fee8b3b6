import csv
import re

import numpy as np
from markupsafe import Markup


def text_of(folder):
    pages = (folder / f"{name}.html" for name in ("index", "judges", "policies"))
    return Markup("".join(page.read_text("utf-8") for page in pages).replace("<td", " <td")).striptags()


def noisy(judges, items=200):
    wrong = np.random.default_rng(0).random((items, len(judges))) < 0.1
    rows = [
        f"q{i},{'xy'[i % 2]}," + ",".join("xy"[(i + w) % 2] for w in row)
        for i, row in enumerate(wrong.tolist())
    ]
    return "\n".join([f"item,truth,{','.join(judges)}", *rows])


def test_the_baselines_page_shows_both_savings_and_what_is_left_out(built, shared):
    text = text_of(built((shared / "data/waggle/baseline-10.csv").read_text("utf-8"), strict=True))
    assert "Best guess: gpt-5.4" in text and "Next best: claude-opus-4-7" in text
    assert "gpt-5.4 alone provisional 90% (9/10) 60% to 98% 0, 0 $0.0216 21%" in text
    assert "same verdicts, for 35% less" in text
    assert "10 items cannot settle the choice" in text
    assert "Effective votes. Label more items: it takes 10 errors in all, and the judges made 4." in text


def test_a_large_panel_shows_a_few_policies_and_downloads_them_all(built):
    folder = built(noisy("abcdefghij"))
    with (folder / "policy-table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[-1]["Rule"], rows[-1]["Calls"]) == (397, "whole panel", "2000")
    assert "Of the 10 judges, only the 8 that score best are tried" in text_of(folder)
    assert "cost is counted in calls" in text_of(folder)


def test_the_line_that_the_page_offers_adopts_the_policy(built):
    votes = noisy(["no", "b: 1", "c & d"])
    line = re.search(r"policy: \{.*?\}", text_of(built(votes)))[0]
    adopted = text_of(built(votes, line, strict=True))
    assert "recommended in use" in adopted
    assert "To adopt" not in adopted


def test_the_verdicts_that_flip_are_listed_with_the_losses_first(built):
    rows = ["x,x,x,x"] * 100 + ["y,y,y,y"] * 100 + ["x,x,y,y"] * 3 + ["x,y,x,x"]
    folder = built("item,truth,a,b,c\n" + "\n".join(f"q{i},{row}" for i, row in enumerate(rows)))
    flips = (folder / "flips.csv").read_text("utf-8-sig").splitlines()
    assert flips[1:3] == ["q203,x,y,x,lost", "q200,y,x,x,gained"]


def test_pass_rates_people_and_tie_rules_each_get_their_table(built):
    votes = re.sub(r"(?m)^(q1\d\d),[xy]", r"\1,", noisy("abpq"))
    text = text_of(built(votes, "humans: [p, q]\npositive: x\ntruth_sampling: random", strict=True))
    for caption in ("raw and corrected", "Each model against each person", "Each rule for ties"):
        assert caption in text
    assert "Left out for want of data" not in text
