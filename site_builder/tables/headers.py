"""Recognises what a column holds from its header."""

import re
import unicodedata
from functools import lru_cache

from site_builder.tables.spelling import fold


def header_keys(names: str, endings: str = "") -> list[str]:
    """Each of the space-separated `names`, alone and with each of the `endings`."""
    return [name + ending for name in names.split() for ending in ("", *endings.split())]


_JUDGES = (
    "judge rater annotator grader reviewer coder evaluator labeler labeller worker auditor scorer assessor"
)

# Header keys that name a role unambiguously, the likeliest first.
NAMES = {
    "item": [
        *header_keys("item", "id no number name"),
        *header_keys("taskid sampleid exampleid questionid caseid testid unitid subjectid"),
        *header_keys("id sample task example case testcase unit subject uid uuid qid candidate"),
        # MTurk's and Prodigy's.
        *header_keys("hitid taskhash"),
    ],
    "judge": [*header_keys(f"{_JUDGES} observer", "id name model email"), "yourname"],
    "label": header_keys("label verdict rating score grade vote judgment judgement decision annotation"),
    "failed": [
        *header_keys(
            "judgefailed judgeerror gradererror graderfailed parseerror parsefailed parsefailure parsingerror"
        ),
        *header_keys(
            "apierror callfailed errormessage errormsg exception error errors failed haserror iserror"
        ),
    ],
    "failure_mode": ["failuremode", "failuretype", "errortype"],
    "rationale": ["rationale", "reasoning", "reason", "explanation", "justification", "critique"],
    "criterion": ["criterion"],
    "run": header_keys("run repeat epoch trial attempt repetition replicate", "id index no number"),
    "order": ["order", "presentationorder"],
    "slice": ["slice"],
    "cluster": header_keys("cluster", "id"),
    "cost_usd": ["costusd", "cost", "usd", "costinusd"],
    "latency_ms": header_keys("latencyms durationms timems latencys latencysec latencyseconds latency"),
    "confidence": ["confidence"],
}
# Header keys that often name something else, so the cells have to confirm the role.
LOOSE_NAMES = {
    "judge": header_keys("model llm user participant respondent", "id name"),
    "label": header_keys("prediction answer result value choice class outcome category response"),
    "rationale": ["comment", "comments", "note", "notes", "feedback"],
    "criterion": ["criteria", "dimension", "aspect", "metric"],
    "slice": ["subset", "segment", "category", "split", "group", "domain", "topic"],
}
# The earliest role wins where a key has several.
_ROLE_OF = {key: role for role, keys in reversed([*NAMES.items(), *LOOSE_NAMES.items()]) for key in keys}
LATENCY_IN_SECONDS = frozenset({"latencys", "latencysec", "latencyseconds"})

_TRUTHS = frozenset(
    [
        *header_keys("truth gold groundtruth reference goldstandard", "label verdict score rating"),
        *header_keys("truelabel labeltrue"),
        *(
            f"{label}{truth}"
            for label in ("label", "verdict", "score", "rating")
            for truth in ("gold", "truth", "groundtruth")
        ),
    ]
)
_LABEL_WORDS = frozenset([*NAMES["label"], *header_keys("labels votes code coding class answer category")])
_OUTCOME_WORDS = frozenset(
    header_keys(
        "final adjudicated adjudication adj resolved resolution reconciled reconciliation majority maj "
        "plurality consensus agreed aggregate aggregated merged combined harmonized harmonised settled"
    )
)
_RATER = re.compile(rf"({'|'.join(_JUDGES.split())}|observer|human|expert)(\d+|[a-z])?|(r|ann|annot)\d+")
_MODEL = re.compile(
    r"(gpt|chatgpt|claude|gemini|gemma|llama|mistral|mixtral|qwen|deepseek|grok|sonnet|opus|haiku|llm)(\d.*)?"
)
# Other names for a truth, too ambiguous to be read as one without --truth.
MAYBE_TRUTHS = frozenset(header_keys("label expected target actual correct answer gt key", "label answer"))

_TEXT_WORDS = frozenset(
    header_keys(
        "question prompt input text content answer response output completion context query "
        "instruction title description summary source passage document model system language lang "
        "type topic category"
    )
)
_MEASURE_WORDS = frozenset(
    header_keys(
        "cost price usd latency duration seconds secs sec ms time timestamp date at created updated "
        "token tokens length count words chars characters size index idx row id no number confidence "
        "probability logprob temperature seed version year turn step difficulty priority weight batch "
        "age page position"
    )
)
_DERIVED_WORDS = frozenset(
    header_keys(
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
    """Split a header into lower-case words: `Item ID`, `item_id` and `itemId` all give `item`, `id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])
    bare = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", bare.casefold()))


def header_key(header: str) -> str:
    """A header without its case, spaces and punctuation, for comparing."""
    return "".join(words(header)) or header


def role_named(header: str) -> str | None:
    """The role, such as `judge`, that a header names in `NAMES` or `LOOSE_NAMES`."""
    return _ROLE_OF.get(header_key(header))


def names_truth(header: str) -> bool:
    return header_key(header) in _TRUTHS


def names_human_label(header: str) -> bool:
    """Whether a header is like `human_label` or `expert rating`. A lone such column is read as the truth."""
    said = set(words(header))
    return len(said) == 2 and bool(said & {"human", "expert"}) and not said.isdisjoint(NAMES["label"])


def names_outcome(header: str) -> bool:
    """Whether a header names the label that the judges settled on: `final_label`, `label_maj`, `resolved`."""
    said = set(words(header)) - _LABEL_WORDS
    return not said.isdisjoint(_OUTCOME_WORDS) and said <= _OUTCOME_WORDS | {
        "human",
        "expert",
        "by",
        "after",
        "discussion",
    }


def names_rater(header: str) -> bool:
    """Whether a header begins like one rater's name: `rater1`, `Coder B`, `R2`, `human`."""
    said = words(header)
    is_field = said[1:2] and said[1] in _MEASURE_WORDS | {"name", "email"}
    return bool(said) and not is_field and _RATER.fullmatch(said[0]) is not None and said[0][-1] != "s"


def names_model(header: str) -> bool:
    """Whether a header has the name of a well-known family of models."""
    return any(map(_MODEL.fullmatch, words(header)))


def names_person(header: str) -> bool:
    """Whether a header names a study's participant, who may be the one rating or the one rated."""
    return header_key(header).startswith(("participant", "respondent"))


def judge_stem(header: str) -> str:
    """The judge's name in a header (`gpt` for both `gpt` and `gpt_score`), used to find related columns."""
    said = words(header)
    return "".join(said[:-1] if len(said) > 1 and said[-1] in NAMES["label"] else said)


def names_text(header: str) -> bool:
    """Whether a header suggests the text that was judged, like `question` or `response_a`."""
    said = [word for word in words(header) if len(word) > 1 and not word.isdigit()]
    return bool(said) and all(word in _TEXT_WORDS for word in said)


def names_answer(header: str) -> bool:
    """Whether a header suggests the tested system's answer, which may be a yes or a no like a label."""
    return names_text(header) and not {"answer", "response", "output", "completion"}.isdisjoint(words(header))


def names_no_judge(header: str) -> bool:
    """Whether a header names a measurement, a note or a statistic of the votes: `word_count`, `mean`."""
    said = words(header)
    if not said:
        return header == "#"
    counts = len(said) > 1 and said[0] in ("n", "num", "number", "length")
    return counts or said[0] in _DERIVED_WORDS or said[-1] in _MEASURE_WORDS | _DERIVED_WORDS | _NOTE_WORDS


def is_index(header: str) -> bool:
    """Whether a header is blank, or is one that pandas or R gives to saved row numbers."""
    return re.fullmatch(r"(unnamed: \d+(\.\d+)?|\.\.\.1)?", fold(header)) is not None


def names_totals(cell: str) -> bool:
    return _TOTALS.fullmatch(fold(cell).rstrip(": %")) is not None
