"""How often each user may call this worker."""

import math
import time

import limits
from fastapi import HTTPException


class Rates:
    def __init__(self, rates: str) -> None:
        self.limiter = limits.strategies.FixedWindowRateLimiter(limits.storage.MemoryStorage())
        self.limits = {"run": limits.parse_many(rates), "other": limits.parse_many(rates)}
        for limit in self.limits["other"]:  # What cannot call the model may come more often.
            limit.amount *= 10

    def count(self, user: str, kind: str) -> None:
        """Count a request against every limit. One that is refused counts against none."""
        reached = [each for each in self.limits[kind] if not self.limiter.test(each, user, kind)]
        if reached:
            free = max(self.limiter.get_window_stats(e, user, kind).reset_time for e in reached)
            wait = max(1, math.ceil(free - time.time()))
            raise HTTPException(429, "Too many requests.", {"Retry-After": str(wait)})
        for limit in self.limits[kind]:
            self.limiter.hit(limit, user, kind)
