import pytest


def long(*labels):
    return "item,judge,label\n" + "".join(f"{n},a,{label}\n" for n, label in enumerate(labels))


def test_spellings_of_one_label_are_one(read):
    assert read(long("Sí", " si\u0301 ", "Sí", "SÍ\u00a0", "no\u200b")).scale.labels == ("no", "Sí")
    assert read(long("1", "1.0", "+1", "01", "1e0", "−2", "-2.00"), level="nominal").scale.labels == (
        "-2",
        "1",
    )


def test_ids_are_text(read):
    assert read("item,a,b\n1,p,p\n01,f,f\n1.0,p,f\n").table.items == ("1", "01", "1.0")


def test_a_blank_is_failed_in_a_long_table_and_not_asked_in_a_wide_one(read):
    assert read(long("p", "")).votes == {("0", "a"): "p", ("1", "a"): None}
    assert read("item,a,b\n1,p,\n2,p,p\n").votes.keys() == {("1", "a"), ("2", "a"), ("2", "b")}


def test_none_is_a_label_with_a_warning(read):
    found = read(long("None", "Minor"))
    assert found.scale.labels == ("Minor", "None")
    assert "votes.csv:2: warning" in found.said
    assert "--missing" in found.said
    assert read(long("None", "Minor"), labels=["none", "minor"]).said == ""


@pytest.mark.parametrize(("other", "options"), [("3", {}), ("p", {"labels": ["p", "f"]})])
def test_na_among_numbers_or_off_the_scale_is_missing(read, other, options):
    found = read(long(other, "NA", "null"), **options)
    assert list(found.votes.values()) == [other, None, None]
    assert "votes.csv:3: notice" in found.said


def test_missing_words_are_blanks(read):
    found = read("item,a,b\n1,p,skip\n2,p,p\n", missing=["SKIP"])
    assert (len(found.votes), found.said) == (3, "")


@pytest.mark.parametrize(
    ("labels", "level", "scale"),
    [
        ("5 1 2", "ordinal", "1 2 3 4 5"),
        ("0 1", "nominal", "0 1"),
        ("10 2.5 1", "interval", "1 2.5 10"),
        ("1 2 1000000000", "interval", "1 2 1000000000"),
        ("b 10 A 9", "nominal", "9 10 A b"),
    ],
)
def test_the_scale_is_assumed_from_the_labels(read, labels, level, scale):
    found = read(long(*labels.split())).scale
    assert (found.level, found.labels) == (level, tuple(scale.split()))
    assert "assumed" in found.says


def test_declared_labels_are_the_whole_scale_in_their_order(read, refusal):
    found = read(long("low", "HIGH"), labels=["Low", "Mid", "High"], level="ordinal")
    assert (found.scale.labels, found.table.label.tolist()) == (("Low", "Mid", "High"), [0, 2])
    assert "--labels" in refusal(long("low", "high"), level="ordinal")


def test_a_label_off_the_scale_is_an_error_or_a_failed_vote(read, refusal):
    said = refusal(long("p", "x", "y"), labels=["p", "f"])
    assert "votes.csv:3: the label 'x'" in said
    assert "votes.csv:4" in said
    assert list(read(long("p", "x"), labels=["p", "f"], invalid="failed").votes.values()) == ["p", None]
    assert read("item,a,b\n1,p,x\n2,p,p\n", labels=["p", "f"], invalid="failed").votes["1", "b"] is None


def test_many_faults_of_a_kind_are_counted(refusal):
    assert "(and 80 more like it)" in refusal(long(*"x" * 100), labels=["p", "f"])


def test_a_numeric_level_takes_numbers_only(refusal):
    assert "votes.csv:3: the label 'x' of 'a' is not a number" in refusal(long(1, "x"), level="interval")
    assert "votes.csv:3" in refusal(long(1, -1), level="ratio")


def test_words_among_numbers_are_warned_of(read):
    assert "votes.csv:5: warning: the labels are numbers but for 'Tie'" in read(long(1, 2, 3, "Tie")).said


@pytest.mark.parametrize("dressed", ["pass.", "**Pass**", "<b>pass</b>", "\x1b[32mpass\x1b[0m"])
def test_a_label_that_is_nearly_another_is_warned_of(read, dressed):
    assert "votes.csv:4: warning" in read(long("pass", "pass", dressed)).said
    assert read(long("A", "A+", "A-")).said == ""


def test_a_judge_with_labels_of_its_own_is_warned_of(read):
    assert "can never agree" in read("item,judge,label\n1,a,pass\n2,a,fail\n1,b,1\n2,b,0\n").said


@pytest.mark.parametrize(
    ("cells", "separator", "labels"),
    [
        (["0,5", "1,234"], ";", ("0.5", "1.234")),
        (["1,234", "2"], ";", ("1.234", "2")),
        (["0,5", "1.234"], ";", ("0.5", "1234")),
        (['"0,5"', "0.5"], ",", ("0.5",)),
        (['"1,234"', "2"], ",", ("2", "1234")),
        (["1.234", "2"], ";", ("1.234", "2")),
        (['"1,2"', '"1,2,3"'], ",", ("1,2", "1,2,3")),
        (["50%", "0.5"], ",", ("0.5",)),
    ],
)
def test_a_comma_in_a_number_follows_the_numbers_around_it(read, cells, separator, labels):
    rows = [["item", "judge", "label"], *([f"q{n}", "a", cell] for n, cell in enumerate(cells))]
    assert read("\n".join(map(separator.join, rows))).scale.labels == labels


def test_a_number_that_could_be_either_is_refused(refusal):
    assert "votes.csv:2: '1,234' may be 1.234 or 1234" in refusal("item\tjudge\tlabel\nq\ta\t1,234\n")


def test_cost_and_latency(read, refusal):
    table = read("item;judge;label;Cost ($);latency_s\n1;a;p;$0,002;1,5\n2;a;p;NA;\n").table
    assert str([table.cost_usd.tolist(), table.latency_ms.tolist()]) == "[[0.002, nan], [1500.0, nan]]"
    assert "votes.csv:2: 'cost' is 'free'" in refusal("item,judge,label,cost\n1,a,p,free\n")
    assert "seconds or in milliseconds" in read("item,judge,label,latency\n1,a,p,1.2\n").said
