import json

from tests.tables.importers.test_promptfoo import check, export, row


def described(found):
    table = found.table
    return list(
        zip(table.items, table.attributes["system"].cells(), table.attributes["cluster"].cells(), strict=True)
    )


def log(model, task="sums", ids="12"):
    samples = [{"id": n, "epoch": 1, "scores": {"s": {"value": "C"}}} for n in ids]
    return json.dumps({"eval": {"task_id": "t", "task": task, "model": model}, "samples": samples})


def test_each_prompt_with_each_provider_is_a_system(read):
    rows = [row(check(), promptId=p, prompt={"label": p}, provider={"id": m}) for p in "PQ" for m in "mn"]
    assert described(read(export(*rows))) == [
        (f"q / {p} / {m}", f"{p} / {m}", "q") for p in "PQ" for m in "mn"
    ]
    assert described(read(export(*rows[::2]))) == [("q / P", "P", "q"), ("q / Q", "Q", "q")]
    assert described(read(export(rows[0]))) == [("q", "", "")]


def test_labels_join_an_export_by_the_whole_id_or_by_test_and_system(read):
    files = export(*(row(check(), provider={"id": m}) for m in "mn"))
    by_id = read(files | {"t.csv": "id,truth\nq / m,pass\nq / n,fail"})
    by_system = read(files | {"t.csv": "id,model,truth\nq,m,pass\nq,n,fail"}, columns={"system": "model"})
    assert by_id.truth == by_system.truth == {"q / m": "pass", "q / n": "fail"}


def test_a_variable_that_the_user_names_is_the_system_instead(read):
    rows = [row(check(), provider={"id": m}, vars={"id": v, "arm": v}) for m in "mn" for v in "xy"]
    assert [system for _, system, _ in described(read(export(*rows), columns={"system": "arm"}))] == list(
        "xyxy"
    )


def test_the_models_of_several_logs_are_systems_and_their_tasks_are_not(read):
    found = read({"a.json": log("m"), "b.json": log("n")})
    assert described(found) == [(f"{n} / sums / {m}", m, f"{n} / sums") for m in "mn" for n in "12"]
    found = read({"a.json": log("m"), "b.json": log("m", "words")})
    assert {system for _, system, _ in described(found)} == {""}


def test_ids_keep_their_system_where_no_sample_is_shared(read):
    found = read({"a.json": log("m", ids="1"), "b.json": log("n", ids="2")})
    assert described(found) == [("1 / sums / m", "m", "1 / sums"), ("2 / sums / n", "n", "2 / sums")]
