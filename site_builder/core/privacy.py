"""Keeping people's names and addresses out of what is published."""

import hashlib
import re

# The look-behind and the bounds keep the search linear in long runs of letters. plot@2x.png is no address.
EMAIL = re.compile(
    r"(?<![\w.%+-])[\w.%+-]{1,64}@(?:[\w-]{1,63}\.){1,8}(?!(?:png|jpe?g|gif|svg|webp)\b)[^\W\d_]{2,24}"
)
_EXPORTED_PERSON = re.compile(r"^someone-[0-9a-f]{8}\b")


def stand_in(name: str, salt: str, prefix: str = "person") -> str:
    """A pseudonym that is the same in every build. It cannot be traced to `name` without the salt."""
    digest = hashlib.blake2b(f"{salt}\0{name}".encode(), digest_size=4).hexdigest()
    return f"{prefix}-{digest}"


def exported_person(name: str) -> str:
    """The pseudonym of a person in another tool's export.

    It has no salt, so it is the same in every project and settings can refer to it.
    """
    return stand_in(name, "", "someone")


def with_salt(name: str, salt: str) -> str:
    """Salt each `exported_person` pseudonym in `name`, so that guessing cannot reveal who it is."""
    return _EXPORTED_PERSON.sub(lambda found: stand_in(found[0], salt), name) if salt else name


def without_emails(text: str, salt: str = "") -> str:
    """Replace each e-mail address in `text` with its own pseudonym."""
    if "@" not in text:
        return text
    # The pattern is slow, and most lines of a page cannot hold an address.
    return "\n".join(
        EMAIL.sub(lambda found: stand_in(found[0], salt, "email"), line) if "@" in line else line
        for line in text.split("\n")
    )
