"""The preview: the site served from memory on this computer, rebuilt and reloaded on each change."""

from site_builder.commands.serve.preview import Preview
from site_builder.commands.serve.server import serve

__all__ = ["Preview", "serve"]
