"""API keys: reads them from the environment, and keeps them away from other auditors and from records."""

import re
from collections.abc import Iterable, Mapping

from site_builder.auditors import PRESETS, Command, Connection

_SECRET_NAME = re.compile(
    r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$|^OPENAI_CUSTOM_HEADERS$", re.IGNORECASE
)
# Shorter keys are not redacted: local servers take placeholders such as "none", which a reply may contain.
_MIN_KEY_LENGTH = 8


class Keys:
    """The API keys in `environ`, read from the variables that `connections` and the vendor presets name."""

    def __init__(self, connections: Iterable[Connection], environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._names = {preset.key_env for preset in PRESETS.values() if preset.key_env}
        for connection in connections:
            if isinstance(connection, Command):
                self._names.update(filter(_SECRET_NAME.search, connection.pass_env))
            elif connection.key_env:
                self._names.add(connection.key_env)
        values = {environ.get(name, "").strip() for name in self._names}
        spellings = {form for value in values for form in (value, value.replace("/", "\\/"))}
        self._secrets = sorted((s for s in spellings if len(s) >= _MIN_KEY_LENGTH), key=len, reverse=True)

    def key(self, connection: Connection) -> str | None:
        """The connection's key: "" if its variable is unset, and None if it uses no key."""
        if isinstance(connection, Command) or connection.key_env is None:
            return None
        return self._environ.get(connection.key_env, "").strip()

    def problem(self, connection: Connection) -> str | None:
        """Why the connection's key is unusable, or None if it is usable or not needed."""
        if isinstance(connection, Command) or (key := self.key(connection)) is None:
            return None
        if not key:
            return f"the environment variable {connection.key_env} is not set; set it to the key"
        if not (key.isascii() and key.isprintable()):
            return f"{connection.key_env} holds a character that no key has; copy the key again"
        return None

    def environment(self, command: Command) -> dict[str, str]:
        """The environment for a command, without keys and secrets other than those in its `pass_env`."""
        # On Windows, variable names are case-insensitive and are listed in upper case.
        withheld = {name.upper() for name in self._names}
        names = [
            name for name in self._environ if not (name.upper() in withheld or _SECRET_NAME.search(name))
        ]
        return {name: self._environ[name] for name in (*names, *command.pass_env) if name in self._environ}

    def scrub(self, text: str) -> str:
        """Replace every known key in `text` with `[key]`, in case a server or command echoed one."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text
