"""Stand-ins for the compiled libraries that have no build for a browser."""

import json
import sys
from types import ModuleType
from typing import Any

from . import ormsgpack


def stand_in() -> None:
    sys.modules["ormsgpack"] = ormsgpack
    # These are imported by libraries that the lessons use, for parts that the lessons do not.
    _module("tiktoken", Encoding=type("Encoding", (), {}))
    _module("meteorjson", loads=json.loads, dumps=_dumps, Fragment=bytes)
    # The kernel imports its installer, which could only call another host.
    installer = _module("piplite")
    vars(installer)["piplite"] = _module("piplite.piplite")
    vars(installer)["cli"] = _module("piplite.cli", get_transformed_code=_no_installer)


def _module(name: str, **contents: Any) -> ModuleType:
    sys.modules[name] = module = ModuleType(name)
    vars(module).update(contents)
    return module


def _dumps(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


async def _no_installer(arguments: list[str]) -> str:
    return "get_ipython().run_line_magic('needs', 'an installer')"
