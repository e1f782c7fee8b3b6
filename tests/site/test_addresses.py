import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.site.addresses import relative, resolved, slug


def test_a_plain_name_is_its_own_address():
    assert slug("gpt-5.4") == "gpt-5.4"


@pytest.mark.parametrize(
    "name", ["../x", "con", "nul.txt", "index", "", ".", "手作り", "A" * 300, "a@example.org"]
)
def test_any_other_name_becomes_one_safe_part_of_a_path(name):
    assert re.fullmatch(r"[a-z0-9-]{1,60}--[0-9a-f]{10}", slug(name))
    assert "example" not in slug(name)


@given(st.sets(st.text("aA-_./ é", max_size=4), min_size=2))
def test_different_names_never_share_a_file_even_where_case_is_ignored(names):
    assert len({slug(name).casefold() for name in names}) == len(names)


@pytest.mark.parametrize("origin", ["index.html", "a/b/index.html", "a/c/d.html"])
def test_a_relative_link_leads_back_to_its_target(origin):
    assert resolved(origin, relative(origin, "a/b/index.html#x")) == ("a/b/index.html", "x")
