"""Builds a self-contained HTML file. Its security policy allows the inline style and script by hash."""

import base64
import hashlib
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from site_builder.project.results import Results
from site_builder.site.renderer import Body, Renderer
from site_builder.site.theme import Theme

# The 404 page's script, which finds the site's root by loading its icon.
ROOT_SCRIPT = "not-found.js"


def self_contained(
    renderer: Renderer,
    theme: Theme,
    results: Results,
    title: str,
    bodies: Sequence[Body],
    *,
    cover: bool = False,
    media: Mapping[str, str] | None = None,
) -> str:
    """Wrap page bodies in one HTML document. Their links must already be rewritten for a single file.

    `media` maps the path of each screen-only or print-only page to its CSS class.
    """
    style = _inline("\n".join(map(theme.text, theme.styles)), results)
    shared = ["site.js", *["report.js"] * any(body.page.tabs for body in bodies)]
    scripts = dict.fromkeys([*shared, *(name for body in bodies for name in body.page.scripts)])
    script = _inline(";\n".join(map(theme.text, scripts)), results)
    images = "'self' data:" if ROOT_SCRIPT in scripts else "data:"
    policy = (
        f"default-src 'none'; style-src {_csp_hash(style)}; script-src {_csp_hash(script)}; img-src {images}"
    )
    document = renderer.render(
        "reports/report.html",
        "report.html",
        title=title,
        bodies=bodies,
        cover=cover,
        media=media or {},
        site=results.site,
        content_hash=results.content_hash,
        private=results.private,
        style=style,
        script=script,
        policy=f"{policy}; form-action 'none'; base-uri 'none'",
    )
    return results.publishable(document)


def _inline(code: str, results: Results) -> Markup:
    """CSS or JavaScript exactly as it will appear in the file, so that its hash matches."""
    return Markup(results.publishable(code).replace("</s", "<\\/s"))


def _csp_hash(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
