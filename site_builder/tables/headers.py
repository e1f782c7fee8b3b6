"""Recognises what a column holds from its header."""

import re
import unicodedata
from functools import lru_cache

from site_builder.tables.spelling import fold


def _keys(names: str, endings: str = "") -> list[str]:
    """Each of the space-separated `names`, alone and with each of the `endings`."""
    return [name + ending for name in names.split() for ending in ("", *endings.split())]


_JUDGES = (
    "judge rater annotator grader reviewer coder evaluator labeler labeller worker auditor scorer assessor"
)

# Header keys that name a role unambiguously, the likeliest first.
NAMES = {
    "item": [
        *_keys("item", "id no number name"),
        *_keys("taskid sampleid exampleid questionid caseid testid unitid subjectid"),
        *_keys("id sample task example case testcase unit subject uid uuid qid candidate"),
    ],
    "judge": _keys(f"{_JUDGES} observer", "id name model email"),
    "label": _keys("label verdict rating score grade vote judgment judgement decision annotation"),
    "failure_mode": ["failuremode", "failuretype", "errortype"],
    "rationale": ["rationale", "reasoning", "reason", "explanation", "justification", "critique"],
    "criterion": ["criterion"],
    "run": _keys("run repeat epoch trial attempt repetition replicate", "id index no number"),
    "order": ["order", "presentationorder"],
    "slice": ["slice"],
    "cost_usd": ["costusd", "cost", "usd", "costinusd"],
    "latency_ms": _keys("latencyms durationms timems latencys latencysec latencyseconds latency"),
}
# Header keys that often name something else, so the cells have to confirm the role.
LOOSE_NAMES = {
    "judge": _keys("model llm user", "id name"),
    "label": _keys("prediction answer result value choice class outcome category response"),
    "rationale": ["comment", "comments", "note", "notes", "feedback"],
    "criterion": ["criteria", "dimension", "aspect", "metric"],
    "slice": ["subset", "segment", "category", "split", "group", "domain", "topic"],
}
LATENCY_IN_SECONDS = frozenset({"latencys", "latencysec", "latencyseconds"})

_TRUTHS = frozenset(
    [*_keys("truth gold groundtruth reference goldstandard", "label verdict score rating"), "truelabel"]
)
# Other names for a truth, too ambiguous to be read as one without --truth.
MAYBE_TRUTHS = frozenset(_keys("label expected target actual correct answer gt key", "label answer"))

_TEXT_WORDS = frozenset(
    _keys(
        "question prompt input text content answer response output completion context query "
        "instruction title description summary source passage document model system language lang "
        "type topic category"
    )
)
_MEASURE_WORDS = frozenset(
    _keys(
        "cost price usd latency duration seconds secs sec ms time timestamp date at created updated "
        "token tokens length count words chars characters size index idx row id no number confidence "
        "probability logprob temperature seed version year turn step difficulty priority weight batch "
        "age page position"
    )
)
_DERIVED_WORDS = frozenset(
    _keys(
        "avg average mean median total sum majority consensus agree agreed agreement disagree "
        "disagreement match matches std stdev sd variance spread diff difference delta"
    )
)
_NOTE_WORDS = frozenset([*NAMES["rationale"], *LOOSE_NAMES["rationale"], "remarks"])
_TOTALS = re.compile(
    r"(grand |sub|column )?(totals?|sum|average|avg|mean|median|count)|overall|accuracy|agreement|pass rate"
)


@lru_cache(maxsize=4096)
def words(header: str) -> tuple[str, ...]:
    """`Item ID`, `item_id` and `itemId` are all `item`, `id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])
    bare = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", bare.casefold()))


def header_key(header: str) -> str:
    """A header without its case, spaces and punctuation, for comparing."""
    return "".join(words(header)) or header


def role_named(header: str) -> str | None:
    """The role, such as `judge`, that a header names in `NAMES` or `LOOSE_NAMES`."""
    key = header_key(header)
    return next((role for table in (NAMES, LOOSE_NAMES) for role, keys in table.items() if key in keys), None)


def names_truth(header: str) -> bool:
    return header_key(header) in _TRUTHS


def names_text(header: str) -> bool:
    """Whether a header suggests the text that was judged, like `question` or `response_a`."""
    said = [word for word in words(header) if len(word) > 1 and not word.isdigit()]
    return bool(said) and all(word in _TEXT_WORDS for word in said)


def names_answer(header: str) -> bool:
    """Whether a header suggests the tested system's answer, which may be a yes or a no like a label."""
    return names_text(header) and not {"answer", "response", "output", "completion"}.isdisjoint(words(header))


def names_no_judge(header: str) -> bool:
    """Whether a header names a measurement, a note or a figure made from the votes: `word_count`, `mean`."""
    said = words(header)
    if not said:
        return header == "#"
    counts = len(said) > 1 and said[0] in ("n", "num", "number")
    return counts or said[0] in _DERIVED_WORDS or said[-1] in _MEASURE_WORDS | _DERIVED_WORDS | _NOTE_WORDS


def is_index(header: str) -> bool:
    """Whether a header is blank, or is one that pandas or R gives to saved row numbers."""
    return re.fullmatch(r"(unnamed: \d+(\.\d+)?|\.\.\.1)?", fold(header)) is not None


def names_totals(cell: str) -> bool:
    return _TOTALS.fullmatch(fold(cell).rstrip(": %")) is not None
