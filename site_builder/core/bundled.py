"""Where the files that ship with the package are."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """`templates`, `static`, `content` or `docs`: inside an installed package, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
