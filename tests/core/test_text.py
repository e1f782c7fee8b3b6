import codecs

import pytest

from site_builder.core.problems import ContentError, Location
from site_builder.core.text import Decoded, decode

START = Location("a.csv")
TEXT = "item,José\r\n1,±3 €\n"


@pytest.mark.parametrize(
    ("mark", "codec", "name"),
    [
        (b"", "utf-8", "UTF-8"),
        (codecs.BOM_UTF8, "utf-8", "UTF-8"),
        (b"", "utf-16-le", "UTF-16"),
        (b"", "utf-16-be", "UTF-16"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "UTF-16"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "UTF-16"),
        (codecs.BOM_UTF32_LE, "utf-32-le", "UTF-32"),
        (codecs.BOM_UTF32_BE, "utf-32-be", "UTF-32"),
        (b"", "cp1252", "Windows-1252"),
    ],
)
def test_each_encoding_gives_the_text_and_its_name(mark, codec, name):
    assert decode(mark + TEXT.encode(codec), START) == Decoded(TEXT, name)


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8])
def test_an_empty_file_is_empty_text(data):
    assert decode(data, START) == Decoded("", "UTF-8")


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(ContentError, match="cannot be decoded"):
        decode(b"item\n\x81\x8d\xe9", START)
    with pytest.raises(ContentError, match=r"a\.csv:2: there is a NUL"):
        decode(b"item,a\n1,\0", START)
