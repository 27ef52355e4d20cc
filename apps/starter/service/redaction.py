"""Keeps keys and passwords out of the log, of traces, and of the errors that the model sees."""

import logging
import os

from agent_replay.masking import Secrets

secrets = Secrets()
without_secrets = secrets.hidden


def learn_secrets(options: dict[str, object]) -> None:
    """Note the values of the variables and model options whose names say that they are secret."""
    secrets.notice_variables({**os.environ, **options})


def clean_record(record: logging.LogRecord) -> bool:
    message = record.getMessage()
    if (cleaned := without_secrets(message)) != message:
        record.msg, record.args = cleaned, ()
    if record.exc_info:
        record.exc_text = without_secrets(logging.Formatter().formatException(record.exc_info))
        record.exc_info = None
    return True


log = logging.getLogger("uvicorn.error")  # Uvicorn reports a route's exception here too.
log.addFilter(clean_record)
