"""A limit on spend that holds at any concurrency: each call first sets aside the most that it can cost."""

import asyncio
from decimal import Decimal


class Budget:
    """`charged` is what the finished calls cost, or may have cost. With no `limit` it only counts."""

    def __init__(self, limit: Decimal | None) -> None:
        self.limit = limit
        self.charged = Decimal(0)
        self._set_aside = Decimal(0)
        self._settled = asyncio.Event()

    async def reserve(self, amount: Decimal) -> bool:
        """Set `amount` aside, waiting while calls in flight may yet leave room. False if there is none."""
        while amount and self.limit is not None and self.charged + self._set_aside + amount > self.limit:
            if self.charged + amount > self.limit:
                return False
            self._settled.clear()
            await self._settled.wait()
        self._set_aside += amount
        return True

    def settle(self, reserved: Decimal, cost: Decimal) -> None:
        self._set_aside -= reserved
        self.charged += cost
        self._settled.set()
