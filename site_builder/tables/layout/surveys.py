"""What survey tools export beside the answers: Google Forms, Microsoft Forms, Qualtrics and SurveyMonkey."""

import re
from dataclasses import replace

from site_builder.core.phrasing import counted
from site_builder.tables.headers import header_key, header_keys
from site_builder.tables.layout.source_table import SourceTable

# Header keys that may hold a rater's name, the likeliest first. The last are ids that a survey gives.
RESPONDENT_KEYS = header_keys(
    "participant participantid participantcode respondent name yourname fullname whatisyourname initials "
    "username emailaddress email prolificpid prolificid respondentid responseid id"
)
# Header keys that occur together only in a survey's export.
_MARKS = (
    {"responseid", "startdate"},
    {"responseid", "finished"},
    {"starttime", "completiontime"},
    {"collectorid"},
    *({"timestamp", who} for who in ("username", "emailaddress", "yourname")),
)
_FIELDS = header_keys(
    "timestamp status ipaddress progress finished recipientlastname recipientfirstname recipientemail "
    "externalreference externaldatareference locationlatitude locationlongitude distributionchannel "
    "userlanguage firstname lastname totalscore totalpoints quizfeedback collectorid sessionid studyid "
    "starttime completiontime lastmodifiedtime durationinseconds age gender sex education experience"
)
# Columns beside a question: a quiz's marks, and Qualtrics' timers, display orders, scores and fraud checks.
_BESIDE_QUESTION = re.compile(
    r".* \[(score|feedback)\]|(points|feedback) - .*"
    r"|.*_(first click|last click|page submit|click count|do(_\w+)?)"
    r"|sc\d+|q_(recaptcha|relevantid|ballot|total)\w*|.*\bconsent\b.*",
    re.IGNORECASE,
)
_MOMENT = re.compile(
    r"(\d{1,4}[-/. ]+(\d\d?|[a-z]{3,9})|[a-z]{3,9} \d\d?)[-/., ]+\d{1,4}([ t,]+\d\d?[:.]\d\d.*)?"
)


def is_survey(table: SourceTable) -> bool:
    keys = set(map(header_key, table.grid.columns))
    return any(marks <= keys for marks in _MARKS)


def holds_moments(table: SourceTable, header: str) -> bool:
    """Whether a column holds dates or time stamps, whatever the language of its header."""
    counts = table.profile(header).counts
    return header_key(header) == "timestamp" or (bool(counts) and all(map(_MOMENT.fullmatch, counts)))


def is_about_response(header: str) -> bool:
    """Whether a header names something that is recorded of the respondent or the response."""
    key = header_key(header)
    return key in _FIELDS or key in RESPONDENT_KEYS or _BESIDE_QUESTION.fullmatch(header) is not None


def without_previews(table: SourceTable) -> SourceTable:
    """The table without the responses that Qualtrics marks as its author's previews and tests."""
    grid = table.grid
    if not (channel := grid.find("DistributionChannel")):
        return table
    trial = grid.columns[channel].test(("preview", "test").__contains__)
    if not trial.any() or trial.all():
        return table
    message = f"{counted(int(trial.sum()), 'response')} from a preview or test of the survey: left out"
    table.problems.notice(grid.location(trial.argmax()), message)
    return replace(table, grid=grid.take(~trial))
