"""Which JSON values both databases can keep."""

import math
import re
from typing import Any

REFUSED_CHARACTER = re.compile(r"[\x00\ud800-\udfff]")


def is_storable(value: Any) -> bool:
    match value:
        case dict():
            return all(map(is_storable, [*value, *value.values()]))
        case list():
            return all(map(is_storable, value))
        case str():
            return not REFUSED_CHARACTER.search(value)
        case int():
            return -(2**63) <= value < 2**64
        case float():
            return math.isfinite(value)
    return True
