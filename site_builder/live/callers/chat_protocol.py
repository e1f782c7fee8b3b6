"""Builds and parses the JSON bodies of the OpenAI chat protocol, without importing the SDK."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from site_builder.auditors import Chat
from site_builder.core.documents import dump_json
from site_builder.live.callers.base import MAX_REPLY_BYTES, CallError, Reply
from site_builder.live.callers.errors import call_error, error_in, is_filtered
from site_builder.records import Request

# A refused prompt would be refused again, so it is recorded as a reply, which makes it a failed vote.
FILTERED = Reply("", "content_filter")


def chat_body(chat: Chat, request: Request) -> dict[str, Any]:
    """The body of the chat completion request for `request`."""
    # Some servers ignore the schema, so the prompt describes it too.
    form = f"Reply with one JSON object and nothing else, in this form:\n{request.shape.describe()}"
    system = "\n\n".join(part for part in (chat.instruction, request.guidance, form) if part)
    body = {
        "model": chat.model,
        "messages": [
            {"role": "system", "content": system},
            {"role": "user", "content": request.prompt or dump_json(request.input)},
        ],
        chat.max_tokens_name: chat.token_limit,
        **chat.params,
    }
    if chat.reply_format == "json_schema":
        schema = _with_max_length(request.shape.schema(), chat.max_text_length)
        strict = {"name": "reply", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": strict}
    # Anthropic answers json_object with a 400, so there the prompt alone asks for JSON.
    elif chat.reply_format == "json_object" and chat.vendor != "anthropic":
        body["response_format"] = {"type": "json_object"}
    return body


def _with_max_length(schema: Any, max_length: int | None) -> Any:
    """The JSON schema with `maxLength` added to each free-text string, if `max_length` is set."""
    if isinstance(schema, list):
        return [_with_max_length(entry, max_length) for entry in schema]
    if max_length is None or not isinstance(schema, dict):
        return schema
    if schema == {"type": "string"}:
        return {**schema, "maxLength": max_length}
    return {key: _with_max_length(value, max_length) for key, value in schema.items()}


def chat_reply(body: bytes) -> Reply:
    """Extract the reply and token counts from a chat completion.

    A malformed body raises `CallError`: it is the server's failure, and must not count as the model's vote.
    """
    text = body.decode("utf-8", errors="replace")
    if error := error_in(body):
        return _failed_reply(error, text)
    try:
        completion = json.loads(text)
        choice = completion["choices"][0]
        finish, message = choice.get("finish_reason"), choice.get("message") or {}
        content, refusal = _text(message.get("content")), _text(message.get("refusal"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CallError("the response is no chat completion", text, billable=True) from None
    if (error := choice.get("error")) and isinstance(error, dict):
        return _with_usage(_failed_reply(error, text), completion.get("usage"))
    if finish == "error" or not (finish or message):
        raise CallError("the server failed during the reply", text, retry=True, billable=True)
    if refusal and not content:
        content, finish = refusal, "refusal"
    # JSON can encode a lone surrogate, which cannot be written as UTF-8.
    encoded = content.encode("utf-8", errors="replace")
    finish = "too_large" if len(encoded) > MAX_REPLY_BYTES else finish
    reply = Reply(
        encoded.decode(), None if finish is None else str(finish).encode("ascii", "replace").decode()
    )
    return _with_usage(reply, completion.get("usage"))


def _failed_reply(error: Mapping[str, Any], text: str) -> Reply:
    """Handle an error inside a 200 response: return `FILTERED`, or raise according to the error's code.

    OpenRouter sends the HTTP status before the model has finished, so a later failure is reported in the
    body.
    """
    if is_filtered(error):
        return FILTERED
    if not re.fullmatch(r"[45][0-9][0-9]", code := str(error.get("code"))):
        detail = str(error.get("message") or text)
        raise CallError("the server failed during the reply", detail, retry=True, billable=True)
    failure = call_error(int(code), error, text)
    # The model had accepted the request, unless it was the rate limit that failed it.
    failure.billable = code != "429"
    raise failure


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else "" if content is None else json.dumps(content)


def _with_usage(reply: Reply, usage: Any) -> Reply:
    prompt, completion, total = (
        _count(usage, f"{name}_tokens") for name in ("prompt", "completion", "total")
    )
    # No prompt is empty, so zero means that the server does not count tokens.
    if not prompt:
        return reply
    # Gemini can leave thinking out of completion_tokens, and still bills it.
    if total is not None and total >= prompt:
        completion = max(completion or 0, total - prompt)
    details = usage.get("prompt_tokens_details")
    cached = min(_count(details, "cached_tokens") or 0, prompt)
    written = min(_count(details, "cache_write_tokens") or 0, prompt - cached)
    return replace(
        reply, input_tokens=prompt, output_tokens=completion, cached_tokens=cached, cache_write_tokens=written
    )


def _count(usage: Any, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if type(count) is int and 0 <= count <= 10**9 else None
