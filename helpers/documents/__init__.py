"""Reading PDFs, pictures, Word files, mail and text as pages. docs/documents.md has the limits."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL.Image import Image

from helpers.documents import images, limits  # noqa: F401  # images teaches Pillow HEIC.
from helpers.documents.limits import DocumentError, check_bytes
from helpers.documents.page import UNREAD, Page, Reading

__all__ = ["UNREAD", "DocumentError", "Page", "page_images", "read_document"]


def read_document(path: str | os.PathLike[str], *, partial: bool = False) -> list[Page]:
    """Every page's text. The kind of file is told from its contents, not from its name.

    An unreadable page is an error, unless `partial` asks for the rest with that page marked.
    """
    with _reading(path) as file:
        from helpers.documents import kinds

        return _numbered(kinds.readings(file), partial)


def page_images(path: str | os.PathLike[str]) -> Iterator[Image]:
    """Each page of a PDF or a picture, upright, in RGB and of about four megapixels at most."""
    with _reading(path) as file:
        from helpers.documents import kinds

        yield from kinds.pictures(file)


def _numbered(readings: Iterable[Reading], partial: bool) -> list[Page]:
    pages, failures, has_text = [], [], False
    for number, reading in enumerate(readings, start=1):
        pages.append(Page(number, reading.text, reading.problem))
        limits.check_pages(number)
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
    except Exception as error:
        if limits.is_out_of_memory(error):
            cause = str(limits.out_of_memory())
        elif isinstance(error, RecursionError):
            cause = str(limits.too_deep())
        elif isinstance(error, OSError):
            cause = error.strerror or str(error)
        else:
            raise
        raise DocumentError(f"Cannot read {file.name}: {cause}.") from None
