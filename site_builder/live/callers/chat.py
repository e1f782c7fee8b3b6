"""Calls a chat model through the OpenAI SDK."""

from urllib.parse import urlsplit

import httpx2
import openai

from site_builder.auditors import Chat
from site_builder.core.documents import dump_json
from site_builder.live.callers.base import CallError, Reply
from site_builder.live.callers.chat_protocol import FILTERED, chat_body, chat_reply
from site_builder.live.callers.errors import error_in, is_filtered
from site_builder.live.callers.http import MAX_BODY_BYTES, GuardedClient, connection_error, status_error
from site_builder.records import Request


class ChatCaller:
    def __init__(self, chat: Chat, key: str | None) -> None:
        self._chat = chat
        base = urlsplit(chat.base_url)
        self._url = base._replace(path=base.path.rstrip("/") + "/chat/completions").geturl()
        try:
            self._sdk = openai.AsyncOpenAI(
                base_url=chat.base_url,
                # Without a key the SDK would read OPENAI_API_KEY. GuardedClient never sends "none".
                api_key=key or "none",
                max_retries=0,
                timeout=None,
                http_client=GuardedClient(self._url, key),
            )
        except (httpx2.InvalidURL, openai.OpenAIError, ValueError) as error:
            raise CallError("the client cannot be set up", str(error), fatal=True) from None

    async def call(self, request: Request) -> Reply:
        body = dump_json(chat_body(self._chat, request)).encode()
        try:
            # Read the raw body, because the SDK's models hide servers' deviations from the protocol.
            response = await self._sdk.post(self._url, content=body, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            if is_filtered(error_in(error.response.content)):
                return FILTERED
            raise status_error(error.response) from None
        except (openai.APIConnectionError, httpx2.HTTPError, OSError) as error:
            sdk_wrapped = isinstance(error, openai.APIConnectionError)
            raise connection_error((sdk_wrapped and error.__cause__) or error) from None
        if len(response.content) > MAX_BODY_BYTES:
            return Reply.of(response.content)
        return chat_reply(response.content)

    async def aclose(self) -> None:
        await self._sdk.close()
