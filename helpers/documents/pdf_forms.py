"""What was typed into a PDF's form or onto its page, which is no part of the text layer."""

import cmath
import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from helpers.documents.pdf_view import Box
from helpers.documents.rows import Piece, is_sideways

LINE_HEIGHT = 14.0
HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
NO_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


def take(page: pdfium.PdfPage, angle: float) -> list[Piece]:
    """The values, each in its place. They are then hidden, or OCR would read them again."""
    pieces = []
    for note in _annotations(page):
        if text := " ".join(_value(page, note).split()):
            pieces.append(_placed(text, _box(note), angle))
            raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
    return pieces


def strikes(page: pdfium.PdfPage) -> list[Box]:
    """Each stretch of a line that a reviewer struck out."""
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for note in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for index in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, index, quad)
                boxes.append(Box.of(quad.x1, quad.y3, quad.x2, quad.y1))
    return boxes


def stamps(page: pdfium.PdfPage) -> list[Box]:
    notes = _annotations(page)
    return [_box(note) for note in notes if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STAMP]


def _annotations(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(note) & HIDDEN:
                yield note
        finally:
            raw.FPDFPage_CloseAnnot(note)


def _value(page: pdfium.PdfPage, note: Any) -> str:
    subtype, form = raw.FPDFAnnot_GetSubtype(note), page.formenv
    if subtype in NO_COMMENTS:
        return ""
    if subtype != raw.FPDF_ANNOT_WIDGET:
        text = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents").strip()
        return f"[comment: {text}]" if text and subtype != raw.FPDF_ANNOT_FREETEXT else text
    kind = raw.FPDFAnnot_GetFormFieldType(form, note) if form else -1
    if kind < 0:  # Merging PDFs often keeps the fields and loses the form that lists them.
        return _string(raw.FPDFAnnot_GetStringValue, note, b"V")
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "[x]" if raw.FPDFAnnot_IsChecked(form, note) else "[ ]"
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        chosen = [
            _string(raw.FPDFAnnot_GetOptionLabel, form, note, option)
            for option in range(raw.FPDFAnnot_GetOptionCount(form, note))
            if raw.FPDFAnnot_IsOptionSelected(form, note, option)
        ]
        if chosen:
            return ", ".join(chosen)
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, note)


def _box(note: Any) -> Box:
    raw.FPDFAnnot_GetRect(note, rect := raw.FS_RECTF())
    (left, right), (bottom, top) = sorted([rect.left, rect.right]), sorted([rect.bottom, rect.top])
    return Box.of(left, bottom, right, top)


def _placed(text: str, box: Box, angle: float) -> Piece:
    length, height = box.size[::-1] if is_sideways(angle) else box.size
    # A tall box's label stands beside its first line.
    rise = (height - LINE_HEIGHT) / 2 if height > 2.5 * LINE_HEIGHT else 0
    middle = complex(box.left + box.right, box.top + box.bottom) / 2
    start = middle - complex(length / 2, rise) * cmath.rect(1, angle)
    return Piece(text, start, length, min(height, 1.5 * LINE_HEIGHT), angle)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
