"""Hints for mistakes that LangGraph reports in an error or a warning, whatever the input was."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from helpers.exercises import Mismatch

END_HINT = 'Return the constant END, not the string "END". Import it from langgraph.graph.'


@contextmanager
def hint_for(pattern: str, hint: str) -> Iterator[None]:
    """Decorates a check: an error or a warning that matches `pattern` fails it with `hint`."""
    logger, warnings = logging.getLogger("langgraph"), BufferingHandler(capacity=10_000)
    level, errors = logger.level, []
    logger.setLevel(logging.WARNING)
    logger.addHandler(warnings)
    try:
        yield
    except Exception as error:
        # `expect` turns the answer's own error into a Mismatch.
        errors.append(repr(error.__context__ if isinstance(error, Mismatch) else error))
        raise
    finally:
        logger.removeHandler(warnings)
        logger.setLevel(level)
        for report in [*errors, *(record.getMessage() for record in warnings.buffer)]:
            if re.search(pattern, report):
                raise Mismatch("your graph", "no error or warning", report, hint) from None


# A route to "END" is an error, or only a warning, depending on how the edge was added.
hint_for_string_end = hint_for(
    r"KeyError\('END'\)|unknown \w+ ['`]END['`]|branch:to:END\b",
    f"{END_HINT} An edge to the end needs the constant too.",
)
