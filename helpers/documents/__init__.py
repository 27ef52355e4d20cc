"""Reading PDFs, pictures and text files as pages of text. docs/documents.md has the limits."""

import codecs
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL.Image import Image

from helpers.documents import images, ocr, pdf
from helpers.documents.limits import DocumentError, check_bytes
from helpers.documents.page import UNREAD, Page, Reading

__all__ = ["UNREAD", "DocumentError", "Page", "page_images", "read_document"]


def read_document(path: str | os.PathLike[str], *, partial: bool = False) -> list[Page]:
    """Every page's text. The kind of file is told from its contents, not from its name.

    An unreadable page is an error, unless `partial` asks for the rest with that page marked.
    """
    with _reading(path) as file:
        if pdf.is_pdf(file):
            readings = pdf.texts(file)
        elif images.is_image(file):
            readings = map(ocr.read, images.pages(file))
        else:
            readings = iter([Reading(_plain_text(file))])
        return _numbered(readings, partial)


def page_images(path: str | os.PathLike[str]) -> Iterator[Image]:
    """Each page as an upright RGB picture of about four megapixels at most; none for plain text."""
    with _reading(path) as file:
        if pdf.is_pdf(file):
            yield from pdf.pictures(file)
        elif images.is_image(file):
            yield from images.pages(file)
        else:
            _plain_text(file)  # Raises unless it is text.


def _numbered(readings: Iterable[Reading], partial: bool) -> list[Page]:
    pages, failures, has_text = [], [], False
    for number, reading in enumerate(readings, start=1):
        pages.append(Page(number, reading.text, reading.problem))
        if reading.failed:
            failures.append(f"page {number} is unreadable: {reading.problem}")
            if not partial:
                break
        elif reading.text:
            has_text = True
    if failures and not (partial and has_text):
        raise DocumentError(failures[0])
    return pages


@contextmanager
def _reading(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Check the file, and put its name in front of whatever goes wrong with it."""
    file = Path(os.path.expanduser(path))
    try:
        if not file.exists():
            raise DocumentError("the file does not exist")
        if not file.is_file():
            raise DocumentError("it is a folder or a device, not a file")
        check_bytes(file.stat().st_size)
        yield file
    except DocumentError as error:
        raise DocumentError(f"Cannot read {file.name}: {error}.") from None
    except OSError as error:
        raise DocumentError(f"Cannot read {file.name}: {error.strerror or error}.") from None


def _plain_text(file: Path) -> str:
    with file.open("rb") as stream:
        wide = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        text = file.read_text(encoding="utf-16" if wide else "utf-8-sig")
        if "\0" not in text:
            return text.strip()
    except UnicodeError:
        pass
    raise DocumentError(
        "it is damaged, or of an unsupported kind. The reader takes PDF, PNG, JPEG, WebP, HEIC, "
        "TIFF and UTF-8 text. Export an office document as PDF, and save other text as UTF-8"
    )
