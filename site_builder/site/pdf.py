"""Converts a self-contained HTML page to PDF with WeasyPrint."""

import contextlib
import io
from typing import Any

from site_builder.core.problems import ContentError


def load_weasyprint() -> Any:
    """Import WeasyPrint, or raise an error that says how to install it or its system libraries."""
    try:
        # Without its libraries WeasyPrint prints advice to standard output, where only results belong.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except ImportError:
        hint = 'run `pip install ".[pdf]"` in a clone of Judgeboard, or print an .html from a browser'
        raise ContentError.at(None, "a PDF needs WeasyPrint, which is not installed", hint) from None
    except OSError:
        hint = (
            "install it with `apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` on Debian, "
            "`brew install pango` on macOS, or `pacman -S mingw-w64-x86_64-pango` in MSYS2 on Windows"
        )
        raise ContentError.at(
            None, "a PDF needs the system library Pango, which was not found", hint
        ) from None
    return weasyprint


def as_pdf(html: str) -> bytes:
    weasyprint = load_weasyprint()
    only_inside = weasyprint.urls.URLFetcher(allowed_protocols={"data"})
    opened = html.replace("<details", "<details open")
    return bytes(weasyprint.HTML(string=opened, url_fetcher=only_inside).write_pdf())
