"""The chat protocol as plain data: the body that is sent, and the reply within the body that comes back."""

import json
from dataclasses import replace
from typing import Any

from site_builder.auditors import Chat
from site_builder.core.documents import dump_json
from site_builder.live.callers.calls import MAX_REPLY_BYTES, CallError, Reply
from site_builder.records import Request


def chat_body(chat: Chat, request: Request) -> dict[str, Any]:
    # Some servers pass over the schema, so the prompt describes it too.
    form = f"Reply with one JSON object and nothing else, in this form:\n{request.shape.sketch()}"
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
        schema = _with_short_texts(request.shape.schema(), chat.max_text_length)
        strict = {"name": "reply", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": strict}
    elif chat.reply_format == "json_object":
        body["response_format"] = {"type": "json_object"}
    return body


def _with_short_texts(schema: Any, most: int | None) -> Any:
    if isinstance(schema, list):
        return [_with_short_texts(entry, most) for entry in schema]
    if most is None or not isinstance(schema, dict):
        return schema
    if schema == {"type": "string"}:
        return {**schema, "maxLength": most}
    return {key: _with_short_texts(value, most) for key, value in schema.items()}


def chat_reply(body: bytes) -> Reply:
    """The reply in a completion. A body that is no completion is not the model's doing, and so no vote."""
    text = body.decode("utf-8", errors="replace")
    try:
        completion = json.loads(text)
        choice = completion["choices"][0]
        finish, message = choice.get("finish_reason"), choice.get("message") or {}
        content, refusal = _text(message.get("content")), _text(message.get("refusal"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CallError("the response is no chat completion", text, billable=True) from None
    if finish == "error" or not (finish or message):
        raise CallError("the server failed during the reply", text, retry=True, billable=True)
    if refusal and not content:
        content, finish = refusal, "refusal"
    # JSON can spell half of a surrogate pair, which no file can hold.
    encoded = content.encode("utf-8", errors="replace")
    finish = "too_large" if len(encoded) > MAX_REPLY_BYTES else finish
    reply = Reply(
        encoded.decode(), None if finish is None else str(finish).encode("ascii", "replace").decode()
    )
    return _with_usage(reply, completion.get("usage"))


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else "" if content is None else json.dumps(content)


def _with_usage(reply: Reply, usage: Any) -> Reply:
    prompt, completion, total = (
        _count(usage, f"{name}_tokens") for name in ("prompt", "completion", "total")
    )
    # No prompt is empty, so a zero comes from a server that does not count.
    if not prompt:
        return reply
    # Gemini can leave thinking out of completion_tokens, and still bills it.
    if total is not None and total >= prompt:
        completion = max(completion or 0, total - prompt)
    cached = min(_count(usage.get("prompt_tokens_details"), "cached_tokens") or 0, prompt)
    return replace(reply, input_tokens=prompt, output_tokens=completion, cached_tokens=cached)


def _count(usage: Any, name: str) -> int | None:
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if type(count) is int and 0 <= count <= 10**9 else None
