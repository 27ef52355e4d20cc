"""The one way to hide a secret: it is replaced by the name of its variable, as ~NAME~.

A secret is found in a text whose escapes have been taken off, and only its own letters are
replaced. So it does not matter how it was spelt, and nothing else in the text changes.
"""

import codecs
import copy
import hashlib
import html
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import Any, NamedTuple
from urllib.parse import quote

from . import decoding, sensitive
from .entries import body_in, events_of, with_body
from .errors import ReplayError
from .server import Json, Request

UNNAMED = "secret"  # For one that no variable holds.
MASK = re.compile(r"~\w+~")
# Where nothing is replayed, as in a log, a guess does no harm.
LOOKS_SECRET = re.compile(
    r"\b(?:(?:sk|hf|tvly|gsk|gh[pousr]|github_pat|xox\w)[-_][\w*-]{6,}|AIza[\w-]{20,})"
    r"""|(?i:(?<=Bearer )|(?<=key=)|(?<=token=)|(?<=secret=)|(?<=password=))[^\s&'"\\(),]{6,}"""
)
# What stands between a field's name and its value: in JSON or a form, in XML, and in an upload.
AFTER_A_NAME = r"""(?:\W{1,12}| [^<>]{,80}>|><!\[CDATA\[|"\r\n[^\r]*\r\n\r\n)"""


class Secret(NamedTuple):
    mask: str
    start: str  # Its first letters, for a quick look before the pattern.
    pattern: re.Pattern[str]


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

    def restored(text: str) -> str:
        if text.lstrip().startswith(("{", "[", "data:", "event:")):
            return re.sub(r'"(?:[^"\\]|\\.)*"', in_json, text)
        return MASK.sub(lambda mask: spelt(mask, text), text)

    def in_json(string: re.Match[str]) -> str:
        with suppress(ValueError):
            if any(mask in string[0] for mask in values):
                return json.dumps(restored(json.loads(string[0])), ensure_ascii=False)
        return string[0]

    def spelt(mask: re.Match[str], text: str) -> str:
        value = values.get(mask[0], mask[0])
        if re.search(r"(^|[?&])\w+=$", text[max(mask.start() - 100, 0) : mask.start()]):
            return quote(value, safe="")
        return html.escape(value) if text.startswith("<") else value

    return each_text(entry, restored) if values and "~" in json.dumps(entry) else entry


class Secrets:
    """The secrets that a run has met. `variables` names those that a replay must stand in for."""

    def __init__(self) -> None:
        self.variables: set[str] = set()
        self.known: dict[tuple[str, str], Secret] = {}  # By value, and by field if only there.
        self._ordinary: set[str] = set()
        self._issued = 0

    def add(self, value: str, name: str = UNNAMED, field: str = "") -> None:
        """A placeholder such as "unused" may be in any text, and is masked only in its `field`."""
        if not sensitive.is_plain(value):
            return self._keep(value, name, "", "({})")
        if field:
            self._add_in(field, value, name)
        if not (sensitive.is_placeholder(value) or value in self._ordinary):
            self._keep(value, name, "", r"(?<![\w.])({})(?!\w|\.\d)")

    def _add_in(self, field: str, value: str, name: str) -> None:
        before = re.escape(field.lstrip("?").removesuffix(" password")) + AFTER_A_NAME
        self._keep(value, name, field, before + r"(?<!\w)({})(?!\w)")

    def _keep(self, value: str, name: str, field: str, frame: str) -> None:
        known = self.known.get((value, field))
        is_better = not known or (known.mask.startswith(f"~{UNNAMED}") and name.isupper())
        if value and is_better and not MASK.search(value):
            forms = [re.sub(r"\\[ +]", "[ +]", re.escape(f)) for f in decoding.unescaped(value)]
            pattern = re.compile(frame.replace("{}", "|".join(forms)))
            self.known[value, field] = Secret(mask_of(name), re.split(r"\W", value)[0], pattern)

    def notice_variables(self, variables: Mapping[str, Any], sent: str | None = None) -> None:
        """Learn the secrets among these. An ordinary word or number counts once it is `sent`."""
        for name, value in sorted((n, v.strip()) for n, v in variables.items() if type(v) is str):
            if "://" in value:
                found = [(text, UNNAMED) for text in sensitive.in_address(name, value)]
            else:
                found = [(value, name)] if sensitive.is_secret_variable(name, value) else []
            for text, variable in found:
                if sent is None or text in sent or not sensitive.is_plain(text):
                    self.add(text, variable)

    def notice(self, request: Request) -> None:
        """Learn the environment's secrets, a request's credentials, and fields named as secrets."""
        body = decoding.decompressed(request.body, request.headers.get("content-encoding", ""))
        found = list(decoding.fields([request.url, body.decode(errors="replace")]))
        credentials = list(sensitive.credentials(request.headers))
        self.notice_variables(os.environ, " ".join([*(text for _, text in found), *credentials]))
        for name, value in os.environ.items():
            is_sent = value.strip() in credentials or (len(value) > 8 and value in request.url)
            if is_sent and sensitive.is_secret_variable(name, value):
                self.variables.add(name)
        for value in [*credentials, *sensitive.in_address("", request.url)]:
            self.add(value)
        for name, value in found:
            if sensitive.holds_secret(name, value):
                self.add(value, field=name)

    def notice_reply(self, entry: Json) -> None:
        """Each secret that a server issues gets a number, so that a replay can tell them apart."""
        headers, is_refusal = entry.get("headers", {}), entry.get("status", 200) >= 400
        found = list(decoding.fields([entry.get("reply"), _text_of(entry), *headers.values()]))
        issued = [(name, v) for name, v in found if sensitive.holds_secret(name, v)]
        issued += [(name, v) for name, v in headers.items() if sensitive.is_credential(name)]
        # A refusal has fields such as "password": "is too short".
        issued = [(name, v) for name, v in issued if sensitive.looks_random(v) or not is_refusal]
        cookies = sensitive.cookies(headers, "set-cookie")
        for name, value in [*issued, *cookies]:
            if (value, "") not in self.known and (value, name) not in self.known:
                self._issued += 1
                mask = f"{UNNAMED}_{self._issued}"
                is_ordinary = sensitive.is_plain(value) or (name, value) in cookies
                if is_ordinary and not sensitive.looks_random(value):
                    self._add_in(name, value, mask)
                else:
                    self.add(value, mask)
        # A word that a server says before it was ever sent is the server's own word.
        said, words = " ".join(text for _, text in found), Secrets()
        words.notice_variables(os.environ)
        self._ordinary |= {value for value, _ in words.known if value in said}

    def caller(self, request: Request) -> list[str]:
        """A short digest of who is calling, and of each other header, to tell equal calls apart."""
        digests = []
        for name, value in sorted(request.headers.items()):
            if re.search("^x-|auth|key|token|secret|cookie|accept", name) and "pass" not in name:
                # A user's name and not the password, which a digest would help to guess.
                who = (sensitive.login(value) or [value.removeprefix("Bearer ")])[0]
                if mask_of(UNNAMED) not in (masked := self.masked(who)):
                    who = masked  # The same in a replay, where there is only the mask.
                digests.append(hashlib.sha256(f"{name}: {who}".encode()).hexdigest()[:4])
        return digests

    def hidden(self, text: str) -> str:
        """The text for a log or a message: also without whatever only looks like a secret."""
        scratch = Secrets()
        scratch.known = dict(self.known)
        for name, value in decoding.fields(text):
            if sensitive.holds_secret(name, value):
                scratch.add(value, field=name)
        for layer in decoding.unescaped(text):
            for value in LOOKS_SECRET.findall(layer):
                scratch.add(value)
        return MASK.sub("[secret]", scratch.masked(text))

    def masked(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {self.masked(key): self.masked(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self.masked(item, name) for item in value]
        for field in (name, f"?{name}"):
            if secret := name and self.known.get((str(value), field)):
                return secret.mask
        return self._masked_text(value) if isinstance(value, str) else value

    def _masked_text(self, text: str) -> str:
        pieces, done = [], 0
        for start, end, mask in self._spans(text):
            if start >= done:
                is_number = text[start:end].isdigit() and _is_bare_in_json(text, start)
                pieces += [text[done:start], "0" if is_number else mask]
                self.variables |= {mask.strip("~")} & os.environ.keys()
            done = max(done, end)
        return "".join([*pieces, text[done:]])

    def _spans(self, text: str) -> list[tuple[int, int, str]]:
        """Where each secret is, in order, and the longest first where two begin together."""
        spans: list[tuple[int, int, str]] = []
        layers = decoding.unescaped(text) if self.known else []
        for depth, layer in reversed(list(enumerate(layers))):
            for (value, field), secret in list(self.known.items()):
                for found in secret.pattern.finditer(layer) if secret.start in layer else []:
                    if field or not (value.isdigit() and _is_bare_in_json(layer, found.start(1))):
                        spans.append((*found.span(1), secret.mask))
            if spans and depth:
                starts, ends, masks = map(list, zip(*spans, strict=True))
                starts, ends = (
                    decoding.places_before(layers[depth - 1], p) for p in (starts, ends)
                )
                spans = list(zip(starts, ends, masks, strict=True))
        return sorted(spans, key=lambda span: (span[0], -span[1]))

    def masked_entry(self, entry: Json) -> Json:
        """Raises if a secret is left, in a form that cannot be changed without damage."""
        entry = copy.deepcopy(entry)
        self._keep_secrets_in_one_piece(entry.get("stream", []))
        if self._keep_secrets_in_one_piece(events := events_of(entry)) and "pieces" in entry:
            del entry["pieces"]
            entry["events"] = events
        if (text := _text_of(entry)) != (clean := self.masked(text)) and "pieces" not in entry:
            entry = with_body(entry, clean.encode(_charset(entry), "surrogateescape"))
        binary = {"base64": entry.pop("base64")} if "base64" in entry else {}
        entry = self.masked(entry) | binary
        self._require_clean(entry)
        return entry

    def _require_clean(self, entry: Json) -> None:
        strong = [secret for (v, _), secret in self.known.items() if not sensitive.is_plain(v)]
        for text in decoding.everything_in(entry) if strong else []:
            for secret in strong:
                if secret.start in text and secret.pattern.search(text):
                    raise ReplayError(
                        f"{entry.get('call')} holds {secret.mask} in base64 or in an archive, "
                        "where it cannot be masked, so the tape was not written. Record with "
                        "data that does not hold it, or leave that host live with replay.allow.",
                        "secret_left",
                    )

    def _keep_secrets_in_one_piece(self, pieces: list[Json]) -> bool:
        """A model that repeats a secret streams it a few letters at a time. True if it did."""
        holders_of, moved = defaultdict(list), False
        for holder, name in _texts(pieces):
            holders_of[name].append(holder)
        for name, holders in holders_of.items():
            whole = "".join(holder[name] for holder in holders)
            cuts = before = [0, *accumulate(len(holder[name]) for holder in holders)]
            for start, end, _ in self._spans(whole):
                cuts = [end if start < cut < end else cut for cut in cuts]
            for holder, (start, end) in zip(holders, pairwise(cuts), strict=True):
                holder[name] = whole[start:end]
            moved |= cuts != before
        return moved


def _text_of(entry: Json) -> str:
    """An API's reply as text. What is no text comes through unharmed."""
    body = body_in(entry)
    with suppress(UnicodeError):
        return body.decode(_charset(entry), "surrogateescape")
    return ""


def _charset(entry: Json) -> str:
    found = re.search(r"(?i)charset=\W*([\w-]+)", str(entry.get("headers")))
    with suppress(LookupError):
        return codecs.lookup(found[1]).name if found else "utf-8"
    return "utf-8"


def _is_bare_in_json(text: str, start: int) -> bool:
    before = text[max(start - 20, 0) : start].rstrip()
    return text.lstrip().startswith(("{", "[")) and before.endswith(('":', ",", "["))


def _texts(value: Any) -> Iterator[tuple[Json, str]]:
    """Each text in a JSON value, as the object that holds it and its name there."""
    if isinstance(value, dict):
        yield from ((value, name) for name, item in value.items() if isinstance(item, str))
        value = [*value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
