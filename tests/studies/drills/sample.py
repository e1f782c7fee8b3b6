"""A small drill and its right sheet, for tests to spoil one thing at a time."""

import copy
import json

from site_builder.studies import drills
from site_builder.studies.summary import Context

HEADER = "candidate,actual,potential,novelty,blend,baseline,band,rank,convergence,unknown"
RIGHT = {
    "card": "9,8,6,81,60,DIVERGE,1,no,UNKNOWN",
    "memo": "5,4,5,47,60,AGREE,4,no,UNKNOWN",
    "list": "6,5,5,55,60,STRONG_AGREE,2,no,UNKNOWN",
    "copy": "6,4,5,51,60,AGREE,3,yes,UNKNOWN",
}


def candidate(name, actual=5, potential=5, novelty=5, milli=500, **more):
    scores = {"actual": actual, "potential": potential, "novelty_scale": novelty, "novelty_milli": milli}
    return {"id": name, "title": f"The {name}", **scores, **more}


def bare(*candidates, **settings):
    return {"baseline": {"name": "panel", "value": 60}, "candidates": list(candidates), **settings}


def keyed(**settings):
    """Four candidates with a whole answer key."""
    rate = ["pass rate: UNKNOWN (not counted)"]
    return copy.deepcopy(
        bare(
            candidate("card", 9, 8, 6, blend=81, band="DIVERGE", rank=1, unknown_fields=["legibility"]),
            candidate("memo", 5, 4, 5, blend=47, band="AGREE", rank=4, unknown_fields=["use"]),
            candidate("list", 6, 5, 5, blend=55, band="STRONG_AGREE", rank=2, unknown_fields=rate),
            candidate(
                "copy", 6, 4, 5, blend=51, band="AGREE", rank=3, unknown_fields=rate, duplicate_of="list"
            ),
            ranking=["card", "list", "copy", "memo"],
            agreement_tally={"STRONG_AGREE": 1, "AGREE": 2, "DIVERGE": 1},
            **settings,
        )
    )


def sheet(**rows):
    """The right sheet, with some rows replaced. None leaves a row out."""
    return "\n".join([HEADER, *(f"{name},{row}" for name, row in (RIGHT | rows).items() if row)]) + "\n"


def save(root, definition=None, files=None, **attempts):
    """Write a project with the drill `d`, and return the drill's folder."""
    folder = root / "content" / "drills" / "d"
    (folder / "attempts").mkdir(parents=True, exist_ok=True)
    texts = {
        "../../site.yaml": "title: Drills\n",
        "drill.json": json.dumps(definition or keyed(), indent=1),
        **{f"attempts/{name}.csv": text for name, text in attempts.items()},
        **(files or {}),
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def load(root, definition=None, files=None, context=None, **attempts):
    return drills.load(save(root, definition, files, **attempts), context or Context())


def evaluate(root, definition=None, files=None, context=None, **attempts):
    return drills.evaluate(load(root, definition, files, context, **attempts))
