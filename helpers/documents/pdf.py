"""Opening a PDF, and going through its pages."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from helpers.documents import limits, pdf_page, pdf_view
from helpers.documents.limits import DocumentError
from helpers.documents.page import Reading

T = TypeVar("T")
_lock = threading.RLock()  # PDFium must never run in two threads at once.


def is_pdf(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(1024)
    if re.match(rb"(\xef\xbb\xbf)?\s*%PDF-\d\.\d *([\r\n%]|\d+ \d+ obj)", head):
        return True
    # Some servers put a few lines in front of a PDF, but so does a text that quotes one.
    if not re.search(rb"[\r\n]\s*%PDF-\d\.\d\s*(%|\d+ \d+ obj)", head):
        return False
    return bool(re.search(rb"startxref\s+\d+\s+%%EOF$", _ending(file)))


def texts(file: Path) -> Iterator[Reading]:
    trusted_fonts: set[str] = set()
    return _each_page(file, lambda page: pdf_page.read(page, trusted_fonts))


def pictures(file: Path) -> Iterator[Image]:
    return _each_page(file, pdf_view.whole)


def _each_page(file: Path, read: Callable[[pdfium.PdfPage], T]) -> Iterator[T]:
    _require_ending(file)
    try:
        with _lock:
            document = pdfium.PdfDocument(file)
            count = len(document)
        try:
            limits.check_pages(count)
            with _lock:
                _open_form(document)
            for index in range(count):
                with _lock, closing(document[index]) as page:
                    result = read(page)
                yield result
        finally:
            with _lock:
                document.close()
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise DocumentError("it is password-protected. Save a copy without one") from None
        raise DocumentError(f"the PDF is damaged ({str(error).rstrip('.')})") from None


def _open_form(document: pdfium.PdfDocument) -> None:
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise DocumentError("it is a dynamic XFA form. Print it to a PDF from Adobe Reader")
    document.init_forms()
    if document.formenv:
        raw.FPDF_RemoveFormFieldHighlight(document.formenv)


def _require_ending(file: Path) -> None:
    """PDFium can patch up half a download, and would return the lost pages as blank."""
    if b"%%EOF" not in _ending(file):
        raise DocumentError("the PDF is truncated. Download or save it again")


def _ending(file: Path) -> bytes:
    with file.open("rb") as stream:
        stream.seek(max(0, file.stat().st_size - 2**16))
        return stream.read().rstrip(b"\0\r\n ")[-1024:]
