"""Validates the files given to `add`, and writes the study's folder only if all of them are valid."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from site_builder.commands.add.items import listing_of
from site_builder.commands.add.judges import AuditorsFile
from site_builder.commands.init import git_attributes, start_project
from site_builder.commands.report.options import as_keys, settings_of
from site_builder.core.documents import find_document
from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.site.output import write_file, write_new_files
from site_builder.studies import ensembles
from site_builder.studies.folder import folder_name, is_packed_copy
from site_builder.studies.summary import Context
from site_builder.tables import Content, VoteTable, contents_of, read_votes, suffix_for, table_name
from site_builder.tables.spelling import tidy

# Stems that mean something else in a study's folder.
_RESERVED = ("ensemble", "items", "rulings", "readme", "license", "licence", "notice")
# Options for reading the table, which no longer apply once it is converted to `items.jsonl`.
_READING_OPTIONS = ("truth", "layout", "header_pattern", "missing", "map", "invalid", "columns", "sheet")


@dataclass(frozen=True)
class Added:
    """What `add` did. `written` are paths in the project; `keys` name the API key variables to set."""

    account: tuple[str, ...]
    warnings: tuple[Problem, ...]
    written: tuple[str, ...]
    keys: tuple[str, ...] = ()


@dataclass
class _Folder:
    settings: dict[str, Any]
    files: dict[str, bytes]
    account: tuple[str, ...]
    auditors: bytes | None = None
    keys: tuple[str, ...] = ()


def add(
    root: Path,
    paths: Sequence[Path],
    options: Mapping[str, Any],
    *,
    name: str | None = None,
    live: Sequence[str] = (),
) -> Added:
    """Store the files as an ensemble, starting a project if `root` has none.

    With `live`, the files hold items for those judges to be asked about, instead of votes.
    """
    tables = contents_of(paths)
    problems, title = Problems(), tidy(table_name(tables[0].path)) or "votes"
    folder = _free_folder(root, name, title)
    keys = {"title": name or title, **as_keys(options)}
    auditors = AuditorsFile(root / "content")
    try:
        made = (
            _live_study(tables, keys, live, auditors, problems)
            if live
            else _copied_votes(tables, keys, auditors, problems)
        )
    except ContentError as error:
        problems.add(*error.problems)
    problems.raise_errors()
    written = (
        [] if find_document(root / "content", "site") else start_project(root, example=False, github=False)
    )
    # The settings are written last, so that a study left incomplete by a full disk fails to load.
    files = {
        f"{folder}/{file}": data
        for file, data in {**made.files, "ensemble.yaml": _as_yaml(made.settings)}.items()
    }
    if live:
        files = git_attributes(root) | files
    write_new_files(root, files)
    written += files
    if made.auditors is not None:
        write_file(auditors.path.resolve(), made.auditors)
        written.append(auditors.path.relative_to(root).as_posix())
    return Added(made.account, tuple(problems), tuple(written), made.keys)


def _free_folder(root: Path, name: str | None, title: str) -> str:
    plain = folder_name(name or title)
    if name is not None and name != plain:
        raise ContentError.at(None, f"{quoted(name)} cannot name a folder", "use letters, digits and hyphens")
    for path in (root / "content" / "ensembles").glob("*"):
        if path.name.casefold() == plain.casefold():
            message = "an ensemble has this name already, and nothing was written"
            raise ContentError.at(Location.of(path), message, "choose another with --name")
    return f"content/ensembles/{plain}"


def _copied_votes(
    tables: Sequence[Content], keys: dict[str, Any], auditors: AuditorsFile, problems: Problems
) -> _Folder:
    """Validate the vote files, and return a study folder that holds copies of them.

    The copies are unchanged, so that the study reads them exactly as `report` does.
    """
    settings = settings_of(keys)
    sources = sorted(tables, key=lambda file: Path(file.path.name))
    table = ensembles.read_table(sources, settings, problems)
    ensembles.study_of(
        "added", table, settings, Context(auditors.listed, problems), sources=sources, in_project=True
    )
    files: dict[str, bytes] = {}
    for file in tables:
        files[_copy_name(file, files)] = file.read()
    # `FROM=TO` entries are stored as a mapping.
    return _Folder(keys | ({"map": settings.map} if settings.map else {}), files, table.account(names=True))


def _copy_name(file: Content, taken: Mapping[str, bytes]) -> str:
    """The copy's file name: the original, changed if it is taken, reserved or one that studies skip."""
    stem = table_name(file.path).lstrip(".~$") or "votes"
    stem += "-votes" * (stem.lower() in _RESERVED)
    suffix = suffix_for(file)
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in range(1, len(taken) + 2))

    # A study skips a packed table beside a plain one of its name, so those must differ in more than suffix.
    def is_free(name: str) -> bool:
        return name.casefold() not in map(str.casefold, taken) and not any(
            is_packed_copy(Path(one), Path(other))
            for old in taken
            for one, other in ((name, old), (old, name))
        )

    return next(filter(is_free, names))


def _live_study(
    tables: Sequence[Content],
    keys: dict[str, Any],
    live: Sequence[str],
    auditors: AuditorsFile,
    problems: Problems,
) -> _Folder:
    given = settings_of(keys)
    if not given.labels:
        raise ContentError.at(
            None, "--judge needs the labels to choose from", "add them, as in --labels pass,fail"
        )
    names = [auditors.enrol(judge) for judge in live]
    panel = [name for name in dict.fromkeys([*given.judges, *names]) if name != given.extra_judge]
    # Every column of votes is read, panel or not, so that none is left among the fields of a prompt.
    table = read_votes(
        tables, given.model_copy(update={"judges": ()}), problems, keep=given.judges, awaited=names
    )
    _check_judges(table, given.judges, names)
    listing = listing_of(table, given.labels, tables[0].start)
    settings = {key: value for key, value in keys.items() if key not in _READING_OPTIONS}
    # The order of flags is no ranking of the judges, so ties go to a person unless the user says otherwise.
    tie_break = {} if given.judges or given.tie_break else {"tie_break": "escalate"}
    settings = {**settings, "judges": panel, **tie_break, **listing.settings}
    settings_of(settings)
    voters = [name for name in table.judges if name not in (*panel, *given.humans, given.extra_judge)]
    if voters:
        message = (
            f"the votes of {listed(map(quoted, voters), most=6)} are kept in votes.csv, and are not used"
        )
        problems.notice(None, message, "name them in 'judges', 'humans' or 'truth' of ensemble.yaml")
    return _Folder(settings, listing.files, listing.account, auditors.extended(), auditors.keys(names))


def _check_judges(table: VoteTable, named: Sequence[str], live: Sequence[str]) -> None:
    if absent := [name for name in named if name not in (*table.judges, *live)]:
        message = f"{quoted(absent[0])}, who is named in --judges, has no vote and is not asked"
        raise ContentError.at(None, message, suggest(absent[0], table.judges))


class _Dumper(yaml.SafeDumper):
    """A YAML dumper that writes a prompt as a block scalar, and a list in flow style."""


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)
_Dumper.add_representer(
    list, lambda dumper, entries: dumper.represent_sequence("tag:yaml.org,2002:seq", entries, flow_style=True)
)


def _as_yaml(settings: Mapping[str, Any]) -> bytes:
    text = yaml.dump(dict(settings), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
    return text.encode()
