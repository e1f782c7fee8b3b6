"""Writes the data that a page's script loads: as script files for the site, and as elements for a report.

The files are scripts because a page opened from disk is not allowed to fetch JSON.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any

from markupsafe import Markup

from site_builder.site.page import Page


def data_files(page: Page, publishable: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Yield the path and text of a script file per chunk. The folder is the page's path without `.html`."""
    for name, chunk in page.data.chunks(publishable) if page.data else ():
        yield f"{page.path.removesuffix('.html')}/{name}.js", f'receiveChunk("{name}",{_json(chunk)});\n'


def data_elements(page: Page, publishable: Callable[[str], str], room: int) -> Markup:
    """JSON `<script>` elements for the first two chunks, and more while the total fits in `room` bytes."""
    elements: list[str] = []
    for name, chunk in page.data.chunks(publishable) if page.data else ():
        text = _json(chunk)
        if (room := room - len(text.encode(errors="replace"))) < 0 and len(elements) > 1:
            break
        elements.append(f'<script type="application/json" data-chunk="{name}">{text}</script>\n')
    return Markup("".join(elements))


def _json(chunk: Any) -> str:
    text = json.dumps(chunk, ensure_ascii=False, separators=(",", ":"))
    # A < could end the element. Before an @, the n of \n would pass for an e-mail address and be replaced.
    return text.replace("<", "\\u003c").replace("@", "\\u0040")
