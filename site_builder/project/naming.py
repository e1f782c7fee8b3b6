"""Resolves the name of a study or proposal, as typed on the command line, to its key."""

from collections.abc import Collection
from pathlib import Path

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, quoted, suggest


def find_key(name: str, keys: Collection[str]) -> str:
    """The one key that `name` means. `name` is an id, a key such as `ensembles/baseline`, or a file path."""
    tail = "/".join(Path(name).parts[-2:]).removesuffix(".md")
    found = [key for key in sorted(keys) if name == key or tail in (key, key.partition("/")[2])]
    if not found:
        known = keys if "/" in tail else [key.partition("/")[2] for key in keys]
        raise ContentError.at(
            None, f"there is no study or proposal {quoted(name)}", suggest(tail, sorted(known))
        )
    if len(found) > 1:
        raise ContentError.at(None, f"{quoted(name)} names more than one", f"write {listed(found, 'or')}")
    return found[0]
