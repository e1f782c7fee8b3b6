"""Writes the starter files of a project or a study. No existing file is overwritten."""

import json
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from site_builder.core.bundled import bundled
from site_builder.core.documents import find_document
from site_builder.core.problems import ContentError, Location, quoted
from site_builder.project import find_settings
from site_builder.project.folder import read_folder
from site_builder.site.output import write_new_files

WORKFLOW = ".github/workflows/judgeboard.yml"
_ONE_FILE_KINDS = ("rubric", "proposal")
_NAME = re.compile(r"[^\W_]([\w. -]{0,78}[^\W_])?")


def start_project(root: Path, *, example: bool, github: bool) -> list[str]:
    """Write a new project or, with `github`, add the CI workflow to an existing one. Returns the paths."""
    starters = read_folder(bundled("templates") / "starters" / "project")
    existing = find_document(root / "content", "site")
    if existing and (example or not github):
        raise ContentError.at(Location.of(existing), "there is a project here already", "name another folder")
    files = {WORKFLOW: starters["workflow.yml"]} if github else {}
    if example:
        files |= {f"content/{name}": data for name, data in read_folder(bundled("content")).items()}
    elif not existing:
        values = {"name": root.resolve().name or "Judgeboard", "salt": secrets.token_hex(16)}
        files["content/site.yaml"] = _filled(starters["site.yaml"], values)
    if not (root / ".gitignore").exists():
        files[".gitignore"] = starters["gitignore"]
    files |= git_attributes(root)
    write_new_files(root, files)
    return list(files)


def git_attributes(root: Path) -> dict[str, bytes]:
    """{path: bytes} of a `.gitattributes` that lets git merge records. Empty if the project has that rule.

    If the root already has a `.gitattributes` without the rule, the path is `content/.gitattributes`.
    """
    for name in (".gitattributes", "content/.gitattributes"):
        if not (root / name).exists():
            return {name: (bundled("templates") / "starters/project/gitattributes").read_bytes()}
        with suppress(OSError):
            if b".jsonl merge=union" in b" ".join((root / name).read_bytes().split()):
                break
    return {}


def start_study(root: Path, kind: str, name: str) -> list[str]:
    """Write the starter files for a new study of this `kind` into the project. Returns the paths written."""
    find_settings(root)
    if not _NAME.fullmatch(name):
        raise ContentError.at(None, f"{quoted(name)} cannot name a file", "use letters, digits and hyphens")
    folder = root / "content" / f"{kind}s"
    for path in folder.glob("*"):
        if (path.stem if kind in _ONE_FILE_KINDS else path.name).casefold() == name.casefold():
            raise ContentError.at(Location.of(path), f"a {kind} has this name already", "choose another")
    files = {}
    for starter, data in read_folder(bundled("templates") / "starters" / kind).items():
        rest = Path(starter).suffix if kind in _ONE_FILE_KINDS else f"/{starter}"
        files[f"content/{folder.name}/{name}{rest}"] = _filled(data, {"name": name})
    write_new_files(root, files)
    return list(files)


def _filled(starter: bytes, values: Mapping[str, str]) -> bytes:
    """Fill in each `{{ key }}` by plain replacement. Jinja is not used, as starters contain Jinja prompts."""
    for key, value in values.items():
        inside_quotes = json.dumps(value, ensure_ascii=False)[1:-1]
        starter = starter.replace(b"{{ %s }}" % key.encode(), inside_quotes.encode(errors="replace"))
    return starter
