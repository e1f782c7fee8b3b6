"""Standard input, gzip and Parquet, wherever a table is read."""

import gzip
import io
import json
import sys
import tarfile

import pandas as pd
import pytest
from click.testing import CliRunner

from site_builder import build, report
from site_builder.cli import main
from site_builder.tables import limits
from tests.tables.reading import LONG, VOTES, WIDE

FRAME = pd.read_csv(io.StringIO(LONG))


def saved(method, frame=FRAME, **options):
    buffer = io.BytesIO()
    getattr(frame, method)(buffer, **options)
    return buffer.getvalue()


FORMS = {
    "csv": LONG.encode(),
    "tsv": WIDE.replace(",", "\t").encode("utf-16"),
    "jsonl": saved("to_json", orient="records", lines=True),
    "xlsx": saved("to_excel", index=False),
    "parquet": saved("to_parquet"),
}
FILES = {f"panel.{suffix}": data for suffix, data in FORMS.items()}
FILES |= {f"{name}.gz": gzip.compress(data) for name, data in FILES.items()}
FILES |= {
    "panel.CSV.GZ": FILES["panel.csv.gz"],
    "panel.gz": FILES["panel.csv.gz"],
    "panel.pq": FORMS["parquet"],
}


def run(*arguments, piped=None):
    return CliRunner().invoke(main, arguments, input=piped)


def kappa(results, name):
    return results["ensembles"][name]["pairs"][0]["kappa"]["value"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", FILES)
def test_each_form_is_read_reported_and_added_under_the_name_inside(read, tmp_path, name):
    assert read({name: FILES[name]}).votes == VOTES
    assert kappa(report(name).results, "panel") == pytest.approx(0.4)
    assert run("add", name).exit_code == 0
    assert kappa(build(tmp_path).results, "panel") == pytest.approx(0.4)


@pytest.mark.parametrize("name", ["panel.csv", "panel.jsonl", "panel.xlsx", "panel.parquet", "panel.tsv.gz"])
def test_each_form_can_be_piped_in(tmp_path, name):
    printed = run("report", "-", "--json", piped=FILES[name]).stdout
    assert kappa(json.loads(printed), "votes") == pytest.approx(0.4)
    assert run("add", "-", piped=FILES[name]).exit_code == 0
    assert kappa(build(tmp_path).results, "votes") == pytest.approx(0.4)


def test_piped_votes_have_the_fingerprint_of_their_file_and_the_page_a_name(tmp_path, monkeypatch):
    (tmp_path / "votes.csv").write_text(LONG)
    (tmp_path / "panel.csv.gz").write_bytes(FILES["panel.csv.gz"])
    assert run("report", "-", piped=LONG).exit_code == run("report", "panel.csv.gz").exit_code == 0
    assert {path.name for path in tmp_path.glob("*.html")} == {"votes.html", "panel.html"}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LONG.encode()), encoding="utf-8"))
    assert report("-").results == report("votes.csv").results


def test_errors_in_standard_input_are_located(monkeypatch):
    assert "<stdin>:8:" in run("report", "-", piped=LONG + "1,a,fail\n").stderr
    assert "<stdin>:1:" in run("report", "-", piped="").stderr
    assert "only once" in run("report", "-", "-", piped=LONG).stderr
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    assert "passes the limit" in run("report", "-", piped=LONG).stderr


def test_a_judge_is_named_after_the_file_inside(read):
    packed = gzip.compress(b"id,label\n1,x\n2,y\n")
    assert read({"ana.csv.gz": packed, "ben.csv.gz": packed}).judges == ("ana", "ben")


def test_gzip_members_are_joined(read):
    assert (
        read({"v.csv.gz": gzip.compress(LONG[:30].encode()) + gzip.compress(LONG[30:].encode())}).votes
        == VOTES
    )


def test_the_limit_applies_once_unpacked(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5_000)
    assert "unpacked, the table passes" in refusal({"v.csv.gz": gzip.compress(b"a,b\n" * 2_000)})
    half = gzip.compress(b"a,b\n" * 1_000)
    assert "with the files before this one" in refusal({"v.csv.gz": half, "w.csv.gz": half})
    wordy = FRAME.assign(rationale=[str(n) * 5_000 for n in range(6)])
    packed = saved("to_parquet", wordy, compression="zstd", store_schema=False, write_statistics=False)
    assert "unpacked, the table passes" in refusal({"v.parquet": packed})


def test_damaged_and_nested_files_are_refused(refusal):
    assert "v.gz:1: the gzip file is damaged" in refusal({"v.gz": FILES["panel.csv.gz"][:-12]})
    assert "twice" in refusal({"v.gz": gzip.compress(FILES["panel.csv.gz"])})
    assert "the Parquet file is damaged" in refusal({"v.parquet": FORMS["parquet"][:-30]})
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("votes.csv"))
    assert "a tar archive" in refusal({"v.tar.gz": buffer.getvalue()})


def test_parquet_with_an_index_nulls_categories_structs_and_lists(read):
    frame = pd.DataFrame(
        {"a": [1, None, 3], "b": pd.Categorical([1, 2, 3]), "c": [{"score": 1}, {"score": 2}, {"score": 3}]},
        index=["x", "y", "z"],
    )
    got = read({"v.parquet": saved("to_parquet", frame)}, judges=["a", "b", "c.score"])
    assert (got.votes["z", "c.score"], got.votes["x", "a"], len(got.votes)) == ("3", "1", 8)
    sets = pd.DataFrame({"id": [1, 2], "a": [["x", "y"], ["x"]], "b": [["y", "x"], ["x"]]})
    assert read({"v.parquet": saved("to_parquet", sets)}).scale.labels == ("x", "x; y")


def test_a_header_may_begin_like_parquet(read):
    assert len(read("PAR1,PAR2,item\nx,y,1\ny,y,2\n").votes) == 4


def test_without_pyarrow_the_hint_names_the_extra(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert ".[parquet]" in refusal({"v.parquet": FORMS["parquet"]})


def test_a_packed_copy_beside_a_table_is_not_read(tmp_path):
    (tmp_path / "panel.csv").write_text(LONG)
    run("add", "panel.csv")
    for name in ("panel.csv.gz", "panel.parquet"):
        (tmp_path / "content/ensembles/panel" / name).write_bytes(b"not read")
    built = build(tmp_path)
    assert kappa(built.results, "panel") == pytest.approx(0.4)
    assert sum("copy of panel.csv" in str(warning) for warning in built.warnings) == 2


def test_add_keeps_a_packed_table_and_a_plain_one_of_one_name_apart(tmp_path):
    (tmp_path / "panel.csv").write_text(LONG)
    (tmp_path / "panel.csv.gz").write_bytes(gzip.compress(b"item,judge,label\n1,c,pass\n"))
    run("add", "panel.csv", "panel.csv.gz")
    assert len(build(tmp_path).results["ensembles"]["panel"]["judges"]) == 3
