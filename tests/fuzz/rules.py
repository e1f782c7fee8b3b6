"""The rule language."""


def seeds(folder):
    from site_builder.expressions import Undefined, parse_rule
    from site_builder.problems import Location

    names = {"x": 0.5, "n": 3, "gap": None, "name": "Ab", "things": [{"type": "a"}, {}]}

    def run(path):
        try:
            text = path.read_bytes().decode(errors="replace")
            parse_rule(text, Location("rule"), names, aggregates={"count": sum_of}, row_names=["y"]).evaluate(
                names, [{"y": 1}]
            )
        except Undefined:
            pass

    def sum_of(values):
        return values.count(True)

    texts = [
        "round(clamp(log10(n) / sqrt(x), 0, 1) * 4.5, 2) >= max(1, -n) and not known(gap)",
        "any(lower(t['type']) in name + 'a' for t in things if known(t['type'])) or count(y > x) == 1",
        "sum([floor(x), ceil(x), abs(n)]) if things[0] != null else min([1.5, 2])",
    ]
    for number, text in enumerate(texts):
        (path := folder / f"{number}.txt").write_text(text, "utf-8")
        yield path, lambda path=path: run(path)
