"""Where the files that ship with the package are."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """The path of `templates`, `static`, `content` or `docs`: in the package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
