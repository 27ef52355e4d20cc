"""Reading PDFs, pictures, Word, Excel, mail and text as pages: see docs/documents.md."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL.Image import Image

from helpers.documents import kinds, limits
from helpers.documents.limits import DocumentError
from helpers.documents.page import STRUCK_OUT, UNREAD, File, Page

__all__ = [
    "STRUCK_OUT", "UNREAD", "DocumentError", "Page", "attached_xml", "page_images", "read_document",
]  # fmt: skip

# ONNX Runtime, OpenCV and Pillow's codecs each have their own way to say it.
NO_MEMORY = re.compile(
    r"(?i)MemoryError|bad.alloc|(failed to|cannot|unable to) allocate|(insufficient|out of) memory"
    r"|map segment"
)


def read_document(path: str | os.PathLike[str], *, partial: bool = False) -> list[Page]:
    """Every page's text. The kind of file is told from its contents, not from its name.

    An unreadable page is an error, unless `partial` asks for the rest with that page marked.
    """
    pages, failures, has_text = [], [], False
    with _opened(path) as file:
        for number, reading in enumerate(kinds.readings(file), start=1):
            limits.PAGES.check(number)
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


def page_images(path: str | os.PathLike[str]) -> Iterator[Image]:
    """Each page of a PDF or a picture, upright, in RGB and of about four megapixels at most."""
    with _opened(path) as file:
        yield from kinds.pictures(file)


def attached_xml(path: str | os.PathLike[str]) -> list[bytes]:
    """The XML files attached to a PDF or a mail, at any depth, or the file itself if it is XML."""
    with _opened(path) as file:
        return [*kinds.xml_files(file)]


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[File]:
    """Load the file, and put its name in front of whatever goes wrong with it."""
    file = Path(os.path.expanduser(path))
    try:
        if not file.exists():
            raise DocumentError("the file does not exist")
        if not file.is_file():
            raise DocumentError("it is a folder or a device, not a file")
        limits.BYTES.check(file.stat().st_size)
        yield File(file.name, file.read_bytes())
    except Exception as error:
        if NO_MEMORY.search(repr(error)):
            cause = "the computer ran out of memory. Close other programs, or split the file"
        elif isinstance(error, RecursionError):
            cause = limits.TOO_DEEP
        elif isinstance(error, OSError | DocumentError):
            cause = getattr(error, "strerror", None) or str(error)
        else:
            raise
        raise DocumentError(f"Cannot read {file.name}: {cause}.") from None
