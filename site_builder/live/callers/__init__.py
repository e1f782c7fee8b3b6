"""All network and subprocess code. A caller makes a single attempt; `live.dispatcher` handles retries.

Modules that need the `live` extra are imported only when an auditor uses them.
"""

from importlib.util import find_spec
from pathlib import Path

from site_builder.auditors import Chat, Command, Connection
from site_builder.core.problems import ContentError
from site_builder.live.callers.base import Caller, CallError, Reply
from site_builder.live.callers.command import CommandCaller
from site_builder.live.callers.keys import Keys
from site_builder.live.callers.pricing import Pricing, pricing_of

__all__ = ["CallError", "Caller", "Keys", "Pricing", "Reply", "open_caller", "pricing_of", "require_extra"]


def require_extra(connection: Connection) -> None:
    """Raise an error with an install hint if the connection needs the `live` extra and it is missing."""
    if not isinstance(connection, Command) and not all(map(find_spec, ("openai", "httpx2", "genai_prices"))):
        message = "asking chat models and HTTP agents needs the extra 'live'"
        raise ContentError.at(None, message, 'in a clone of Judgeboard, run: pip install ".[live]"')


def open_caller(connection: Connection, keys: Keys, root: Path) -> Caller:
    """Create the caller for a connection. It handles one call at a time. Commands run in `root`."""
    if isinstance(connection, Command):
        return CommandCaller(connection, keys.environment(connection), root)
    if isinstance(connection, Chat):
        from site_builder.live.callers.chat import ChatCaller

        return ChatCaller(connection, keys.key(connection))
    from site_builder.live.callers.http import HttpCaller

    return HttpCaller(connection, keys.key(connection))
