import pytest

from site_builder.tables.sides import side_of

BY_SYSTEM = {"columns": {"system": "system"}}
PAIRS = "id,model_a,model_b,winner\n1,x,y,model_a\n2,y,z,model_b\n3,z,x,tie\n4,x,z,tie (bothbad)\n"


def systems(found):
    table = found.table
    sides = zip(table.attributes["system"].cells(), table.attributes["opponent"].cells(), strict=True)
    return {item: tuple(filter(None, own)) for item, own in zip(table.items, sides, strict=True)}


def sides(found):
    return [side_of(label) for label in found.votes.values()]


@pytest.mark.parametrize(
    "text",
    [
        "id,system,a\n1,x,pass\n1,y,fail\n2,x,pass\n2, X2,fail\n",
        "system,id,judge,label\nx,1,a,pass\ny,1,a,fail\nx,2,a,pass\nX2,2,a,fail\n",
    ],
)
def test_an_id_under_several_systems_is_a_cluster_of_items(read, text):
    found = read(text, **BY_SYSTEM)
    assert systems(found) == {"1 / x": ("x",), "1 / y": ("y",), "2 / x": ("x",), "2 / X2": ("X2",)}
    assert list(found.table.attributes["cluster"].cells()) == ["1", "1", "2", "2"]
    assert found.votes["1 / y", "a"] == "fail"


def test_spellings_of_a_system_are_one_system(read):
    found = read("id,system,a\n1,Big,pass\n2,big ,fail\n3,Big,pass\n", **BY_SYSTEM)
    assert set(systems(found).values()) == {("Big",)}


def test_the_systems_may_stand_in_a_file_of_their_own(read):
    files = {"votes.csv": "item,judge,label\n1,a,pass\n2,a,fail\n", "items.csv": "item,system\n2,y\n1,x\n"}
    assert systems(read(files, **BY_SYSTEM)) == {"1": ("x",), "2": ("y",)}


def test_a_label_that_could_be_about_several_systems_is_refused(refusal):
    files = {"votes.csv": "id,system,a\n1,x,pass\n1,y,fail\n", "gold.csv": "id,gold\n1,pass\n"}
    assert "gold.csv:2: this label of item '1' could be about 'x' or 'y'" in refusal(files, **BY_SYSTEM)


def test_a_pair_is_found_by_its_headers_and_all_ties_are_one_label(read):
    found = read(PAIRS)
    assert systems(found) == {"1": ("x", "y"), "2": ("y", "z"), "3": ("z", "x"), "4": ("x", "z")}
    assert list(found.votes.values()) == ["model_a", "model_b", "tie", "tie"]


def test_a_label_may_be_a_systems_name(read):
    found = read(
        "id,left,right,preference\n1,x,y,X\n2,x,y,y\n3,y,x,Tie\n", columns={"pair": ["left", "right"]}
    )
    assert sides(found) == [1, -1, 0]


def test_systems_called_a_and_b_are_named_by_their_labels(read):
    assert sides(read("id,system_a,system_b,winner\n1,A,B,A\n2,B,A,A\n3,B,A,B\n")) == [1, -1, 1]


def test_exchanged_systems_are_the_other_order_of_one_item(read):
    found = read("id,model_a,model_b,winner\n1,x,y,A\n1,y,x,B\n2,x,z,A\n2,z,x,A\n")
    assert systems(found) == {"1": ("x", "y"), "2": ("x", "z")}
    by_order = {(item, order): label for (item, _, order), label in found.votes.items()}
    assert by_order == {("1", "AB"): "A", ("1", "BA"): "A", ("2", "AB"): "A", ("2", "BA"): "B"}


def test_two_judges_called_model_a_and_model_b_stay_judges(read):
    assert read("id,model_a,model_b\n1,pass,pass\n2,fail,pass\n3,pass,fail\n").judges == (
        "model_a",
        "model_b",
    )


def test_numbers_that_do_not_say_who_won_are_not_guessed(read):
    text = "id,model_a,model_b,winner\n1,x,y,1\n2,y,z,2\n3,z,x,0\n"
    found = read(text)
    assert "do not say which system won" in found.said
    assert not found.scale.paired
    mapped = read(text, map={"0": "tie"})
    assert (sides(mapped), mapped.said) == ([1, -1, 0], "")


def test_half_a_pair_is_refused_at_its_line(refusal):
    assert "votes.csv:6: item '5' names one system" in refusal(PAIRS + "5,x,,model_a\n")
