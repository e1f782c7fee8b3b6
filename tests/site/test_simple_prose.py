import html
import random
import re

import pytest

from site_builder.site.prose import prose
from site_builder.site.simple_prose import simple_prose

SPANS = ["`a`", "`a_b <i> *c* &amp;`", "**a**", "**a, é**", "*a*", "*1 (a) b*"]
PIECES = [*SPANS, *SPANS, *"aé1     .,:!?()-+=~'\"\xa0*`_\n", "\n\n", "\na", "a "]


def parts(markup):
    """Tags and the text between them, however its characters are spelled."""
    return [html.unescape(part) for part in re.split("(<[^>]*>)", markup)]


def test_it_agrees_with_markdown_on_all_that_it_takes():
    rng = random.Random(0)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(1, 7))) for _ in range(20_000)]
    taken = {text: short for text in texts if (short := simple_prose(text))}
    assert len(taken) > 500
    for text, short in taken.items():
        assert parts(f"{short}\n<hr>") == parts(prose(f"{text}\n\n---")), text


def test_code_stays_text():
    assert simple_prose("Use `<b>` **now**.") == "<p>Use <code>&lt;b&gt;</code> <strong>now</strong>.</p>"


@pytest.mark.parametrize(
    "text", ["- a", "1. a", "a  \nb", "[a](b)", "2 * 3 * 4", "***a***", "a*b*c", "``a``", ""]
)
def test_anything_else_is_left_to_markdown(text):
    assert simple_prose(text) is None
