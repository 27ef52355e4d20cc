"""`show`: messages, states, streams and graphs, each as rich output and as plain text."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from helpers.config.errors import CourseError
from helpers.config.frontend import notebook_shell
from helpers.display import layout


def show(thing: Any) -> None:
    """Display a message, a conversation, a tool call, a state, a stream or a graph."""
    from helpers.display import graphs, streams, values

    if isinstance(thing, AsyncIterator):
        raise CourseError("Collect an async stream first: show([part async for part in stream]).")
    if graphs.is_graph(thing):
        emit(*graphs.draw(thing))
    elif isinstance(thing, Iterator):
        for row in streams.rows(thing):  # One output each, so that each appears as it arrives.
            emit(layout.bundle([row]))
    elif streams.is_collected_stream(thing):
        emit(layout.bundle([*streams.rows(thing)]))
    else:
        emit(layout.bundle(values.blocks(thing)))


def figure(name: str) -> None:
    """Display one of the course's figures, from its source in data/figures/."""
    from helpers.display import figures

    emit(*figures.draw(name))


def emit(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    if notebook_shell():
        from IPython.display import display

        display(bundle, metadata=metadata, raw=True)
    else:
        print(bundle["text/plain"])
