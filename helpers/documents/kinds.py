"""Which reader a file goes to."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from PIL.Image import Image

from helpers.documents import images, mail, ocr, pdf, web, word
from helpers.documents.limits import DocumentError
from helpers.documents.page import Reading


def readings(file: Path, depth: int = 0) -> Iterator[Reading]:
    """`depth` counts the mails that the file is inside."""
    if pdf.is_pdf(file):
        yield from pdf.texts(file)
    elif images.is_image(file):
        yield from map(ocr.read, images.pages(file))
    elif word.is_word(file):
        yield word.read(file)
    elif mail.is_mail(file):
        yield from mail.read(file, depth, readings)
    elif web.is_html(file):
        yield web.read(file)
    else:
        yield Reading(_plain_text(file))


def pictures(file: Path) -> Iterator[Image]:
    if pdf.is_pdf(file):
        yield from pdf.pictures(file)
    elif images.is_image(file):
        yield from images.pages(file)
    elif not (word.is_word(file) or mail.is_mail(file) or web.is_html(file)):
        _plain_text(file)  # Raises unless it is text.


def _plain_text(file: Path) -> str:
    with file.open("rb") as stream:
        wide = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        text = file.read_text(encoding="utf-16" if wide else "utf-8-sig")
        if "\0" not in text and not text.startswith("{\\rtf"):
            return text.strip()
    except UnicodeError:
        pass
    raise DocumentError(
        "it is damaged, or of an unsupported kind. The reader takes PDF, pictures, .docx, .eml, "
        "HTML and UTF-8 text. Export another office document as PDF, and save other text as UTF-8"
    )
