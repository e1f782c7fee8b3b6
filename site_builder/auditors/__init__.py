"""Who the auditors are, how the live ones are reached, and the names under which all are published."""

from site_builder.auditors.connections import PRESETS, Chat, Command, Connection, Http, Price
from site_builder.auditors.directory import Auditor, Auditors, Identity, Kind, load_auditors

__all__ = [
    "PRESETS",
    "Auditor",
    "Auditors",
    "Chat",
    "Command",
    "Connection",
    "Http",
    "Identity",
    "Kind",
    "Price",
    "load_auditors",
]
