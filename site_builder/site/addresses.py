"""The path of each page in the site. A name from the data enters a path only through `slug`."""

import hashlib
import posixpath
import re
import unicodedata
from functools import lru_cache

from site_builder.core.privacy import EMAIL

HOME = "index.html"
LEADERBOARD = "leaderboard.html"
STUDIES = "studies.html"
PROPOSALS = "proposals/index.html"
METHODS = "methods.html"
SEARCH = "search.html"

_PLAIN = re.compile(r"[a-z0-9]+(?:[._-][a-z0-9]+)*")
# Our own index pages, and the device names that Windows forbids as file names.
_RESERVED = re.compile(r"index|(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_MAX_SLUG = 60


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    """Make a name safe as a file name or an HTML id.

    A simple lower-case name is returned unchanged. Any other is reduced to ASCII words and given a hash
    suffix, so that different names stay different.
    """
    if len(name) <= _MAX_SLUG and _PLAIN.fullmatch(name) and not _RESERVED.fullmatch(name):
        return name
    letters = unicodedata.normalize("NFKD", EMAIL.sub("email", name)).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:_MAX_SLUG].rstrip("-")
    # An unchanged name never contains two hyphens in a row, so it cannot collide with a hashed one.
    return f"{words or 'x'}--{hashlib.blake2b(name.encode(errors='replace'), digest_size=5).hexdigest()}"


def study_page(kind: str, study_id: str, page: str = "index.html") -> str:
    """The path of a file in a study's folder. `page` must be a constant or be made with `slug`."""
    return f"{kind}/{slug(study_id)}/{page}"


def auditor_page(auditor_id: str) -> str:
    return f"auditors/{slug(auditor_id)}.html"


def proposal_page(proposal_id: str) -> str:
    return f"proposals/{slug(proposal_id)}.html"


def rubric_page(rubric_id: str) -> str:
    return f"rubrics/{slug(rubric_id)}.html"


def free_page(page_id: str) -> str:
    return f"pages/{slug(page_id)}.html"


@lru_cache(maxsize=8192)
def _from_folder(folder: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


@lru_cache(maxsize=8192)
def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def bare(target: str) -> str:
    """A link's path, without its query or fragment."""
    return target.partition("#")[0].partition("?")[0]


def relative(origin: str, target: str) -> str:
    """The relative URL from the page at `origin` to a site path, keeping any query or fragment."""
    path = bare(target)
    rest = target[len(path) :]
    if not path or (path == origin and rest.startswith("#")):
        return rest
    return _from_folder(origin.rpartition("/")[0], path) + rest


def resolved(origin: str, href: str) -> tuple[str, str] | None:
    """Resolve a link on the page at `origin` to (site path, fragment). None for an external link."""
    if _EXTERNAL.match(href):
        return None
    path, fragment = bare(href), href.partition("#")[2]
    return _joined(origin.rpartition("/")[0], path) if path else origin, fragment
