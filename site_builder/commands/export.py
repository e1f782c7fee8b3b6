"""One study, one proposal or the whole board as a single file."""

from pathlib import Path

from site_builder.commands.build import check_output_path
from site_builder.commands.report.overwriting import check_target
from site_builder.core.problems import ContentError, Problems, quoted
from site_builder.project import Project, find_key, load_project
from site_builder.project.results import Results, evaluate
from site_builder.site import addresses
from site_builder.site.drills import feedback_of, worksheet_of
from site_builder.site.one_file import Binding, one_file
from site_builder.site.output import write_file
from site_builder.site.reports import board_report, labels_file, study_report, suffix_of
from site_builder.site.site import Site
from site_builder.site.theme import Theme
from site_builder.studies.drills import Drill
from site_builder.studies.ensembles import CountsResult, EnsembleResult


def export(
    root: Path,
    name: str | None,
    output: Path,
    problems: Problems,
    *,
    private: bool = False,
    worksheet: bool = False,
    auditor: str | None = None,
    brief: bool = False,
) -> list[Path]:
    """Export the study or proposal `name`, or the whole board if None. Returns the files written.

    Writes a report, or final labels if `output` is a `.csv`. For a drill, `worksheet` writes its worksheet
    instead, and `auditor` that auditor's feedback.
    """
    suffix = suffix_of(output, labels=not worksheet and auditor is None and not brief)
    check_output_path(root, output, private=private)
    project = load_project(root, problems, private=private)
    results, theme = evaluate(project, problems), Theme(root)
    files: dict[Path, bytes] = {}
    if worksheet:
        page, blank = worksheet_of(_drill(project, name))
        files[output] = one_file(results, theme, Binding(page.title, [page]), suffix)
        files[output.with_suffix(".csv")] = results.publishable(blank.text).encode()
        _refuse_to_replace(output.with_suffix(".csv"), files)
    elif auditor is not None:
        page = feedback_of(_drill(project, name), auditor)
        files[output] = one_file(results, theme, Binding(page.title, [page]), suffix)
    elif suffix == ".csv":
        check_target(output, ())
        files[output] = _final_labels(results, name)
    elif name is None:
        files[output] = board_report(Site(results, theme), suffix, brief=brief)
    else:
        files[output] = _named_report(results, theme, name, suffix, brief=brief)
    for path, data in files.items():
        write_file(path, data)
    return list(files)


def _named_report(results: Results, theme: Theme, name: str, suffix: str, *, brief: bool) -> bytes:
    """The report of one proposal or study. `name` may also be one criterion of a study."""
    proposals = {f"proposals/{proposal.id}": proposal for proposal in results.proposals}
    studies = results.summaries
    key = find_key(name, {*proposals, *(s.key for s in studies), *(s.folder for s in studies)})
    if key in proposals:
        if brief:
            raise ContentError.at(None, "--brief is for studies, and this is a proposal", "leave it out")
        site = Site(results, theme)
        page = site.pages[addresses.proposal_page(proposals[key].id)]
        return one_file(
            results, theme, Binding(page.title, [page], files=site.attachments, definitions=True), suffix
        )
    criteria = [study for study in results.studies if key in (study.summary.key, study.summary.folder)]
    if not criteria:
        raise ContentError.at(
            None, f"{quoted(key)} has publish: none", "add --private to export it all the same"
        )
    return study_report(results, criteria, theme, suffix, brief=brief)


def _final_labels(results: Results, name: str | None) -> bytes:
    """The final labels of an ensemble, or of one of its criteria."""
    keys = {key for study in results.summaries for key in (study.key, study.folder)}
    key = find_key(name, keys) if name else None
    named = [
        study
        for study in (*results.studies, *results.unpublished)
        if isinstance(study, EnsembleResult | CountsResult)
        and key in (study.summary.key, study.summary.folder)
    ]
    if not named:
        raise ContentError.at(None, "a .csv holds the final labels of an ensemble", "name one")
    if (publish := named[0].summary.publish) != "evidence":
        hint = "add --private to export its labels all the same"
        raise ContentError.at(None, f"{quoted(key)} has publish: {publish}", hint)
    return labels_file(results, [study.final_labels for study in named])


def _drill(project: Project, name: str | None) -> Drill:
    study = project.studies[find_key(name, project.studies)] if name else None
    if not isinstance(study, Drill):
        raise ContentError.at(None, "--worksheet and --auditor are for a drill", "name one")
    return study


def _refuse_to_replace(path: Path, files: dict[Path, bytes]) -> None:
    """Raise an error if writing the blank CSV at `path` would overwrite a file with other content."""
    if path.is_file() and path.read_bytes() != files[path]:
        raise ContentError.at(
            None, f"{quoted(path.name)} exists, and is not the blank sheet", "choose another -o"
        )
