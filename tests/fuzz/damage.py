"""Changes a sound file in a few places."""

import re

from hypothesis import strategies as st

TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.){0,40}"|[\w.]+|.', re.DOTALL)
ODD = [
    *b"null true NaN -1 0 1.5 1e99 1e-99 99999999999999999999 [] {} [[]] [null] {a:1} *a &a".split(),
    *b"| > - # ; , : ( ) / + \\".split(),
    *b'"" "x" {"a":null} {{ {% truth UNKNOWN 2026-13-01 . 1,5 not in known round count _before'.split(),
    *(b"", b" ", b"\n", b"\t", b"\r", b'"', b"'", b"\0", b"\xff", b"\xef\xbb\xbf", "İ²\u2028".encode()),
]


def damaged(data, sound):
    tokens = TOKEN.findall(sound)
    places = st.sampled_from([n for n, token in enumerate(tokens) if len(token) > 1]) | st.integers(
        0, len(tokens) - 1
    )
    for _ in range(data.draw(st.integers(1, 3))):
        place, other = data.draw(places), tokens[data.draw(places)]
        tokens[place] = data.draw(st.sampled_from([b"", tokens[place]])) + data.draw(
            st.sampled_from(ODD) | st.just(other)
        )
    return b"".join(tokens)
