"""Finds and loads a project's content."""

from site_builder.project.folder import content_hash
from site_builder.project.kinds import Study
from site_builder.project.loading import find_settings, load_project
from site_builder.project.model import Askable, Project
from site_builder.project.naming import find_key
from site_builder.project.pages import FreePage
from site_builder.project.settings import SiteSettings

__all__ = [
    "Askable",
    "FreePage",
    "Project",
    "SiteSettings",
    "Study",
    "content_hash",
    "find_key",
    "find_settings",
    "load_project",
]
