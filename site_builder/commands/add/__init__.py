"""A file of votes, or of items to be judged, kept as an ensemble of a project."""

from site_builder.commands.add.studies import Added, add

__all__ = ["Added", "add"]
