"""A .docx file, which mammoth turns into HTML."""

import re
import zipfile
import zlib
from pathlib import Path
from xml.parsers.expat import ExpatError

from helpers.documents import limits, web
from helpers.documents.limits import DocumentError
from helpers.documents.page import UNREAD, Reading

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# What mammoth leaves out, by the folder or the file that holds it.
UNSUPPORTED = re.compile(r"word/(charts/|diagrams/|embeddings/|afchunk)", re.IGNORECASE)


def is_word(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        return False
    return "[Content_Types].xml" in names and any(name.startswith("word/") for name in names)


def read(file: Path) -> Reading:
    import mammoth

    try:
        with zipfile.ZipFile(file) as archive, file.open("rb") as stream:
            _check_size(archive)
            result = mammoth.convert_to_html(stream, include_embedded_style_map=False)
            header, footer = _margin(archive, "header"), _margin(archive, "footer")
            has_more = any(map(UNSUPPORTED.match, archive.namelist()))
    except (
        zipfile.BadZipFile, zlib.error, ExpatError, SyntaxError, LookupError, ValueError,
        AttributeError, TypeError, EOFError, NotImplementedError, OSError,
    ) as error:  # fmt: skip
        raise DocumentError(f"the Word file is damaged ({error})") from None
    parts = [header, web.text(result.value), footer]
    if has_more or any(re.search("oMath|w:sym", note.message) for note in result.messages):
        lost = "a chart, a formula, a symbol or an embedded file was not read"
        parts.append(Reading(UNREAD, f"{lost}, and {UNREAD} at the end stands for it"))
    return Reading.joined(parts)


def _check_size(archive: zipfile.ZipFile) -> None:
    """zipfile never unpacks more than the size that the archive declares."""
    parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise DocumentError("it is password-protected. Save a copy without one")
    if sum(part.file_size for part in parts) > limits.MAX_BYTES:
        raise DocumentError(f"it unpacks to more than the limit of {limits.MAX_BYTES // 10**6} MB")
    markup = (part for part in parts if part.filename.endswith((".xml", ".rels")))
    limits.check_markup(sum(part.file_size for part in markup))


def _margin(archive: zipfile.ZipFile, kind: str) -> Reading:
    """mammoth skips headers and footers, which is where a firm puts its name and its bank."""
    from lxml import etree

    lines = []
    for name in sorted(archive.namelist()):
        if re.fullmatch(rf"word/{kind}\d*\.xml", name):
            root = etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
            etree.strip_elements(root, FALLBACK)  # A text box's second copy.
            for paragraph in root.iter(f"{W}p"):
                runs = paragraph.iter(f"{W}t", f"{W}tab", f"{W}br")
                own = (run for run in runs if next(run.iterancestors(f"{W}p")) is paragraph)
                lines.append(" ".join("".join(run.text or " " for run in own).split()))
    return Reading("\n".join(dict.fromkeys(filter(None, lines))))
