"""Which reader a file goes to, and the files that are attached to it."""

import re
from collections.abc import Iterator

from PIL.Image import Image

from helpers.documents import decoding, excel, images, limits, mail, ocr, pdf, web, word
from helpers.documents.limits import DocumentError
from helpers.documents.page import File, Reading, lost


def readings(file: File, depth: int = 0) -> Iterator[Reading]:
    """The file's pages, and then its attachments'. `depth` counts the files that it is inside."""
    if pdf.is_pdf(file):
        yield from pdf.texts(file)
    elif images.is_image(file):
        yield from map(ocr.read, images.pages(file.data))
    elif word.is_word(file):
        yield word.read(file)
    elif excel.is_excel(file):
        yield from excel.read(file)
    elif mail.is_mail(file):
        yield mail.read(file)
    elif web.is_html(file):
        yield web.read(file)
    else:
        yield Reading(_plain_text(file))
    for attached in _attachments(file, depth):
        if not (pdf.is_pdf(file) and _is_xml(attached)):  # There it repeats the page, for programs.
            yield from _attached_pages(attached, depth + 1)


def pictures(file: File) -> Iterator[Image]:
    if pdf.is_pdf(file):
        yield from pdf.pictures(file)
    elif images.is_image(file):
        yield from images.pages(file.data)
    elif not any(
        is_kind(file) for is_kind in (word.is_word, excel.is_excel, mail.is_mail, web.is_html)
    ):
        _plain_text(file)  # Raises unless it is text.


def xml_files(file: File, depth: int = 0) -> Iterator[bytes]:
    if _is_xml(file):
        yield file.data
    for attached in _attachments(file, depth):
        yield from xml_files(attached, depth + 1)


def _attachments(file: File, depth: int) -> list[File]:
    if depth >= limits.ATTACHMENT_DEPTH:
        raise DocumentError(limits.TOO_DEEP)
    if pdf.is_pdf(file):
        return pdf.attachments(file)
    return mail.attachments(file) if mail.is_mail(file) else []


def _attached_pages(file: File, depth: int) -> list[Reading]:
    """What cannot be read in an attachment is marked, and never stops the file that holds it."""
    what = f"the attachment {file.name}"
    try:
        pages = [
            lost(what, page.problem) if page.failed else page for page in readings(file, depth)
        ]
    except DocumentError as error:
        pages = [lost(what, error)]
    return [Reading.joined([Reading(f"Attachment: {file.name}"), *pages[:1]]), *pages[1:]]


def _is_xml(file: File) -> bool:
    opening = re.match(r"(?s)\s*(<\?xml|(?><!--.*?-->\s*)*<[\w:.-]+\s[^>]*xmlns)", file.head)
    return bool(opening) and not web.is_html(file) and not pdf.is_pdf(file)


def _plain_text(file: File) -> str:
    if not file.data:
        raise DocumentError("the file is empty")
    text = decoding.markup(file.data) if _is_xml(file) else decoding.plain(file.data)
    if text is None or "\0" in text or text.startswith("{\\rtf"):
        raise DocumentError(
            "it is damaged, or of an unsupported kind. The reader takes PDF, pictures, .docx, "
            ".xlsx, .eml, HTML and UTF-8 text. Export another office document as PDF, and save "
            "other text as UTF-8"
        )
    return re.sub("\r\n?", "\n", text).strip()
