"""What was typed into a PDF's form or onto its page, which is no part of the text layer."""

import cmath
import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from helpers.documents.rows import Piece

LINE_HEIGHT = 14.0
HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def take(page: pdfium.PdfPage, angle: float) -> list[Piece]:
    """The values, each in its place. They are then hidden, or OCR would read them again."""
    pieces = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(note) & HIDDEN and (text := _value(page, note).strip()):
                pieces.append(_placed(" ".join(text.split()), note, angle))
                raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
        finally:
            raw.FPDFPage_CloseAnnot(note)
    return pieces


def _value(page: pdfium.PdfPage, note: Any) -> str:
    subtype, form = raw.FPDFAnnot_GetSubtype(note), page.formenv
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return ""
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


def _placed(text: str, note: Any, angle: float) -> Piece:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(note, box)
    length, height = abs(box.right - box.left), abs(box.top - box.bottom)
    if round(angle / 1.5708) % 2:
        length, height = height, length
    # A tall box's label stands beside its first line.
    rise = (height - LINE_HEIGHT) / 2 if height > 2.5 * LINE_HEIGHT else 0
    middle = complex(box.left + box.right, -box.top - box.bottom) / 2
    start = middle - complex(length / 2, rise) * cmath.rect(1, angle)
    return Piece(text, start, length, min(height, 1.5 * LINE_HEIGHT), angle)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
