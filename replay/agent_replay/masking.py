"""Keeping secrets out of tapes: each value is replaced by the name of its variable, as ~NAME~."""

import base64
import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from .entries import parsed
from .server import Json, Request

SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSW(OR)?D|_PASS|_PWD|_PAT)(_|\d|$)", re.I)
LOCATION_VARIABLE = re.compile(r"_(URL|URI|ENDPOINT|FILE|PATH|DIR|NAME|TYPE)$", re.I)
PASSWORD_IN_URL = re.compile(r"\w://[^/:@\s]*:([^/@\s]+)@")
SECRET_HEADER = re.compile(r"authorization|api[-_]?key|token|secret")
SECRET_FIELD = re.compile(r"api_?key|(access|refresh|id)_?token|client_?secret|password", re.I)
UNNAMED = "secret"  # For one that no variable holds.


def mask_of(name: str) -> str:
    return f"~{name}~"


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value, with `change` applied to each text in it."""
    if isinstance(value, dict):
        return {change(name): each_text(item, change) for name, item in value.items()}
    if isinstance(value, list):
        return [each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def unmasked(entry: Json, variables: Collection[str]) -> Json:
    """The entry with today's values of these variables, where they are set."""
    values = {mask_of(name): os.environ[name] for name in variables if os.environ.get(name)}
    if not (values and "~" in json.dumps(entry)):
        return entry
    in_json = {mask: json.dumps(value)[1:-1] for mask, value in values.items()}
    # A text that is JSON itself, such as the body of a tool's reply, must stay valid.
    return each_text(entry, lambda text: _replaced(text, in_json if text[:1] in "{[" else values))


class Secrets:
    """The secrets that a run has met. `variables` names those that a replay must stand in for."""

    def __init__(self) -> None:
        self.variables: set[str] = set()
        self._masks: dict[str, str] = {}

    def add(self, value: str, name: str = UNNAMED) -> None:
        # A short word is a placeholder, such as "unused", and may well be in any text.
        if len(value) < (8 if value.isalpha() else 6) or re.fullmatch(r"~\w+~", value):
            return
        in_json = {json.dumps(value, ensure_ascii=ascii)[1:-1] for ascii in (True, False)}
        forms = {value, *in_json, repr(value)[1:-1], quote(value, safe=""), quote_plus(value)}
        masks = dict.fromkeys(forms, mask_of(name))
        masks = masks | self._masks if name == UNNAMED else self._masks | masks
        self._masks = dict(sorted(masks.items(), key=lambda pair: -len(pair[0])))

    def notice(self, request: Request, *documents: Any) -> None:
        """Learn the environment's secrets, a request's credentials, and fields named as secrets."""
        credentials = [*_credentials(request)]
        for name, value in sorted(os.environ.items()):
            if SECRET_VARIABLE.search(name) and not LOCATION_VARIABLE.search(name):
                self.add(value.strip(), name)
                if value.strip() in credentials or (len(value) > 8 and value in request.url):
                    self.variables.add(name)
            elif found := PASSWORD_IN_URL.search(value):
                self.add(unquote(found[1]))
        for value in credentials:
            self.add(value)
        for document in documents:
            document = parsed(document) if isinstance(document, str) else document
            for name, value in document.items() if isinstance(document, dict) else []:
                if isinstance(value, str) and SECRET_FIELD.fullmatch(name):
                    self.add(value)

    def caller(self, request: Request) -> list[str]:
        """A short digest of each header that may say who is calling, to tell equal calls apart."""
        digests = []
        for name, value in sorted(request.headers.items()):
            if (name.startswith("x-") or SECRET_HEADER.search(name)) and "pass" not in name:
                # A user's name and not the password, which a digest would help to guess.
                who = (_login(value) or [value.rpartition(" ")[2]])[0]
                if (mask := self._masks.get(who, who)) != mask_of(UNNAMED):
                    who = mask  # The same in a replay, where the variable holds a stand-in.
                digests.append(hashlib.sha256(f"{name}: {who}".encode()).hexdigest()[:4])
        return digests

    def masked(self, value: Any) -> Any:
        return each_text(value, self._masked_text)

    def masked_entry(self, entry: Json) -> Json:
        entry = each_text(entry, str)  # A copy.
        entry.get("headers", {}).pop("set-cookie", None)
        self._keep_secrets_in_one_piece(entry.get("stream") or entry.get("events") or [])
        if "base64" in entry:
            text = self._masked_text(base64.b64decode(entry["base64"]).decode("latin-1"))
            entry["base64"] = base64.b64encode(text.encode("latin-1")).decode()
        return self.masked(entry)

    def _masked_text(self, text: str) -> str:
        for secret, mask in self._masks.items():
            if secret in text:
                text = text.replace(secret, mask)
                self.variables |= {mask.strip("~")} - {UNNAMED}
        return text

    def _keep_secrets_in_one_piece(self, pieces: list[Json]) -> None:
        """A model that repeats a secret streams it a few letters at a time."""
        holders_of = defaultdict(list)
        for holder, name in _texts(pieces):
            holders_of[name].append(holder)
        for name, holders in holders_of.items():
            whole = "".join(holder[name] for holder in holders)
            cuts = [0, *accumulate(len(holder[name]) for holder in holders)]
            for secret in self._masks:
                for found in re.finditer(re.escape(secret), whole):
                    cuts = [found.end() if found.start() < c < found.end() else c for c in cuts]
            for holder, (start, end) in zip(holders, pairwise(cuts), strict=True):
                holder[name] = whole[start:end]


def _credentials(request: Request) -> Iterator[str]:
    for name, value in request.headers.items():
        if SECRET_HEADER.search(name) and value:
            yield value.rpartition(" ")[2]
            if login := _login(value):
                yield login[-1] or login[0]  # Some APIs take a key as the user's name.


def _login(header: str) -> list[str]:
    """The user's name and password, if this is HTTP's basic authentication."""
    if header.startswith("Basic "):
        with suppress(ValueError):
            return base64.b64decode(header.removeprefix("Basic ")).decode().split(":", 1)
    return []


def _texts(value: Any) -> Iterator[tuple[Json, str]]:
    """Each text in a JSON value, as the object that holds it and its name there."""
    if isinstance(value, dict):
        yield from ((value, name) for name, item in value.items() if isinstance(item, str))
        value = [*value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)


def _replaced(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text
