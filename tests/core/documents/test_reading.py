import pytest

from site_builder.core.documents import find_document, read_front_matter, read_json_lines, read_text
from site_builder.core.problems import ContentError, Problems


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(write, encoding, line_end):
    assert read_text(write("a.yaml", f"±3{line_end}José".encode(encoding))) == "±3\nJosé"


@pytest.mark.parametrize(
    ("encoding", "said"), [("utf-8-sig", []), ("utf-16", ["UTF-16"]), ("cp1252", ["Windows-1252"])]
)
def test_a_file_read_as_anything_but_utf8_says_so(write, encoding, said):
    problems = Problems()
    read_text(write("a.yaml", "José".encode(encoding)), problems)
    assert [problem.message.removeprefix("this file is read as ") for problem in problems] == said
    problems.raise_errors(strict=True)


def test_a_file_past_the_limit_is_refused(write):
    with pytest.raises(ContentError, match="limit of 20 MB"):
        read_text(write("a.yaml", b"#" * 20_000_001))


def test_a_bad_line_does_not_hide_the_others(write):
    problems = Problems()
    documents = read_json_lines(write("a.jsonl", '{"a": 1}\n\n{oops\n{"a": "x\u2028y"}\n'), problems)
    assert [document.start.line for document in documents] == [1, 4]
    assert [problem.location.line for problem in problems] == [3]


def test_front_matter_and_body_keep_their_lines(write):
    front, body, start = read_front_matter(write("a.md", "\n---\ntitle: A\n---\nText\n---\nMore"))
    assert (front.value, front.at("title").line) == ({"title": "A"}, 3)
    assert (body, start.line) == ("Text\n---\nMore", 5)
    with pytest.raises(ContentError, match="never closed"):
        read_front_matter(write("b.md", "---\ntitle: A\nText"))


def test_two_forms_of_one_document_are_refused(write, tmp_path):
    path = write("drill.json", "{}")
    assert find_document(tmp_path, "drill") == path
    write("drill.yaml", "")
    with pytest.raises(ContentError, match="is here too"):
        find_document(tmp_path, "drill")
