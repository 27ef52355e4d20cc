"""What the reader refuses, before it does any slow work."""

from helpers.config.errors import CourseError

MAX_BYTES = 500_000_000
MAX_PAGES = 2_000
MAX_PIXELS = 150_000_000


class DocumentError(CourseError):
    """A document cannot be read. The message gives the cause."""


def check_bytes(size: int) -> None:
    if not size:
        raise DocumentError("the file is empty")
    if size > MAX_BYTES:
        raise DocumentError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise DocumentError(f"it has more than the limit of {MAX_PAGES:,} pages")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_many_pixels()


def too_many_pixels() -> DocumentError:
    return DocumentError(f"it has a picture over the limit of {MAX_PIXELS // 10**6} megapixels")
