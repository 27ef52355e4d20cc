"""An .eml file: the message is the first page, and its attachments follow."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from helpers.documents import embedded, limits, web
from helpers.documents.limits import DocumentError
from helpers.documents.page import UNREAD, Reading

if TYPE_CHECKING:
    from email.message import EmailMessage

SHOWN = ("From", "To", "Cc", "Date", "Subject")
MACHINE_MADE = {b"mime-version", b"received", b"message-id", b"content-type", b"return-path"}
SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")
CUT_SHORT = re.compile("Boundary|InvalidBase64(Length|Padding)")

ReadFile = Callable[[Path, int], Iterator[Reading]]


def is_mail(file: Path) -> bool:
    with file.open("rb") as stream:
        head = re.split(rb"\r?\n\r?\n", stream.read(2**16))[0]
    if not re.match(rb"(\xef\xbb\xbf)?(From |[\w-]+:)", head):
        return False
    names = set(re.findall(rb"(?m)^(?:\xef\xbb\xbf)?([\w-]+):", head.lower()))
    if file.suffix.lower() == ".eml":
        return bool(names & {b"from", b"subject", *MACHINE_MADE})
    # A typed memo has From and Subject too.
    return bool(names & {b"from", b"subject"} and names & MACHINE_MADE)


def read(file: Path, depth: int, read_file: ReadFile) -> Iterator[Reading]:
    from email import message_from_bytes, policy

    if depth >= limits.MAX_MAIL_DEPTH:
        raise limits.too_deep()
    data = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
    limits.check_parts(len(re.findall(rb"(?im)^content-type:", data)))
    message = message_from_bytes(data, policy=policy.default)
    page = [Reading("\n".join(f"{name}: {message[name]}" for name in SHOWN if message[name]))]
    attachments = []
    for part in _parts(message):
        is_attached = part.is_attachment()
        if part.get_content_type() in ("text/plain", "text/html") and not is_attached:
            page.append(_text(part))
        elif part.get_content_maintype() == "image" and part["Content-ID"] and not is_attached:
            page.append(embedded.read(_content(part)))
        elif part.get_content_subtype() not in SIGNATURES:
            attachments.append(part)
    yield Reading.joined(page)
    for part in attachments:
        yield from _attachment(part, depth, read_file)


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    _require_whole(part)
    if part.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise DocumentError("the mail is encrypted. Save a decrypted copy")
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children: list[EmailMessage] = [*part.iter_parts()]  # type: ignore[list-item]
    if part.get_content_subtype() == "alternative":
        # The plain version is often only "view this mail in a browser".
        rich = [c for c in children if c.is_multipart() or c.get_content_subtype() == "html"]
        children = rich[-1:] or children[:1]
    for child in children:
        yield from _parts(child)


def _require_whole(part: EmailMessage) -> None:
    if any(CUT_SHORT.search(type(defect).__name__) for defect in part.defects):
        raise DocumentError("the mail is truncated or damaged")


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():  # A forwarded mail.
        return b"".join(inner.as_bytes() for inner in part.get_payload())  # type: ignore[union-attr]
    data = part.get_payload(decode=True)
    _require_whole(part)  # Decoding is what finds broken base64.
    return data if isinstance(data, bytes) else b""


def _text(part: EmailMessage) -> Reading:
    charset = part.get_content_charset("utf-8")
    try:
        text = _content(part).decode(charset)
    except (UnicodeError, LookupError):
        raise DocumentError(f"the mail's text cannot be decoded as {charset}") from None
    if part.get_content_subtype() == "html":
        return web.text(text)
    return Reading("\n".join(text.strip().splitlines()))


def _attachment(part: EmailMessage, depth: int, read_file: ReadFile) -> list[Reading]:
    name = part.get_filename() or part.get_content_type()
    suffix = {"html": ".html", "rfc822": ".eml"}.get(part.get_content_subtype(), "")
    data = _content(part)
    try:
        limits.check_bytes(len(data))
        if part.get_content_maintype() == "text" and part.get_content_charset():
            first, *rest = [_text(part)]
        else:
            with TemporaryDirectory() as folder:
                file = Path(folder, f"attachment{suffix}")  # Never the sender's name for it.
                file.write_bytes(data)
                first, *rest = read_file(file, depth + 1)
    except DocumentError as error:
        first, rest = Reading(UNREAD, f"the attachment {name} is marked {UNREAD}: {error}"), []
    if not first.failed:
        first = replace(first, text=f"Attachment: {name}\n{first.text}".strip())
    return [first, *rest]
