"""Moved. Copies of the course that were made earlier call these, after `load`."""

import os

from helpers.config.settings import NAMES, Settings, load

__all__ = ["NAMES", "choice", "get", "key", "load"]
_current = Settings(os.environ)
get, choice, key = _current.get, _current.choice, _current.key
