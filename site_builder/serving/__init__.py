"""The preview: the site served from memory on this computer, rebuilt and reloaded on each change."""

from site_builder.serving.preview import Preview
from site_builder.serving.server import serve

__all__ = ["Preview", "serve"]
