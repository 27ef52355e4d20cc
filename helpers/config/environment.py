"""The one place that writes os.environ, for client libraries and child processes.

Each change can be taken back, so that the settings are never read from our own writing.
"""

import os
from collections.abc import Mapping

# For each variable: what the user had, and what we put in its place. None means unset.
_changes: dict[str, tuple[str | None, str | None]] = {}


def export(variables: Mapping[str, str | None]) -> None:
    """Set variables, or unset them with None, until the next `restore`."""
    for name, value in variables.items():
        original = _changes[name][0] if name in _changes else os.environ.get(name)
        _changes[name] = (original, value)
        _assign(name, value)


def restore() -> None:
    """Undo every export, except where the user has set the variable since."""
    while _changes:
        name, (original, written) = _changes.popitem()
        if os.environ.get(name) == written:
            _assign(name, original)


def without_exports() -> dict[str, str]:
    """Return the environment as the user set it."""
    variables: dict[str, str | None] = dict(os.environ)
    for name, (original, written) in _changes.items():
        if variables.get(name) == written:
            variables[name] = original
    return {name: value for name, value in variables.items() if value is not None}


def _assign(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value
