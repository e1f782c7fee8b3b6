"""An entrant's SVG badge. It is embedded on other sites, so it repeats caveats such as "self-reported"."""

import re
import unicodedata
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from site_builder.core.phrasing import listed
from site_builder.site.suites import wording
from site_builder.studies.suites import EntrantResult, SuiteResult

_COLOURS = {"good": "#1a6636", "warn": "#855200", "bad": "#a82a22", "neutral": "#565e68"}
_PADDING = 8
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>&]")
_SVG = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" viewBox="0 0 {width} 20" role="img"'
    ' aria-label="{says}"><title>{says}</title>'
    '<rect width="{width}" height="20" rx="3" fill="{colour}"/>'
    '<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#30363d"/>'
    '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">{label}{message}</g></svg>'
)
_TEXT = Markup('<text x="{}" y="14" textLength="{}" lengthAdjust="spacingAndGlyphs">{}</text>')


@dataclass(frozen=True)
class Badge:
    label: str
    message: str
    colour: str
    shortfall: str

    @property
    def says(self) -> str:
        return f"{self.label}: {self.message}. {self.shortfall}".strip()

    def embeds(self, image: str, page: str | None) -> dict[str, str]:
        """Markdown and HTML snippets, keyed by language, that show the badge `image` linked to `page`."""
        alt = _MARKDOWN_SPECIAL.sub(r"\\\g<0>", self.says)
        markdown = f"![{alt}](<{image}>)"
        html = f'<img src="{escape(image)}" alt="{escape(self.says)}">'
        if page:
            markdown, html = f"[{markdown}](<{page}>)", f'<a href="{escape(page)}">{html}</a>'
        return {"Markdown": markdown, "HTML": html}

    @property
    def svg(self) -> Markup:
        label, message = _width(self.label), _width(self.message)
        left = label + 2 * _PADDING
        return _SVG.format(
            width=left + message + 2 * _PADDING,
            left=left,
            colour=self.colour,
            says=self.says,
            label=_TEXT.format(_PADDING, label, self.label),
            message=_TEXT.format(left + _PADDING, message, self.message),
        )


def badge(result: SuiteResult, entrant: EntrantResult) -> Badge:
    level, tone = wording.level(entrant)
    marks = _caveats(entrant)
    message = ", ".join([level if entrant.stale else f"{entrant.passed}/{entrant.total} {level}", *marks])
    shortfall = wording.shortfall(entrant, 100) if entrant.level == "partial" else ""
    return Badge(
        wording.shortened(_xml_safe(result.standard), 80), message, _COLOURS[tone], _xml_safe(shortfall)
    )


def claim(result: SuiteResult, entrant: EntrantResult) -> str | None:
    """The conformance claim that an entrant may publish, or None if it has none or its result is stale.

    The claim includes any caveats, and for a partial pass the cases not passed.
    """
    if entrant.stale or entrant.level == "none":
        return None
    caveats = f" ({', '.join(marks)})" if (marks := _caveats(entrant)) else ""
    if entrant.level == "full":
        return f"{result.claim}{caveats}"
    short = listed(case for case, verdict in entrant.verdicts.items() if verdict.status != "passed")
    passes = f"passes {entrant.passed:,} of {entrant.total:,} cases of the {result.standard} suite"
    return f"Partial conformance{caveats}: {passes}. Not passed: {short}."


def _caveats(entrant: EntrantResult) -> list[str]:
    marks = [mark for mark in entrant.marks if mark not in ("reference", "stale")]
    return marks + ["demonstration"] * entrant.auditor.demonstration


def _xml_safe(text: str) -> str:
    """Replace unprintable characters with spaces, since XML forbids control characters even escaped."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _width(text: str) -> int:
    """Estimate the width in pixels in 11 px Verdana. SVG's `textLength` fits the actual font to it."""
    return round(sum(map(_character_width, text)))


def _character_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW":
        return 10.5
    if letter in " ijlft.,:;'!|/()-Ir":
        return 4.1
    return 7.6 if letter.isupper() else 6.7
