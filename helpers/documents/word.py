"""A .docx file. mammoth turns it into HTML, once what it would miss has been written out."""

import io
import re
import zipfile
import zlib
from collections import Counter
from html import unescape
from typing import Any
from xml.parsers.expat import ExpatError

from lxml import etree
from lxml.builder import E

from helpers.documents import limits, web
from helpers.documents.limits import DocumentError
from helpers.documents.numbering import Numbering, W, styled, value
from helpers.documents.page import File, Reading, lost

STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
CHOICE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Choice"
RENAMED = {"cr": "br", "ptab": "tab", "dstrike": "strike", "fldSimple": "smartTag"}
RENAMED |= dict.fromkeys(["customXml", "moveTo", "dir", "bdo"], "smartTag")
DAMAGE = (
    zipfile.BadZipFile, zlib.error, ExpatError, SyntaxError, LookupError, ValueError,
    AttributeError, TypeError, EOFError, NotImplementedError, OSError,
)  # fmt: skip
# What holds text in another part of the file, under whatever name.
ELSEWHERE = ("{*}altChunk", "{*}subDoc", "{*}OLEObject", "{*}chart", "{*}relIds", "{*}contentPart")
ON = ("1", "true", "on")
LOST = lost("a chart, a formula, a symbol or an embedded file", "export the file as PDF to read it")


def is_word(file: File) -> bool:
    return file.data.startswith(b"PK") and all(
        name in file.data for name in (b"[Content_Types].xml", b"word/document")
    )


def read(file: File) -> Reading:
    try:
        parts = unpacked(file.data)
        header, body, footer = (
            Reading.joined([_part(name, parts) for name in sorted(parts) if re.match(kind, name)])
            for kind in (r"word/header\d*\.xml", r"word/document\d*\.xml", r"word/footer\d*\.xml")
        )
    except DAMAGE as error:
        if "Excessive depth" in str(error):
            raise DocumentError(limits.TOO_DEEP) from None
        raise DocumentError(f"the Word file is damaged ({error})") from None
    return Reading.joined([_once(header), body, _once(footer)])


def unpacked(data: bytes) -> dict[str, bytes]:
    """The limits use the sizes that the archive declares, since zipfile never unpacks more."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise DocumentError(limits.LOCKED)
        limits.BYTES.check(sum(part.file_size for part in parts))
        limits.MARKUP.check(sum(p.file_size for p in parts if p.filename.endswith(("xml", "rels"))))
        return {part.filename: archive.read(part) for part in parts}


def _once(margin: Reading) -> Reading:
    """Each section of a document may repeat the same header."""
    return Reading("\n".join(dict.fromkeys(margin.text.splitlines())), margin.problem)


def _part(name: str, parts: dict[str, bytes]) -> Reading:
    """The body, a header or a footer. mammoth reads only a body, so each is passed off as one."""
    import mammoth

    def parsed(name: str) -> Any:
        xml = parts.get(name, b"<none/>").replace(STRICT, W[1:-1].encode())
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))

    root = parsed(name)
    body = root.find(f"{W}body") if root.tag == f"{W}document" else root
    body.tag = f"{W}body"
    is_elsewhere = next(body.iter(*ELSEWHERE), None) is not None
    styles = {style.get(f"{W}styleId"): style for style in parsed("word/styles.xml")}
    _write_out(body, styles, Numbering(parsed("word/numbering.xml"), styles))
    links = parts.get(name.replace("/", "/_rels/") + ".rels", b"<none/>")
    document = etree.tostring(E(f"{W}document", body))
    swapped = {"word/document.xml": document, "word/_rels/document.xml.rels": links}
    if "document" not in name:  # These refer to the body's links, and mammoth would look them up.
        swapped |= {f"word/{notes}.xml": b"<none/>" for notes in ("footnotes", "endnotes")}
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for path, content in (parts | swapped | {"_rels/.rels": b"<none/>"}).items():
            archive.writestr(path, content)
    result = mammoth.convert_to_html(
        copy, style_map="comment-reference => span", include_embedded_style_map=False
    )
    written = Counter(re.findall(r"\w", "".join(t.text or "" for t in body.iter("{*}t"))))
    missing = written - Counter(unescape(re.sub("<[^>]*>", "", result.value)))
    has_more = missing or any(re.search("oMath|w:sym|a:blip", m.message) for m in result.messages)
    return Reading.joined(
        [web.text(result.value), LOST if has_more or is_elsewhere else Reading("")]
    )


def _write_out(body: Any, styles: dict[str, Any], numbering: Numbering) -> None:
    """Put in clause numbers and the cells that a row skips, and take out what Word hides."""
    etree.strip_elements(body, CHOICE, f"{W}moveFrom")  # Each is a second copy of some text.
    for choices in body.iter(f"{W}ddList"):  # An old form's drop-down list has no text of its own.
        entries = [entry.get(f"{W}val") for entry in choices.iter(f"{W}listEntry")] or [""]
        chosen = entries[int(value(choices, "result") or value(choices, "default") or 0)]
        next(choices.iterancestors(f"{W}r")).addprevious(E(f"{W}r", E(f"{W}t", chosen)))
    for ruby in [*body.iter(f"{W}ruby")]:  # A word, with its reading printed above it.
        base, above = ("".join(ruby.find(W + part).itertext()) for part in ("rubyBase", "rt"))
        ruby.getparent().replace(ruby, E(f"{W}t", f"{base} ({above})"))
    for old, new in RENAMED.items():
        for element in [*body.iter(W + old)]:
            element.tag = W + new
    for run in [*body.iter(f"{W}r")]:
        if styled(run, "rPr/vanish", styles) in ON or run.getparent().tag == f"{W}del":
            run.clear()
        elif styled(run, "rPr/strike", styles) in ON:
            run.insert(0, E(f"{W}rPr", E(f"{W}strike")))
    for row in body.iter(f"{W}tr"):
        if (skipped := value(row, "trPr/gridBefore") or "0") != "0":
            row.insert(0, E(f"{W}tc", E(f"{W}tcPr", E(f"{W}gridSpan", {f"{W}val": skipped}))))
    for paragraph in [*body.iter(f"{W}p")]:
        if value(paragraph, "pPr/rPr/del") is None and (label := numbering.label(paragraph)):
            paragraph.remove(paragraph.find(f"{W}pPr"))  # Else mammoth would number it again.
            paragraph.insert(0, E(f"{W}r", E(f"{W}t", f"{label} ")))
