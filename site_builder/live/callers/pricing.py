"""The actual, estimated and maximum cost of a call. An unknown price is None, never 0."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from site_builder.auditors import Chat, Connection, Price
from site_builder.core.documents import dump_json
from site_builder.live.callers.base import Reply
from site_builder.live.callers.chat_protocol import chat_body
from site_builder.records import Request

# (input tokens, output tokens, input tokens read from the cache, input tokens written to it) -> dollars.
Rate = Callable[[int, int, int, int], Decimal]

# Allows for the server's chat template, and for any system prompt that it adds for structured output.
_OVERHEAD_TOKENS = 1000
_BYTES_PER_TOKEN = 4
_LIKELY_OUTPUT_TOKENS = 200


@dataclass(frozen=True)
class TokenPricing:
    """The pricing of a chat model, by the token."""

    chat: Chat
    rate: Rate

    def cost(self, reply: Reply) -> Decimal | None:
        """The reply's actual cost. It is None if token counts are missing, unless the model is free."""
        if reply.input_tokens is not None and reply.output_tokens is not None:
            return self.rate(
                reply.input_tokens, reply.output_tokens, reply.cached_tokens, reply.cache_write_tokens
            )
        return None if self.rate(1, 1, 0, 0) else Decimal(0)

    def ceiling(self, request: Request) -> Decimal:
        """An upper bound on the cost: one input token per byte, plus overhead, and the full output limit."""
        tokens = self._size(request) + _OVERHEAD_TOKENS
        # Some servers write a prompt to their cache unasked, at a higher price than plain input.
        return max(self.rate(tokens, self.chat.token_limit, 0, written) for written in (0, tokens))

    def estimate(self, request: Request, output_tokens: int | None = None) -> Decimal:
        """The likely cost, for a reply of `output_tokens` or else a short one."""
        output = min(self.chat.token_limit, output_tokens or _LIKELY_OUTPUT_TOKENS)
        return self.rate(self._size(request) // _BYTES_PER_TOKEN, output, 0, 0)

    def _size(self, request: Request) -> int:
        return len(dump_json(chat_body(self.chat, request)).encode())


@dataclass(frozen=True)
class FlatPricing:
    """A fixed price per call, for a command or an HTTP agent."""

    per_call: Decimal

    def cost(self, reply: Reply) -> Decimal:
        return self.per_call

    def ceiling(self, request: Request) -> Decimal:
        return self.per_call


Pricing = TokenPricing | FlatPricing


def pricing_of(connection: Connection) -> Pricing | None:
    """The price set in `auditors.yaml`, or else a chat model's list price, or None if neither is known."""
    if not isinstance(connection, Chat):
        return None if connection.price_per_call is None else FlatPricing(connection.price_per_call)
    rate = _listed_rate(connection) if connection.price is None else _given_rate(connection.price)
    return None if rate is None else TokenPricing(connection, rate)


def _given_rate(price: Price) -> Rate:
    write_price = price.input if price.cache_write is None else price.cache_write

    def rate(input_tokens: int, output_tokens: int, _cached: int, written: int) -> Decimal:
        plain = input_tokens - written
        return (plain * price.input + written * write_price + output_tokens * price.output) / 10**6

    return rate


def _listed_rate(chat: Chat) -> Rate | None:
    """The list price from genai-prices, by vendor and model, since hosts price one model differently."""
    from genai_prices import Usage, calc_price

    if "service_tier" in chat.params:
        return None
    try:
        if chat.preset:
            vendor = "google" if chat.preset == "gemini" else chat.preset
        else:
            vendor = calc_price(Usage(), chat.model, provider_api_url=chat.base_url).provider.id

        def rate(input_tokens: int, output_tokens: int, cached: int, written: int) -> Decimal:
            usage = Usage(
                input_tokens=input_tokens,
                output_tokens=output_tokens,
                cache_read_tokens=cached,
                cache_write_tokens=written,
            )
            return calc_price(usage, chat.model, provider_id=vendor).total_price

        # A model listed without token prices would appear free, so treat its price as unknown.
        return rate if rate(1, 1, 0, 0) else None
    except LookupError:
        return None
