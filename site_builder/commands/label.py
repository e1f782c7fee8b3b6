"""Draws a random sample of an ensemble's items, records the draw, and writes a blind sheet to label."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from site_builder.commands.build import check_output_path
from site_builder.commands.report.overwriting import check_target
from site_builder.core.documents import dump_json, find_document
from site_builder.core.privacy import without_emails
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.project import Project, SiteSettings, find_key, load_project
from site_builder.project.results import Results
from site_builder.site.ensembles.sheets import SUFFIXES, sheet_file
from site_builder.site.output import write_file
from site_builder.site.theme import Theme
from site_builder.studies.ensembles import Ensemble
from site_builder.studies.ensembles.decision_files import read_entries
from site_builder.studies.ensembles.labelling.blind import Blinder, Sheet
from site_builder.studies.ensembles.labelling.draw import (
    DRAW,
    FIRST_DRAW,
    LABELLED,
    Draw,
    Population,
    extended,
)
from site_builder.studies.ensembles.labelling.sample import strata_of


@dataclass(frozen=True)
class Written:
    """What `label` wrote: the sheet, the text columns shown and hidden, and the folder for filled sheets."""

    sheet: Sheet
    population: int
    shown: list[str]
    hidden: list[str]
    swaps_pairs: bool
    folder: Path


def label(
    root: Path,
    name: str,
    output: Path,
    problems: Problems,
    *,
    size: int | None = None,
    unlabelled: bool = False,
    show: tuple[str, ...] = (),
    instructions: str | None = None,
    private: bool = False,
) -> Written:
    """Write a labelling sheet for the first `size` items of the study's random sample.

    If the recorded sample is too small, more items are drawn and recorded.
    """
    suffix = output.suffix.lower()
    if suffix not in SUFFIXES:
        raise ContentError.at(
            None, f"{quoted(output.name)} names no format", "end it in .html, .xlsx or .csv"
        )
    if find_document(root / "content", "site") is None:
        hint = (
            "keep the votes in one with `judgeboard add FILE` and the options of `report`, or use --project"
        )
        raise ContentError.at(None, "`label` records its draw in a project, and there is none here", hint)
    check_output_path(root, output, private=private)
    _refuse_to_replace(output)
    # Privately, since a study that publishes only figures has no text or own ids otherwise.
    project = load_project(root, Problems(), private=True)
    study = _ensemble(project, name)
    labelled = study.sources.labelled if study.sources else None
    draw = labelled.draw if labelled else Draw(seed=zlib.crc32(study.id.encode(errors="replace")))
    people = (*replace(project.auditors, private=False).hidden_names, *study.settings.judges)
    blinder = Blinder(study.criteria, people, show or draw.show)
    draw = draw.model_copy(
        update={
            "show": show or draw.show,
            "instructions": draw.instructions if instructions is None else instructions,
            "turn_back": draw.turn_back or blinder.turn_back,
        }
    )
    strata = {
        item: stratum
        for criterion in study.criteria
        for item, stratum in zip(criterion.votes.items, strata_of(criterion), strict=True)
    }
    wanted = size or (0 if draw.items else FIRST_DRAW)
    draw = extended(draw, Population(strata, draw.seed), wanted, hide_ids=blinder.ids_may_sway)
    present = [each for each in draw.items if each.item in strata]
    # Late items belong in a sample of any size.
    items = [each for place, each in enumerate(present) if not size or place < size or each.late]
    done = {(each.drawn.item, name) for name, own in study.samples.items() for each in own.labels.values()}
    sheet = blinder.sheet(draw, items, done if unlabelled else ())
    if not sheet.rows:
        raise ContentError.at(None, "every one of these items has a label", "give a larger -n")
    _warn_of_text(sheet, problems, private=private)
    if any(len(options) == 1 for options in sheet.options.values()):
        hint = "the judges gave no other, so list them all under 'labels' in ensemble.yaml"
        problems.warn(None, "the sheet offers only one label", hint)
    if blinder.compares and not draw.turn_back:
        hint = "that takes columns such as answer_a and answer_b, and labels such as A, B and tie (see 'map')"
        problems.warn(None, "pairs are shown in the study's order, and not in a random one", hint)
    settings = SiteSettings(title="Judgeboard", salt=project.settings.salt)
    data = sheet_file(
        sheet, suffix, Results(settings, project.content_hash, (), private=private), Theme(root)
    )
    folder = root / "content" / "ensembles" / study.id / LABELLED
    record = dump_json(draw.model_dump(exclude_defaults=True), indent=1)
    write_file(folder / DRAW, f"{record}\n".encode(errors="replace"))
    write_file(output, data)
    return Written(sheet, len(strata), blinder.shown, blinder.hidden, bool(draw.turn_back), folder)


def _ensemble(project: Project, name: str) -> Ensemble:
    study = project.studies[find_key(name, project.studies)]
    if not isinstance(study, Ensemble) or study.counted:
        raise ContentError.at(None, f"{quoted(name)} has no judges' votes to check", "name an ensemble")
    for uncut in (
        each for criterion in study.criteria for each in criterion.uncut if not criterion.votes.items
    ):
        hint = (
            "set 'positive' and a first 'threshold' in ensemble.yaml; the labels can fit a better one later"
        )
        raise ContentError.at(uncut.location, f"the scores of {quoted(uncut.judge)} are not yet votes", hint)
    if not any(criterion.votes.items for criterion in study.criteria):
        raise ContentError.at(None, f"no judge of {quoted(name)} has voted yet", "run `judgeboard run` first")
    return study


def _refuse_to_replace(path: Path) -> None:
    """Raise an error if `path` exists and is neither a page of Judgeboard's nor a blank labelling sheet."""
    if path.suffix.lower() == ".html":
        check_target(path, ())
    elif path.is_file():
        problems = Problems()
        entries = read_entries([path], problems, sheets=True)
        if problems.errors or any(entry.label or entry.note for entry in entries):
            raise ContentError.at(
                Location.of(path), "this exists, and is no blank sheet", "choose another -o"
            )


def _warn_of_text(sheet: Sheet, problems: Problems, *, private: bool) -> None:
    texts = [text for row in sheet.rows for text in row.texts]
    if not any(character.isalpha() for text in texts for character in text):
        hint = "put a table beside the votes with the column 'item' and a column for each text, or use --show"
        problems.warn(None, "the sheet has no text to label by", hint)
    elif not private and any(without_emails(text) != text for text in texts):
        problems.notice(None, "e-mail addresses in the text are replaced", "--private keeps them")
