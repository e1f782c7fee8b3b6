"""All network and subprocess code. A caller makes one attempt at one request; `running` does the rest.

The modules that need the extra `live` are imported only for an auditor who needs them.
"""

from importlib.util import find_spec
from pathlib import Path

from site_builder.auditors import Chat, Command, Connection
from site_builder.core.problems import ContentError
from site_builder.live.callers.calls import Caller, CallError, Reply
from site_builder.live.callers.command import CommandCaller
from site_builder.live.callers.keys import Keys
from site_builder.live.callers.prices import Tariff, tariff_of

__all__ = ["CallError", "Caller", "Keys", "Reply", "Tariff", "open_caller", "require_extra", "tariff_of"]


def require_extra(connection: Connection) -> None:
    """Say how to install what this connection needs, if that is missing. A command needs nothing."""
    if not isinstance(connection, Command) and not all(map(find_spec, ("openai", "httpx2", "genai_prices"))):
        message = "asking chat models and HTTP agents needs the extra 'live'"
        raise ContentError.at(None, message, 'in a clone of Judgeboard, run: pip install ".[live]"')


def open_caller(connection: Connection, keys: Keys, root: Path) -> Caller:
    """A caller for one call at a time. Commands start in `root`."""
    if isinstance(connection, Command):
        return CommandCaller(connection, keys.environment(connection), root)
    if isinstance(connection, Chat):
        from site_builder.live.callers.chat import ChatCaller

        return ChatCaller(connection, keys.key(connection))
    from site_builder.live.callers.web import HttpCaller

    return HttpCaller(connection, keys.key(connection))
