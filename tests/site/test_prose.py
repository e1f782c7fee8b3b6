import re

import pytest

from site_builder.site.prose import prose


def test_raw_html_stays_text():
    assert (
        prose("List<String> <script>x</script>") == "<p>List&lt;String&gt; &lt;script&gt;x&lt;/script&gt;</p>"
    )


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:text/html,x", "JaVaScript:x"])
def test_a_link_runs_nothing(address):
    assert "href" not in prose(f"[a]({address})")


@pytest.mark.parametrize("address", ["https://example.org/a.png", "//example.org/a.png", "\\\\host\\a.png"])
def test_a_remote_image_is_not_fetched(address):
    assert "<img" not in prose(f"![plot]({address})")


def test_local_images_and_links_between_pages_work():
    html = prose("![plot](../static/a.png) [b](b.md#c)")
    assert 'src="../static/a.png"' in html
    assert 'href="b.html#c"' in html


def test_code_stays_text():
    assert prose("Use `<b>` **now**.") == "<p>Use <code>&lt;b&gt;</code> <strong>now</strong>.</p>"


def test_headings_fit_under_the_pages_own():
    assert prose("# A\n\n### A", 2, ids=True) == '<h2 id="a">A</h2>\n<h3 id="a-2">A</h3>'


def test_tables_keep_their_alignment():
    assert '<td align="right">1</td>' in prose("| a |\n|--:|\n| 1 |")


def test_endless_nesting_is_still_shown():
    assert "deep" in prose("- " * 2000 + "deep")


def test_headings_of_one_name_are_numbered():
    ids = re.findall('id="(.*?)"', prose("# A\n# A\n# A 3\n# A\n# Main", ids=True))
    assert ids == ["a", "a-2", "a-3", "a-3-2", "main-2"]
