"""The same made-up proposal cards as a Judgeboard project, a MkDocs site and a Hugo site."""

import random
from itertools import accumulate

_CARD = """\
---
title: "{title}"
kind: HARNESS
reversibility: simple
effort: 4h
date: 2026-01-01
target_files: [src/module_{target}.py]
evidence:
  - E: "{evidence}"
  - T: "{more_evidence}"
self_score:
  {{specificity: 3, falsifier: 2, solo_feasible: 3, blast_radius: 2, composability: 1, reversibility: 3}}
history:
  - {{at: 2026-01-01 09:00, move: meta_genesis}}
  - {{at: 2026-01-02 10:30, move: meta_filter_score, outcome: {outcome}}}
---
"""

_HUGO_HEAD = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>{{ .Title }}</title><h1>{{ .Title }}</h1>'
)
_HUGO_LINKS = (
    '<ul>{{ range .Site.RegularPages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</ul>'
)
_SETTINGS = {
    "judgeboard/content/site.yaml": "title: Proposals\n",
    # Left to itself, MkDocs lists every page on every page, and its time grows with their square.
    "mkdocs/mkdocs.yml": "site_name: Proposals\nnav: [index.md]\n",
    "mkdocs/docs/index.md": "# Proposals\n",
    "hugo/hugo.toml": 'title = "Proposals"\ndisableKinds = ["taxonomy", "term"]\n',
    "hugo/layouts/_default/single.html": _HUGO_HEAD + "{{ .Content }}",
    "hugo/layouts/_default/list.html": _HUGO_HEAD + _HUGO_LINKS,
}


def write_sites(folder, count):
    """Fill `judgeboard/`, `mkdocs/` and `hugo/` under a folder."""
    files = dict(_SETTINGS)
    for number, card in enumerate(_cards(count)):
        path = f"proposals/card-{number:04d}.md"
        files[f"judgeboard/content/{path}"] = files[f"mkdocs/docs/{path}"] = card
        files[f"hugo/content/{path}"] = card.replace("\nkind:", "\nsort:")  # Hugo reserves the word.
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def _cards(count):
    """Each has about 400 words, with a list, emphasis and code."""
    rng = random.Random(1)
    vocabulary = ["".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 9))) for _ in range(5000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def words(many):
        return " ".join(rng.choices(vocabulary, cum_weights=zipf, k=many))

    def paragraph():
        return f"{words(20).capitalize()} `{words(1)}` {words(15)}. {words(12).capitalize()} **{words(2)}**."

    for _ in range(count):
        head = _CARD.format(
            title=words(8).capitalize(),
            target=rng.randrange(count // 2),
            evidence=words(20),
            more_evidence=words(20),
            outcome=rng.choice(["passed", "rejected"]),
        )
        steps = "\n".join(f"- {words(15)}" for _ in range(4))
        change = ["## Change", paragraph(), paragraph(), steps, paragraph()]
        rest = ["## Expected effect", paragraph(), paragraph(), "## Falsifier", paragraph()]
        yield "\n\n".join([head, *change, *rest]) + "\n"
