"""Live studies that name systems or swap two fields, asked of a server on loopback."""

import json

import pytest

from tests.live.fakes import completion, judgeboard

PAIRS = {"labels": ["A", "B"], "prompt": "{{ one }}|{{ two }}", "swap": ["one", "two"]}


def voting(choose):
    return lambda seen: completion(json.dumps({"rationale": "so", "label": choose(seen.prompt)}))


FIRST = voting(lambda prompt: "A")
FAIR = voting(lambda prompt: "A" if prompt.startswith("good") else "B")


def write_items(study, items):
    (study.folder / "items.jsonl").write_text("\n".join(map(json.dumps, items)), encoding="utf-8")


def pairs(**more):
    sides = [{"one": "good", "two": "bad", "truth": "A"}, {"one": "bad", "two": "good", "truth": "B"}]
    return [{"id": f"q{n}", **sides[n % 2], **more} for n in range(6)]


def results(study):
    return json.loads(judgeboard("build", study.root, "--json").stdout)["ensembles"]["s"]


@pytest.mark.parametrize(
    ("systems", "settings"),
    [({}, {}), ({}, {"labels_by": "position"}), ({"model_a": "m", "model_b": "n"}, {})],
)
def test_each_item_is_asked_once_in_each_order_and_read_by_its_answer(serve, study, systems, settings):
    first, fair = serve(FIRST), serve(FAIR)
    live = study({"first": first.chat(), "fair": fair.chat()}, **PAIRS, **settings)
    write_items(live, pairs(**systems))
    assert (live.run().exit_code, live.run().exit_code) == (0, 0)
    assert sorted(seen.prompt for seen in fair.seen) == ["bad|good"] * 6 + ["good|bad"] * 6
    found = results(live)
    judges = [found["judges"][name] for name in ("first", "fair")]
    assert found["items"] == 6
    assert [judge["match"]["value"] for judge in judges] == [0.5, 1]
    assert [judge["order_consistency"]["value"] for judge in judges] == [0, 1]
    assert [judge["bias"]["position"]["value"] for judge in judges] == [0.5, 0]


def test_adding_a_swap_asks_only_the_other_order_and_moves_the_systems_names(serve, study):
    server, settings = serve(FAIR), PAIRS | {"prompt": "{{ one }} by {{ model_a }}|{{ two }}"}
    for swap in ([], PAIRS["swap"]):
        live = study({"fair": server.chat()}, **settings | {"swap": swap})
        write_items(live, pairs(model_a="m", model_b="n")[:1])
        live.run()
    assert [seen.prompt for seen in server.seen] == ["good by m|bad", "bad by n|good"]


def test_a_later_round_asks_both_orders_again(serve, study):
    server = serve(FAIR)
    live = study({"j": server.chat()}, **PAIRS)
    write_items(live, pairs(model_a="m", model_b="n"))
    live.run()
    server.answers = [FIRST]
    assert live.run("--again").exit_code == 0
    found = results(live)
    assert len(server.seen) == 24
    assert [entry["judges"]["j"]["value"] for entry in found["history"]] == [1, 0.5]
    assert found["judges"]["j"]["bias"]["position"]["value"] == 0.5


def test_a_tie_breaker_is_asked_in_both_orders_and_only_about_ties(serve, study):
    extra = serve(FAIR)
    auditors = {"first": serve(FIRST).chat(), "fair": serve(FAIR).chat(), "extra": extra.chat()}
    live = study(auditors, **PAIRS, judges=["first", "fair"], tie_break="extra-judge:extra")
    write_items(
        live, [item | {"id": "q", "model_a": "m", "model_b": f"n{n}"} for n, item in enumerate(pairs())]
    )
    live.run()
    assert (len(extra.seen), results(live)["panel"]["match"]["value"]) == (6, 1)


def test_labels_that_mean_the_same_in_either_order_are_not_turned(serve, study):
    server = serve(voting(lambda prompt: "unlike"))
    live = study({"a": server.chat()}, **PAIRS | {"labels": ["alike", "unlike"]}, labels_by="answer")
    write_items(live, pairs(truth="unlike"))
    live.run()
    assert results(live)["judges"]["a"]["order_consistency"]["value"] == 1


@pytest.mark.parametrize(
    ("settings", "more", "says"),
    [
        ({"swap": ["one"]}, [], "two fields change places"),
        ({"swap": ["one", "twoo"]}, [], "items.jsonl:1"),
        ({"prompt": "{{ one }}"}, [], "does not show 'two'"),
        ({"labels": ["yes", "no"]}, [], "set labels_by"),
        ({"columns": {"pair": ["x", "y"]}}, pairs(x="n", y="m"), "in both orders"),
    ],
)
def test_a_swap_that_would_mislead_is_refused_before_any_call(serve, study, settings, more, says):
    server = serve(FAIR)
    live = study({"a": server.chat()}, **PAIRS | settings)
    write_items(live, pairs(x="m", y="n") + more)
    assert says in live.run().output
    assert not server.seen


def test_an_id_under_several_systems_is_a_cluster_and_earlier_replies_still_count(serve, study):
    server = serve(voting(lambda prompt: prompt))
    items = [
        {"id": f"q{n}", "system": s, "text": t, "truth": t}
        for s, t in (("m", "pass"), ("n", "fail"))
        for n in range(3)
    ]
    live = study({"a": server.chat()})
    write_items(live, items[:3])
    live.run()
    write_items(live, items)
    assert "columns: {system: system}" in live.run().output
    live = study({"a": server.chat()}, columns={"system": "system"})
    write_items(live, items)
    live.run()
    found = results(live)
    assert (len(server.seen), found["items"], found["clusters"], found["panel"]["match"]["value"]) == (
        6,
        6,
        3,
        1,
    )
    write_items(live, [*items, {"id": "q9", "text": "pass"}])
    assert "items.jsonl:7" in live.run().output
