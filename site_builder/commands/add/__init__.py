"""`judgeboard add`: stores a file of votes, or of items to be judged, as an ensemble in a project."""

from site_builder.commands.add.studies import Added, add

__all__ = ["Added", "add"]
