"""What went wrong in a call to a model, as the gateway or the relay saw it.

A library or a child process may turn that failure into any other error, or swallow it. So the
advice is kept here, for the notebook or the doctor to show in its place.
"""

from typing import NamedTuple


class Mishap(NamedTuple):
    advice: str
    stops_the_cell: bool  # Even if the cell raised nothing.


_by_request: dict[int, Mishap] = {}


def note(request: bytes, advice: str, stops_the_cell: bool = False) -> None:
    if len(_by_request) < 100:  # In a service, nobody takes them.
        _by_request.setdefault(hash(request), Mishap(advice, stops_the_cell))


def forget(request: bytes) -> None:
    _by_request.pop(hash(request), None)


def take() -> Mishap | None:
    """The first since the last call, which is likely to be the cause of the others."""
    found = sorted(_by_request.values(), key=lambda mishap: not mishap.stops_the_cell)
    _by_request.clear()
    return found[0] if found else None
