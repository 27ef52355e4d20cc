"""Record what an OpenAI-compatible server answers, and replay it with no key and no network.

This folder uses nothing else of the course, so it can be copied into any project.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from .errors import NO_RECORDING_CODE, ReplayError
from .player import Player, chat_routes
from .recording import Recording
from .server import Server
from .upstream import Upstream

__all__ = ["NO_RECORDING_CODE", "ReplayError", "serve"]


@contextmanager
def serve(
    path: str | PathLike[str], *, upstream: str | None = None, api_key: str | None = None
) -> Iterator[Server]:
    """Answer from the file at `path`. Give your client the server's `.url` and `.key`.

    A request that the file lacks goes to `upstream` and is added; without one, it is an HTTP 400.
    """
    recording = Recording.open(Path(path).expanduser().resolve())
    live = Upstream(upstream, api_key) if upstream else None
    with Server(chat_routes(Player(recording, live).answer)) as server:
        yield server
