"""Normalises text and numbers, so that different spellings of one value compare equal."""

import re
import unicodedata
from decimal import Context, Decimal

# Marks that cannot be seen, and that copying from a page or joining files leaves behind.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\u202a\u202c\ufe0f"))
# JSON can spell half of a surrogate pair, which no page or terminal can write.
_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–−", "''\"\"----")
_NUMBER = re.compile(r"([-+]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:e[-+]?[0-9]{1,2})?)( ?%)?")
_PLAIN_NUMBER = re.compile(r"(0|-?[1-9][0-9]*)(\.[0-9]*[1-9])?")
_DIGITS = re.compile(r"([0-9]{1,40})")
# The precision of a float, so that 0.30000000000000004 is 0.3.
_PRECISION = Context(prec=15)

# Keys of the words that programs write for "no value", and that people also use as labels.
PLACEHOLDERS = frozenset({"none", "na", "n/a", "n.a.", "<na>", "null", "nan", "nil", "-", "--", "—"})
SPREADSHEET_ERRORS = frozenset(
    {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"}
)


def tidy(text: str) -> str:
    """Text trimmed, in Unicode NFC, and without invisible marks."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text).translate(_INVISIBLE)).strip()


def fold(text: str) -> str:
    """Text for comparing: case-folded, with plain quotes and dashes, and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", tidy(text).casefold()).translate(_TYPOGRAPHY)
    return " ".join(text.casefold().split())


def label_key(text: str) -> str:
    """A key that is equal for all spellings of one label: `Pass` and ` pass`, `1` and `1.0`."""
    if len(text) <= 15 and _PLAIN_NUMBER.fullmatch(text):
        return text
    folded = fold(text)
    if not (found := _NUMBER.fullmatch(folded)):
        return folded
    number = Decimal(found[1]).scaleb(-2) if found[2] else Decimal(found[1])
    if number == number.to_integral_value():
        return str(int(number))
    return f"{number.normalize(_PRECISION):f}"


def number_of(key: str) -> float | None:
    """The numeric value of a `label_key`, or None if it is not a number."""
    found = _NUMBER.fullmatch(key)
    return float(key) if found and not found[2] else None


def natural_order(text: str) -> tuple[float, list[str | int]]:
    """A sort key that puts numbers first, by value, and `run 2` before `run 10`."""
    number = number_of(label_key(text))
    parts = _DIGITS.split(fold(text))
    words: list[str | int] = [int(part) if index % 2 else part for index, part in enumerate(parts)]
    return float("inf") if number is None else number, words


def is_missing_code(number: float) -> bool:
    """Whether surveys and scripts commonly write this number for "no answer": -9, 98, 99, -999."""
    return re.fullmatch(r"-?9+[89]|-9", f"{number:g}") is not None


def is_unspaced(text: str) -> bool:
    """Whether text begins in a script that puts no space between words, such as Chinese or Thai."""
    return not text.isascii() and (
        unicodedata.east_asian_width(text[0]) == "W" or "\u0e00" <= text[0] <= "\u0eff"
    )
