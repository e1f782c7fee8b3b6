"""The command line: a small module a command, each importing what is heavy only when it runs."""

import pkgutil
import traceback
from importlib import import_module
from typing import Any

import click

from site_builder.cli.terminal import BAD_INPUT, INTERRUPTED, OUR_FAULT, say, say_problems
from site_builder.problems import ContentError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [
            module.name for module in pkgutil.iter_modules(__path__) if self.get_command(ctx, module.name)
        ]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in [module.name for module in pkgutil.iter_modules(__path__)]:
            return None
        return getattr(import_module(f"site_builder.cli.{cmd_name}"), "command", None)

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
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="judgeboard")
def main() -> None:
    """Tell whether your judges (people, models, programs) can be trusted, and what to change.

    Exit status: 0 done, 1 a check failed, 2 bad input or usage, 3 a run is incomplete, 70 a fault of ours.
    """
