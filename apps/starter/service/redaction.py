"""Keeps keys and passwords out of the log, of traces, and of the errors that the model sees."""

import logging
import os
import re

SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$", re.IGNORECASE)
LOOKS_SECRET = re.compile(
    r"""
      (?: \b | (?<=\\[nrt]) )                      # In JSON text, a new line ends in a letter.
      (?: (?:sk|hf|tvly|gsk)[-_][\w*-]{6,} | AIza[\w-]{20,} )
    | (?<=Bearer\ ) [\w.~+/=-]{8,}
    | (?i: (?<=key=) | (?<=token=) | (?<=secret=) | (?<=password=) ) [^\s&'"\\(),]{6,}
    """,
    re.VERBOSE,
)
PASSWORD_IN_URL = re.compile(r"(://[^\s:/@]*:)[^\s/@]+@")
SHORTEST_SECRET = 8  # A stand-in such as "unused" would hide an ordinary word.
known: set[str] = set()


def learn_secrets(options: dict[str, object]) -> None:
    """Note the values of the variables and model options whose names say that they are secret."""
    for name, value in (*os.environ.items(), *options.items()):
        if isinstance(value, str) and len(value) >= SHORTEST_SECRET and SECRET_NAME.search(name):
            known.add(value)


def without_secrets(text: str) -> str:
    for secret in sorted(known, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return LOOKS_SECRET.sub("[secret]", PASSWORD_IN_URL.sub(r"\1[secret]@", text))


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
