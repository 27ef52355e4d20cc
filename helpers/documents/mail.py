"""An .eml file: its message, and the files attached to it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any

from helpers.documents import decoding, limits, ocr, web
from helpers.documents.limits import DocumentError
from helpers.documents.page import UNREAD, File, Reading

SHOWN = ("From", "To", "Cc", "Date", "Subject")
MACHINE_MADE = {"mime-version", "received", "message-id", "content-type", "return-path"}
CUT_SHORT = re.compile("Boundary|InvalidBase64(Length|Padding)")
UNDECODED = f"some bytes are not in the encoding that the mail declares, and are marked {UNREAD}"


def is_mail(file: File) -> bool:
    head = re.split(r"\r?\n\r?\n", file.head.lower())[0]
    if b"\0" in file.data[:4] or not re.match(r"from |[\w-]+:", head):
        return False
    names = set(re.findall(r"(?m)^([\w-]+):", head))
    if file.name.lower().endswith(".eml"):
        return bool(names & {"from", "subject", *MACHINE_MADE})
    return bool(names & {"from", "subject"} and names & MACHINE_MADE)  # A memo has From too.


def read(file: File) -> Reading:
    message = _parsed(file)
    page = [Reading("\n".join(f"{name}: {message[name]}" for name in SHOWN if message[name]))]
    for part in filter(_is_shown, _parts(message)):
        if part.get_content_maintype() == "image":
            page.append(ocr.read_pasted(_content(part)))
        elif part.get_content_subtype() == "html":
            page.append(web.text(_text(part)))
        else:
            page.append(Reading("\n".join(_text(part).strip().splitlines())))
    whole = Reading.joined(page)
    if "\ufffd" not in whole.text:
        return whole
    text = re.sub("\ufffd+", UNREAD, whole.text)
    return Reading.joined([Reading(text, whole.problem), Reading("", UNDECODED)])


def attachments(file: File) -> list[File]:
    found = []
    for part in _parts(_parsed(file)):
        kind = part.get_content_type()
        if not _is_shown(part) and not kind.endswith("-signature"):
            is_text = kind.startswith("text/") and kind != "text/xml" and part.get_content_charset()
            data = _text(part).encode() if is_text else _content(part)
            found.append(File(part.get_filename() or kind, data))
    return found


def _parsed(file: File) -> EmailMessage:
    def header(name: str, value: str) -> Any:
        value = re.sub(r"(?i)(?<==\?)[\w-]+(?=\?[bq]\?)", lambda m: decoding.codec(m[0]), value)
        return policy.default.header_factory(name, value)

    limits.PARTS.check(len(re.findall(rb"(?im)^content-type:", file.data)))
    rules = policy.default.clone(header_factory=header)
    return message_from_bytes(file.data.removeprefix(BOM_UTF8), policy=rules)


def _parts(part: Any) -> Iterator[EmailMessage]:
    _require_whole(part)
    if part.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise DocumentError("the mail is encrypted. Save a decrypted copy")
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = [*part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        # The plain version is often only "view this mail in a browser".
        rich = [c for c in children if c.is_multipart() or c.get_content_subtype() == "html"]
        files = [c for c in children if not c.is_multipart() and not _is_shown(c)]
        children = (rich[-1:] or children[:1]) + [c for c in files if c is not children[0]]
    for child in children:
        yield from _parts(child)


def _is_shown(part: EmailMessage) -> bool:
    """Whether the part belongs to the message itself, and is no attachment."""
    kind = part.get_content_type()
    is_pasted = kind.startswith("image/") and "Content-ID" in part
    return (is_pasted or kind in ("text/plain", "text/html")) and not part.is_attachment()


def _require_whole(part: EmailMessage) -> None:
    if any(CUT_SHORT.search(type(defect).__name__) for defect in part.defects):
        raise DocumentError("the mail is truncated or damaged")


def _content(part: Any) -> bytes:
    if part.is_multipart():  # A forwarded mail.
        return b"".join(inner.as_bytes() for inner in part.get_payload())
    data = part.get_payload(decode=True)
    _require_whole(part)  # Decoding is what finds broken base64.
    return data or b""


def _text(part: EmailMessage) -> str:
    charset = part.get_content_charset("utf-8")
    try:
        return _content(part).decode(decoding.codec(charset), "replace")
    except LookupError:
        raise DocumentError(f"the mail's text cannot be decoded as {charset}") from None
