"""Auditors (the people, models and programs that judge): their settings, connections and public names."""

from site_builder.auditors.connections import PRESETS, Chat, Command, Connection, Http, Price
from site_builder.auditors.registry import Auditor, Auditors, Identity, Kind, load_auditors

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
