"""The `judgeboard` program."""

import os
import sys

from site_builder.cli import main


def start() -> None:
    # Ids come from file names, and a Python held to ASCII would garble them. Only a new one can be freed.
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    main(prog_name="judgeboard")


if __name__ == "__main__":
    start()
