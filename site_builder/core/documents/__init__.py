"""YAML, JSON, JSON Lines and front matter, read with the line of every value.

Values are dicts with text keys, lists, str, bool, None, int and Decimal. There are no floats.
"""

from site_builder.core.documents.document import Document, KeyPath
from site_builder.core.documents.json_text import dump_json, load_json, parse_json
from site_builder.core.documents.models import Model, Number, Text, Whole, validate
from site_builder.core.documents.reading import (
    find_document,
    is_clutter,
    read_document,
    read_front_matter,
    read_json_lines,
    read_text,
    text_of,
)
from site_builder.core.documents.yaml_text import parse_yaml

__all__ = [
    "Document",
    "KeyPath",
    "Model",
    "Number",
    "Text",
    "Whole",
    "dump_json",
    "find_document",
    "is_clutter",
    "load_json",
    "parse_json",
    "parse_yaml",
    "read_document",
    "read_front_matter",
    "read_json_lines",
    "read_text",
    "text_of",
    "validate",
]
