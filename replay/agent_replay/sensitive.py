"""Where secrets stand, and which values could as well be ordinary data."""

import base64
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

from . import decoding

ENDING = r"_?(\d+|string|value|confirmation)?$"
SURE = r"passw(or)?d|passphrase|_pwd|secret|(api|private|access|secret)_?key"
SURE += r"|(access|refresh|id|auth|api|session|bearer)_?token"
LIKELY = r"(^|_)(pass|pat|auth|authorization|jwt|credentials?)|token"
LIKELY += r"|_(license|signing|encryption|app|client|account|session|master|auth)_key"
# In a body these are mostly data, such as a file's key or the signature of a model's thought.
OUTSIDE_A_BODY = rf"{LIKELY}|key|_sig|signature"
# A key or a token that only finds a row or a page.
HARMLESS = r"page|next|continuation|sync|cursor|idempotency|sort|partition|primary|foreign|cache"
HARMLESS += r"|public|routing|project|issue|object|websocket"
ABOUT_ONE = r"_(url|uri|endpoint|file|path|dir|name|type|header|region|prefix)$"
DEFAULTS = {"postgres", "password", "changeme", "minioadmin", "example", "placeholder"}


def holds_secret(name: str, value: str) -> bool:
    """For a field of a body, or of a query, whose name starts with "?"."""
    if _ends_in(SURE, name):
        return value.lower() not in ("", "true", "false", "null", "none")
    if not _ends_in(OUTSIDE_A_BODY if name.startswith("?") else LIKELY, name):
        return False
    return looks_random(value.rpartition(" ")[2]) or (
        _ends_in("token", name) and not is_plain(value)
    )


def is_credential(header: str) -> bool:
    return _ends_in(f"{SURE}|{OUTSIDE_A_BODY}", header)


def is_secret_variable(name: str, value: str) -> bool:
    words = _words(name)
    is_location = "://" in value or (os.path.isabs(value) and os.path.exists(value))
    if is_location or re.search(f"{ABOUT_ONE}|({HARMLESS})_(key|token)|^_(old)?pwd$", words):
        return False
    is_named = re.search(SURE, words) or is_credential(name)
    return bool(is_named or (re.search(OUTSIDE_A_BODY, words) and looks_random(value)))


@lru_cache(maxsize=4096)
def _ends_in(pattern: str, name: str) -> bool:
    words = _words(name)
    is_harmless = re.search(f"({HARMLESS})_?(key|token)", words)
    return not is_harmless and bool(re.search(f"({pattern}){ENDING}", words))


def is_plain(value: str) -> bool:
    """A word, a number or a date, such as any reply may hold by chance."""
    return len(value) < 6 or bool(re.fullmatch(r"[A-Za-z_ ]{,11}|[\d.,: -]{,19}", value))


def is_placeholder(value: str) -> bool:
    return len(value) < (6 if value.isdigit() else 8) or value.lower() in DEFAULTS


def looks_random(value: str) -> bool:
    """Does it change between letters and digits, or between cases, more often than names do?"""
    changes = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])", value))
    return len(value) >= 8 and " " not in value and changes >= 2


def in_address(name: str, url: str) -> Iterator[str]:
    for field, value in decoding.fields(url):
        if holds_secret(field, value):
            yield value
    with suppress(ValueError):
        parts = urlsplit(url)
        found = [] if parts.password else [parts.username or ""]  # As in Sentry's address.
        if re.search("hook|secret", f"{name} {parts.hostname}", re.IGNORECASE):
            found += parts.path.split("/")[-1:]
        elif "/webhooks/" in parts.path:
            found += re.findall(r"[\w-]{40,}", parts.path)
        yield from filter(looks_random, found)


def credentials(headers: Mapping[str, str]) -> Iterator[str]:
    for name, value in headers.items():
        if value and is_credential(name):
            yield value.rpartition(" ")[2]
            if pair := login(value):
                yield pair[-1] or pair[0]  # Some APIs take a key as the user's name.
    yield from filter(looks_random, (value for _, value in cookies(headers, "cookie")))


def cookies(headers: Mapping[str, str], header: str) -> list[tuple[str, str]]:
    text = "\n".join(value for name, value in headers.items() if name.lower() == header)
    found = re.findall(rf"(?m)(?:^{'|; *' * (header == 'cookie')})([^=;\s]+)=\"?([^;\"\s]+)", text)
    return [(name, value) for name, value in found if len(value) >= 6]


def login(header: str) -> list[str]:
    """The user's name and password, if this is HTTP's basic authentication."""
    if header.startswith("Basic "):
        with suppress(ValueError):
            return base64.b64decode(header.removeprefix("Basic ")).decode().split(":", 1)
    return []


def _words(name: str) -> str:
    """accessToken, ACCESS_TOKEN and Access-Token alike, as _access_token."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[-100:])
    return "".join(f"_{word}" for word in words).lower()
