"""What a body says, once its compression, its format and its escapes are taken off."""

import base64
import gzip
import html
import io
import json
import re
import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_string
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl, unquote
from xml.etree import ElementTree

from .errors import ReplayError

DEEPEST = 6  # Formats inside each other, such as JSON in JSON in a URL.
ESCAPE = re.compile(
    r"""\\ud[89ab]\w\w\\ud[c-f]\w\w | \\u[0-9a-f]{4} | \\x[0-9a-f]{2} | \\["'/\\bfnrt]
      | %[0-7][0-9a-f] | %[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3} | &\#?\w{1,8};""",
    re.VERBOSE | re.IGNORECASE,
)
FORM = re.compile(r"[\w.%\[\]-]+=[^&\s]*(&[\w.%\[\]-]+=?[^&\s]*)*")
QUERY = re.compile(r"""[?#]([\w.%\[\]-]+=[^\s"'<>#]*)""")
LOGIN = re.compile(r"(://[^/:@\s]*):([^/\s]+)@")
BASE64 = re.compile(r"[\w+/-]{16,}(?:\r?\n[\w+/-]+)*", re.ASCII)
CODECS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "zlib", "br": "brotli", "zstd": "zstandard"}


def decompressed(body: bytes, coding: str) -> bytes:
    for name in reversed(_codings(coding) if body else []):
        try:
            if name == "zstd":  # A stream's frame does not say how long it is.
                body = import_module("zstandard").ZstdDecompressor().stream_reader(body).read()
            elif name == "deflate" and body[0] & 15 != 8:  # Some servers leave out zlib's header.
                body = zlib.decompress(body, -15)
            else:
                body = import_module(CODECS[name]).decompress(body)
        except Exception as error:  # Each library has its own.
            why = f"A body in {name} could not be read, to look for secrets: {error!r}"
            raise ReplayError(why, "bad_reply") from None
    return body


def compressed(body: bytes, coding: str) -> bytes:
    for name in _codings(coding):
        body = import_module(CODECS[name]).compress(body)
    return body


def _codings(header: str) -> list[str]:
    return [name for name in re.findall(r"[\w-]+", header.lower()) if name in CODECS]


def fields(value: Any, name: str = "", depth: int = DEEPEST) -> Iterator[tuple[str, str]]:
    """Each text or number at any depth, with its name. In a query, the name starts with "?"."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from fields(item, "" if "logprob" in value else key, depth)
    elif isinstance(value, list):
        for item in value:
            yield from fields(item, name, depth)
    elif isinstance(value, str):
        yield name, value
        for inner_name, inner in _parts(value.strip()) if depth else []:
            yield from fields(inner, inner_name, depth - 1)
    elif type(value) is int:
        yield name, str(value)


def _parts(text: str) -> list[tuple[str, Any]]:
    """The named parts of a text, by the format that it is in."""
    with suppress(ValueError, ElementTree.ParseError, RecursionError):
        if text.startswith(("{", "[")):
            return [("", json.loads(text))]
        if text.startswith("<"):
            elements = list(ElementTree.fromstring(text).iter())
            texts = [(each.tag.rpartition("}")[2], each.text) for each in elements]
            return texts + [pair for each in elements for pair in each.items()]
    if text.startswith("--") and "form-data" in text:
        boundary = text.partition("\r\n")[0][2:]
        form = message_from_string(
            f'Content-Type: multipart/mixed; boundary="{boundary}"\n\n{text}'
        )
        parts = [part for part in form.walk() if not part.is_multipart()]
        return [
            (str(p.get_param("name", "", "content-disposition")), p.get_payload()) for p in parts
        ]
    if FORM.fullmatch(text):
        return list(parse_qsl(text))
    # Whatever is left may be a stream of JSON, or hold addresses.
    found = [("", line) for line in re.findall(r"(?m)^(?:data: ?)?(\{.*\})\r?$", text)]
    found += [(f"?{key}", item) for query in QUERY.findall(text) for key, item in parse_qsl(query)]
    found += [(f"{user} password", unquote(password)) for user, password in LOGIN.findall(text)]
    return [(name, part) for name, part in found if part != text]


def unescaped(text: str) -> list[str]:
    """The text, and then the same less each layer of JSON's, URLs' and HTML's escapes."""
    layers = [text]
    while len(layers) <= DEEPEST and (layer := ESCAPE.sub(_character, layers[-1])) != layers[-1]:
        layers.append(layer)
    return layers


def places_before(layer: str, places: list[int]) -> list[int]:
    """Where in a layer these places of the next one are."""
    ends, shifts = [0], [0]
    for escape in ESCAPE.finditer(layer):
        shifts.append(shifts[-1] + len(escape[0]) - len(_character(escape)))
        ends.append(escape.end() - shifts[-1])
    return [place + shifts[bisect_right(ends, place) - 1] for place in places]


def _character(escape: re.Match[str]) -> str:
    if escape[0].startswith("\\"):
        with suppress(ValueError):
            return str(json.loads('"' + escape[0].replace("\\x", "\\u00") + '"'))
        return escape[0][1:]
    return unquote(escape[0]) if escape[0].startswith("%") else html.unescape(escape[0])


def everything_in(value: Any, depth: int = 3) -> Iterator[str]:
    """Each text in a value, with those that base64, UTF-16 or an archive hides."""
    for _, text in fields(value):
        yield text
        for run in BASE64.findall(text) if depth else []:
            letters = "".join(run.split())
            for start in range(4):  # A run may begin with letters that are no part of it.
                with suppress(ValueError):
                    data = base64.urlsafe_b64decode(letters[start:] + "==")
                    yield from _texts_in(data, depth - 1)


def _texts_in(data: bytes, depth: int) -> Iterator[str]:
    with suppress(OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError):
        if data.startswith(b"\x1f\x8b"):
            yield from _texts_in(gzip.decompress(data), depth)
        elif data.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            for name in archive.namelist():
                yield from _texts_in(archive.read(name), depth)
    yield from everything_in(data.replace(b"\0", b"").decode(errors="replace"), depth)
