"""The HTTP client and error mapping shared by all network auditors, and the caller for HTTP agents."""

import ipaddress
import math
import ssl
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2

from site_builder.auditors import Http
from site_builder.core.documents import dump_json
from site_builder.live.callers.base import MAX_REPLY_BYTES, CallError, Reply
from site_builder.live.callers.errors import call_error, error_in
from site_builder.records import Request

# A chat reply of 1 MB is larger on the wire, with its escapes and the model's reasoning.
MAX_BODY_BYTES = 8 * MAX_REPLY_BYTES


class GuardedClient(httpx2.AsyncClient):
    """An HTTP client fixed to one URL and one key. It follows no redirects and limits the response size.

    It discards a request's headers and sends its own, because the SDK adds headers from `OPENAI_*`
    environment variables. Each caller has its own client, since one connection pool shared by many calls is
    much slower.
    """

    def __init__(self, url: str, key: str | None) -> None:
        try:
            self._url = httpx2.URL(url)
            super().__init__(timeout=None, verify=_certificates(), trust_env=not _is_loopback(url))
        except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
            raise CallError(
                "the address, proxy or certificates are unusable", str(error), fatal=True
            ) from None
        self._own_headers = {"content-type": "application/json", "user-agent": "judgeboard"}
        if key:
            self._own_headers["authorization"] = f"Bearer {key}"

    def build_request(
        self, method: str, url: object, *, content: Any = None, **_options: Any
    ) -> httpx2.Request:
        return httpx2.Request(method, self._url, content=content, headers=self._own_headers)

    async def send(self, request: httpx2.Request, **_options: Any) -> httpx2.Response:
        body = bytearray()
        async with aclosing(await super().send(request, stream=True, follow_redirects=False)) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    break
        waits = [(name, value) for name, value in response.headers.raw if b"retry-after" in name.lower()]
        return httpx2.Response(response.status_code, headers=waits, content=bytes(body), request=request)


class HttpCaller:
    def __init__(self, agent: Http, key: str | None) -> None:
        self._url = agent.url
        self._client = GuardedClient(agent.url, key)

    async def call(self, request: Request) -> Reply:
        try:
            response = await self._client.post(self._url, content=dump_json(request.input).encode())
        except (httpx2.HTTPError, OSError) as error:
            raise connection_error(error) from None
        if not response.is_success:
            raise status_error(response)
        return Reply.of(response.content)

    async def aclose(self) -> None:
        await self._client.aclose()


def connection_error(error: BaseException) -> CallError:
    """The `CallError` for a failure to connect, or for a connection lost during the call."""
    detail = str(error) or type(error).__name__
    if isinstance(error, httpx2.ConnectError | httpx2.ProxyError):
        return CallError("the server cannot be reached", detail, retry=True, fatal=True)
    return CallError("the connection was lost", detail, retry=True, billable=True)


def status_error(response: httpx2.Response) -> CallError:
    """The `CallError` for a non-2xx response."""
    status = response.status_code
    if 300 <= status < 400:
        detail = "redirects are not followed, so give the final address"
        return CallError(f"HTTP {status}", detail, fatal=True)
    return call_error(status, error_in(response.content), response.text, _retry_after(response))


def _retry_after(response: httpx2.Response) -> float | None:
    """The seconds to wait according to `Retry-After` (a number or a date) or `retry-after-ms`, if present."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(response.headers[name]) / per_second):
                return max(seconds, 0)
    with suppress(KeyError, ValueError, OverflowError):
        moment = parsedate_to_datetime(response.headers["retry-after"])
        return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
    return None


def _is_loopback(url: str) -> bool:
    """Whether the URL's host is this computer, in which case proxy settings are ignored."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
