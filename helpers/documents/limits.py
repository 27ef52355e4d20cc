"""What the reader refuses, before it does any slow work."""

import re

MAX_BYTES = 500_000_000
MAX_PAGES = 2_000
MAX_PIXELS = 150_000_000
MAX_MARKUP_BYTES = 20_000_000  # Parsed markup takes dozens of times its size in memory.
MAX_MAIL_DEPTH = 5
MAX_PARTS = 200  # A mail's attachments, or the pictures in a Word file or a web page.

# ONNX Runtime, OpenCV and Pillow's codecs each have their own way to say it.
NO_MEMORY = re.compile(
    r"bad.alloc|(failed to|cannot|unable to) allocate|(insufficient|out of) memory|map segment",
    re.IGNORECASE,
)


class DocumentError(Exception):
    """A document cannot be read. The message gives the cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this instead of a traceback, which would only point into the reader.
        return [f"\x1b[1;31mDocumentError\x1b[0m: {self}"]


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


def check_markup(size: int) -> None:
    if size > MAX_MARKUP_BYTES:
        raise DocumentError(
            f"it has more than the limit of {MAX_MARKUP_BYTES // 10**6} MB of markup"
        )


def check_parts(count: int) -> None:
    if count > MAX_PARTS:
        raise DocumentError(f"it has more than the limit of {MAX_PARTS} pictures or attachments")


def too_deep() -> DocumentError:
    return DocumentError("its parts are nested too deeply")


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or bool(NO_MEMORY.search(str(error)))


def out_of_memory() -> DocumentError:
    return DocumentError("the computer ran out of memory. Close other programs, or split the file")
