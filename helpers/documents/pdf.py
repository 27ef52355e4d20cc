"""Opening a PDF, and going through its pages."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from helpers.documents import limits, pdf_page, pdf_view
from helpers.documents.limits import DocumentError
from helpers.documents.page import File, Reading
from helpers.documents.pdf_fonts import FontCheck
from helpers.documents.tables import Columns

T = TypeVar("T")
_lock = threading.RLock()  # PDFium must never run in two threads at once.


def is_pdf(file: File) -> bool:
    head = file.data[:1024]
    if re.match(rb"(\xef\xbb\xbf)?\s*%PDF-\d\.\d *([\r\n%]|\d+ \d+ obj)", head):
        return True
    # Some servers put a few lines in front of a PDF, but so does a text that quotes one.
    begins = re.search(rb"[\r\n]\s*%PDF-\d\.\d\s*(%|\d+ \d+ obj)", head)
    return bool(begins and re.search(rb"startxref\s+\d+\s+%%EOF$", _ending(file)))


def texts(file: File) -> Iterator[Reading]:
    fonts, columns = FontCheck(file), Columns()
    return _each_page(file, lambda page: pdf_page.read(page, fonts, columns))


def pictures(file: File) -> Iterator[Image]:
    return _each_page(file, pdf_view.whole)


def attachments(file: File) -> list[File]:
    with _opened(file) as document, _lock:
        limits.PARTS.check(document.count_attachments())
        found = map(document.get_attachment, range(document.count_attachments()))
        return [File(attached.get_name(), _data(attached)) for attached in found]


def _data(attached: pdfium.PdfAttachment) -> bytes:
    try:
        return bytes(attached.get_data())
    except pdfium.PdfiumError:  # It is empty, or only a link to a file elsewhere.
        return b""


def _each_page(file: File, read: Callable[[pdfium.PdfPage], T]) -> Iterator[T]:
    with _opened(file) as document:
        with _lock:
            limits.PAGES.check(count := len(document))
            if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise DocumentError("it is a dynamic XFA form. Print it to a PDF from Adobe Reader")
            document.init_forms()
            if document.formenv:
                raw.FPDF_RemoveFormFieldHighlight(document.formenv)
        for index in range(count):
            with _lock, closing(document[index]) as page:
                result = read(page)
            yield result


@contextmanager
def _opened(file: File) -> Iterator[pdfium.PdfDocument]:
    # PDFium can patch up half a download, and would return the lost pages as blank.
    if b"%%EOF" not in _ending(file):
        raise DocumentError("the PDF is truncated. Download or save it again")
    try:
        with _lock:
            document = pdfium.PdfDocument(file.data)
        try:
            yield document
        finally:
            with _lock:
                document.close()
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise DocumentError(limits.LOCKED) from None
        raise DocumentError(f"the PDF is damaged ({str(error).rstrip('.')})") from None


def _ending(file: File) -> bytes:
    return file.data[-(2**16) :].rstrip(b"\0\r\n ")[-1024:]
