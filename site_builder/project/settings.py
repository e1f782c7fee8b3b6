"""The settings in `site.yaml`."""

from urllib.parse import urlsplit

from pydantic import Field, field_validator

from site_builder.core.documents import Model, Text, Whole
from site_builder.studies.proposals import ReviewSettings

CONTENT_FORMAT = 1


class SiteSettings(Model):
    title: Text = Field(min_length=1)
    format: Whole = Field(CONTENT_FORMAT, ge=1)
    description: Text | None = None
    base_url: Text | None = None
    salt: Text = ""
    review: ReviewSettings | None = None

    @field_validator("format")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version > CONTENT_FORMAT:
            raise ValueError(f"this Judgeboard reads format {CONTENT_FORMAT}, not {version}; upgrade it")
        return version

    @field_validator("base_url")
    @classmethod
    def _is_a_folder_on_the_web(cls, address: str | None) -> str | None:
        if address is None:
            return None
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.netloc or set(address) & set("@?# "):
            raise ValueError("this is no plain web address; write one such as https://example.org/judges/")
        return address.rstrip("/") + "/"
