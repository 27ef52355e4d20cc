"""ormsgpack, as LangGraph calls it to save a checkpoint, written on msgpack."""

import re
from collections.abc import Callable
from enum import Enum
from typing import Any

import msgpack

# What these ask for is all that this module does.
OPT_NON_STR_KEYS = OPT_REPLACE_SURROGATES = 0
OPT_PASSTHROUGH_DATACLASS = OPT_PASSTHROUGH_DATETIME = 0
OPT_PASSTHROUGH_ENUM = OPT_PASSTHROUGH_UUID = 0

Ext = msgpack.ExtType


class MsgpackEncodeError(TypeError):
    pass


def packb(value: Any, default: Callable[[Any], Any], option: int = 0) -> bytes:
    def plain(item: Any) -> Any:
        """msgpack alone would take a named tuple for a list, and a StrEnum for a string."""
        if item is None or isinstance(item, Ext | bytes | bytearray) or type(item) in (bool, float):
            return item
        if isinstance(item, Enum):
            return plain(default(item))
        if isinstance(item, str):
            return re.sub("[\ud800-\udfff]", "?", item)
        if isinstance(item, int):
            return item
        if isinstance(item, dict):
            return {_key(key): plain(each) for key, each in item.items()}
        if isinstance(item, list) or type(item) is tuple:
            return [plain(each) for each in item]
        return plain(default(item))

    try:
        return bytes(msgpack.packb(plain(value)))
    except (TypeError, OverflowError, RecursionError) as error:
        raise MsgpackEncodeError(str(error)) from error


def unpackb(data: bytes, ext_hook: Callable[[int, bytes], Any] = Ext, option: int = 0) -> Any:
    return msgpack.unpackb(data, ext_hook=ext_hook, strict_map_key=False, object_pairs_hook=_dict)


def _key(key: Any) -> Any:
    return key.value if isinstance(key, Enum) else key


def _dict(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    return {tuple(key) if isinstance(key, list) else key: value for key, value in pairs}
