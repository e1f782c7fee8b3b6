"""Content files past the limits on size, nesting and aliases."""

from functools import partial


def _project(name, pieces, wanted, folder):
    (folder / "content" / name).parent.mkdir(parents=True)
    (folder / "content/site.yaml").write_text("title: Limits\n", "utf-8")
    with (folder / "content" / name).open("w", encoding="utf-8") as file:
        file.writelines(pieces())
    return ["build"], wanted


def _case(name, pieces, wanted):
    return partial(_project, name, pieces, wanted)


def _nested_aliases():
    yield "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
    for level in range(1, 30):
        yield f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]\n"


def _aliased_text():
    yield f"---\ntitle: T\nsource: &long {'word ' * 1_000_000}\nkind: HARNESS\ndate: 2026-01-01\n"
    yield f"target_files: [{'*long, ' * 50_000}]\n---\n## Change\nA\n## Effect\nB\n## Falsifier\nC\n"


CASES = {
    "A YAML file of 200 MB": _case("auditors.yaml", lambda: ["- x\n" * 250_000] * 200, "20 MB"),
    "A card of 200 MB": _case("proposals/a.md", lambda: ["word " * 200_000] * 200, "20 MB"),
    "YAML brackets 5 million deep": _case("auditors.yaml", lambda: ["[" * 5_000_000], "100 levels"),
    "YAML lists 5 million deep": _case("auditors.yaml", lambda: ["- " * 5_000_000], "100 levels"),
    "JSON 5 million deep": _case("auditors.json", lambda: ["[" * 5_000_000, "]" * 5_000_000], "100 levels"),
    "JSON 101 deep at the end of 18 MB": _case(
        "auditors.json", lambda: ["[", "0," * 9_000_000, "[" * 101, "]" * 102], "100 levels"
    ),
    "Aliases of aliases, 30 deep": _case("auditors.yaml", _nested_aliases, "100,000 nodes"),
    "50,000 aliases of a 5 MB text": _case("proposals/a.md", _aliased_text, "20 MB"),
}
