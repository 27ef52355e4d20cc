"""In a notebook, show an error in a few lines: the learner's own code, the cause, what to do."""

import sys
import traceback
from asyncio import CancelledError
from contextlib import suppress
from types import TracebackType
from typing import Any

from helpers.config import mishaps
from helpers.config.errors import CourseError
from helpers.config.frontend import notebook_shell

AFTER_AN_ASSERT = (
    "An edit, or another model, may be the cause. If the output looks right to you, go on."
)
SERVER_STOPPED = (
    "No server answers at {address}. Run the cell that starts it, and the cells after that one."
)
DOCSTRING = (
    "With parse_docstring=True, a docstring needs a description, a blank line, and then `Args:` "
    "with an indented `name: description` for each argument. Each argument needs a type."
)
WHOLE_TRACEBACK = "To see the libraries' lines too, run %tb in a new cell."
MOST_FRAMES = 4


def shorten() -> None:
    """Install the handlers, if this is a notebook."""
    if shell := notebook_shell():
        shell.set_custom_exc((Exception, KeyboardInterrupt, CancelledError), _report)
        shell.events.register("post_run_cell", _report_what_was_swallowed)


def _report(shell: Any, kind: type, error: Any, trace: TracebackType, **options: Any) -> None:
    if advice := _advice(error):
        shell.showtraceback((CourseError, CourseError(advice), None))
        sys.last_type, sys.last_value, sys.last_traceback = kind, error, trace  # For %tb.
        return
    _, *frames = traceback.extract_tb(trace)  # The first is IPython's own.
    own = [frame for frame in frames if shell.compile.format_code_name(frame.filename)]
    if len(own) in (0, len(frames)) or hasattr(error, "_render_traceback_"):
        shell.showtraceback((kind, error, trace))
        return
    lines = [
        f"{' '.join(shell.compile.format_code_name(frame.filename))}, line {frame.lineno}: "
        f"{frame.line}"
        for frame in own[-MOST_FRAMES:]
    ]
    lines.append(f"\x1b[1;31m{kind.__name__}\x1b[0m: {_message(error)}")
    lines += [DOCSTRING] if "docstring" in str(error) else []
    error._render_traceback_ = lambda: [*lines, WHOLE_TRACEBACK]  # IPython shows this instead.
    shell.showtraceback((kind, error, trace))
    del error._render_traceback_


def _message(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error)


def _advice(error: BaseException) -> str:
    import httpx

    mishap = mishaps.take()
    match error:
        case KeyboardInterrupt() | CancelledError():  # The second, in a cell that uses `await`.
            return "The cell was interrupted. Run it again before you go on."
        case _ if mishap:
            return mishap.advice
        case AssertionError() if str(error).startswith("Expected "):
            return f"{error}\n{AFTER_AN_ASSERT}"
        case httpx.ConnectError():
            with suppress(RuntimeError):  # One that a learner raised has no request.
                if (url := error.request.url).host == "127.0.0.1":
                    return SERVER_STOPPED.format(address=url.netloc.decode())
    return ""


def _report_what_was_swallowed(result: Any) -> None:
    """Else a failure in a server would pass unseen, above prose that says all went well."""
    if (mishap := mishaps.take()) and mishap.stops_the_cell and result:
        result.error_in_exec = error = CourseError(mishap.advice)
        notebook_shell().showtraceback((CourseError, error, None))
