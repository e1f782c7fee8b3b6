"""The command line: one small module for each command, which imports the heavy code only when it runs."""

import atexit
import gc
import os
import sys
import traceback
from typing import Any

import click

from site_builder.cli import add, audit, build, check, compare, export, init, label, new, report, run, serve
from site_builder.cli.terminal import BAD_INPUT, INTERRUPTED, OUR_FAULT, say, say_problems
from site_builder.core.problems import ContentError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """The commands in the order that a newcomer needs them, not in alphabetical order."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ContentError as error:
            say_problems(error.problems)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception:
            traceback.print_exc()
            say("This is a fault in Judgeboard, not in your files. Please report it with the lines above.")
            ctx.exit(OUR_FAULT)


@click.group(
    cls=_Commands,
    commands=[
        module.command
        for module in (report, compare, init, add, new, build, serve, label, check, audit, run, export)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="judgeboard")
def main() -> None:
    """Tell whether your judges (people, models, programs) can be trusted, and what to change.

    Exit status: 0 done, 1 a check failed, 2 bad input or usage, 3 a run is incomplete, 70 a fault of ours.
    """
    if sys.getfilesystemencoding() == "ascii":
        say("notice: this locale garbles file names and arguments that are not ASCII; set PYTHONUTF8=1")
    # A build makes many objects and little garbage, so the default would spend a tenth of it on collecting.
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)
    # Our matrices are small, and idle threads of numpy's BLAS spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
