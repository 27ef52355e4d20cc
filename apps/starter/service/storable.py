"""Which JSON values both databases can keep."""

import math
import re
from typing import Any

from pydantic_core import to_jsonable_python

REFUSED_CHARACTER = re.compile(r"[\x00\ud800-\udfff]")


def plain(value: Any) -> Any:
    return to_jsonable_python(value, bytes_mode="base64", inf_nan_mode="null", fallback=str)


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
