"""What a call cost, will likely cost, and can cost at most. An unknown price is None, never 0."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from site_builder.auditors import Chat, Connection
from site_builder.core.documents import dump_json
from site_builder.live.callers.calls import Reply
from site_builder.live.callers.messages import chat_body
from site_builder.records import Request

# Dollars for so many input, output and cached tokens.
Rate = Callable[[int, int, int], Decimal]

# A server adds a chat template of its own, and some a system prompt for structured output.
_ADDED_TOKENS = 1000
_BYTES_A_TOKEN = 4
_LIKELY_OUTPUT_TOKENS = 200


@dataclass(frozen=True)
class TokenTariff:
    chat: Chat
    rate: Rate

    def cost(self, reply: Reply) -> Decimal | None:
        if reply.input_tokens is not None and reply.output_tokens is not None:
            return self.rate(reply.input_tokens, reply.output_tokens, reply.cached_tokens)
        return None if self.rate(1, 1, 0) else Decimal(0)

    def ceiling(self, request: Request) -> Decimal:
        """No token is shorter than a byte, and no reply longer than the token limit."""
        return self.rate(self._size(request) + _ADDED_TOKENS, self.chat.token_limit, 0)

    def estimate(self, request: Request) -> Decimal:
        output = min(self.chat.token_limit, _LIKELY_OUTPUT_TOKENS)
        return self.rate(self._size(request) // _BYTES_A_TOKEN, output, 0)

    def _size(self, request: Request) -> int:
        return len(dump_json(chat_body(self.chat, request)).encode())


@dataclass(frozen=True)
class FlatTariff:
    per_call: Decimal

    def cost(self, reply: Reply) -> Decimal:
        return self.per_call

    def ceiling(self, request: Request) -> Decimal:
        return self.per_call

    estimate = ceiling


Tariff = TokenTariff | FlatTariff


def tariff_of(connection: Connection) -> Tariff | None:
    if not isinstance(connection, Chat):
        return None if connection.price_per_call is None else FlatTariff(connection.price_per_call)
    if (price := connection.price) is not None:
        return TokenTariff(
            connection, lambda sent, made, _: (sent * price.input + made * price.output) / 10**6
        )
    rate = _listed_rate(connection)
    return None if rate is None else TokenTariff(connection, rate)


def _listed_rate(chat: Chat) -> Rate | None:
    """The vendor's list price. A model's name alone is not enough: another host has other prices."""
    from genai_prices import Usage, calc_price

    if "service_tier" in chat.params:
        return None
    try:
        if chat.preset:
            vendor = "google" if chat.preset == "gemini" else chat.preset
        else:
            vendor = calc_price(Usage(), chat.model, provider_api_url=chat.base_url).provider.id

        def rate(sent: int, made: int, cached: int) -> Decimal:
            usage = Usage(input_tokens=sent, output_tokens=made, cache_read_tokens=cached)
            return calc_price(usage, chat.model, provider_id=vendor).total_price

        # A model that is listed without a price for tokens comes out as free.
        return rate if rate(1, 1, 0) else None
    except LookupError:
        return None
