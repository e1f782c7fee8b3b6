import json

import pytest

from site_builder.core.problems import Problems
from site_builder.tables import read_rows

RESULT = {"from_name": "verdict", "value": {"choices": ["sí"]}}
TASK = {"id": 1, "data": {}, "annotations": [{"completed_by": 1, "result": [RESULT]}]}
FILES = {
    "table.csv": "item,judge,label\n1,a,sí\n",
    "table.jsonl": '{"item": 1, "judge": "a", "label": "sí"}\n',
    "export.json": json.dumps([TASK], ensure_ascii=False),
    "export.csv": "id,annotation_id,annotator,lead_time,verdict\n1,1,1,2.5,sí\n",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["Windows-1252", "UTF-16", "UTF-32"])
def test_any_encoding_but_utf8_is_named(read, name, encoding):
    found = read({name: FILES[name].encode(encoding)})
    assert found.scale.labels == ("sí",)
    assert f"{name}:1: notice: this file is read as {encoding}" in found.said
    assert encoding in found.account


@pytest.mark.parametrize("name", FILES)
def test_utf8_is_not_named(read, name):
    found = read({name: FILES[name].encode("utf-8-sig")})
    assert found.scale.labels == ("sí",)
    assert "UTF" not in found.said + found.account


def test_utf8_with_a_stray_byte_is_not_read_in_silence(read):
    assert "read as Windows-1252" in read(FILES["table.csv"].encode() + b"2,a,s\xed\n").said


def test_plain_rows_name_their_encoding(write):
    read_rows(write("a.csv", FILES["table.csv"].encode("cp1252")), problems := Problems())
    assert [problem.message for problem in problems] == ["this file is read as Windows-1252"]
