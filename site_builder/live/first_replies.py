"""Detects an auditor whose first replies are all unusable, so that a wrong setting wastes few calls."""

from dataclasses import dataclass, field

from site_builder.auditors import Chat, Connection
from site_builder.records import Record, Request
from site_builder.records.replies import is_cut_off, is_refused, read_reply

FIRST_REPLIES = 5


@dataclass
class FirstReplies:
    """One auditor's replies in this run, up to the first that is usable."""

    any_usable: bool = False
    _unusable: list[tuple[Record, str]] = field(default_factory=list)

    def add(self, request: Request, record: Record) -> None:
        """Note whether a call's reply is usable.

        Refusals are ignored, since they are caused by the item and not by a wrong setting.
        """
        if self.any_usable or record.reply is None or is_refused(record.finish):
            return
        try:
            read_reply(record.reply, record.finish, request.shape)
            self.any_usable = True
        except ValueError as error:
            self._unusable.append((record, str(error)))

    @property
    def all_unusable(self) -> bool:
        return not self.any_usable and len(self._unusable) >= FIRST_REPLIES

    def diagnosis(self, connection: Connection) -> str:
        """Why the auditor is stopped, and the setting to change."""
        opening = f"its first {FIRST_REPLIES} replies were all unusable"
        first = self._unusable[:FIRST_REPLIES]
        if not isinstance(connection, Chat):
            advice = "correct its output, and change its version in auditors.yaml"
        elif any(is_cut_off(record.finish) for record, _ in first):
            return f"{opening}; {cut_off_advice(connection)}"
        else:
            advice = (
                f"check the prompt, and reply_format (now {connection.reply_format}) in auditors.yaml; "
                "after changing only reply_format, remove these replies from runs/"
            )
        return f"{opening} ({first[0][1]}); {advice}"


def cut_off_advice(chat: Chat) -> str:
    return (
        f"raise max_tokens (now {chat.token_limit}, thinking included) in auditors.yaml, "
        "which asks again only what was cut off"
    )
