"""HTML as the text that a browser would show, by inscriptis. Nothing is fetched."""

import binascii
import re
from pathlib import Path
from typing import Any

from helpers.documents import embedded, limits, tables
from helpers.documents.limits import DocumentError
from helpers.documents.page import UNREAD, Reading

OPENING = re.compile(r"\s*(<[?!](?!doctype)[^>]*>\s*)*<(!doctype\s+html|html|head|body)[\s>]", re.I)
TAG = re.compile(r"<(html|body|meta|div|p|table|h[1-6]|span|br|ul|pre|a|b)[\s/>]", re.I)
DATA = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]*")
WIDEST_SPAN = 50


def is_html(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(8192).replace(b"\0", b"").decode("ascii", "ignore")
    # Markdown may hold any tag, so for a fragment the name decides.
    is_named = file.suffix.lower() in (".html", ".htm", ".xhtml")
    return bool(OPENING.match(head) or is_named and TAG.search(head))


def read(file: Path) -> Reading:
    from bs4 import UnicodeDammit

    limits.check_markup(file.stat().st_size)
    decoded = UnicodeDammit(file.read_bytes(), is_html=True, user_encodings=["utf-8"])
    reading = text(decoded.unicode_markup or "")
    if not reading.text:
        raise DocumentError("the web page has no text. If a script draws it, print it to a PDF")
    return reading


def text(markup: str) -> Reading:
    from lxml import etree, html

    limits.check_markup(len(DATA.sub("", markup)))
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return Reading("")
    # The parser gives up in silence on what is deeper still.
    if root.xpath("/*" * 250):
        raise limits.too_deep()
    etree.strip_elements(root, "script", "style", "template", "title", with_tail=False)
    for hidden in root.xpath(
        "//body//*[@hidden or contains(translate(@style,' ',''),'display:none')]"
    ):
        hidden.drop_tree()
    _show_fields(root)
    problem = Reading.joined(_show_pictures(root)).problem
    for table in reversed([*root.iter("table")]):  # The innermost first.
        _replace(table, "pre", _table(table))
    return Reading(_shown(root), problem)


def _shown(element: Any) -> str:
    from inscriptis.html_engine import Inscriptis

    tail, element.tail = element.tail, None  # inscriptis would add the text that follows.
    shown, element.tail = Inscriptis(element).get_text(), tail
    lines = (" ".join(line.split()) for line in shown.splitlines())
    return "\n".join(filter(None, lines))


def _replace(element: Any, tag: str, content: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = tag, re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", " ", content)


def _show_fields(root: Any) -> None:
    for field in [*root.iter("input", "select")]:
        kind = field.get("type", "").lower()
        if field.tag == "select":
            options = field.xpath(".//option[@selected]") or field.xpath(".//option")[:1]
            _replace(field, "span", f" {', '.join(option.text_content() for option in options)} ")
        elif kind in ("checkbox", "radio"):
            _replace(field, "span", " [x] " if "checked" in field.attrib else " [ ] ")
        elif kind not in ("hidden", "password"):
            _replace(field, "span", f" {field.get('value', '')} ")


def _show_pictures(root: Any) -> list[Reading]:
    pictures = root.xpath("//img[starts-with(@src, 'data:') and not(contains(@src, '/svg+'))]")
    sources = {picture.get("src") for picture in pictures}
    limits.check_parts(len(sources))
    found = {}
    for source in sources:
        try:
            found[source] = embedded.read(binascii.a2b_base64(source.partition(",")[2].encode()))
        except binascii.Error:
            found[source] = Reading(UNREAD, f"a damaged picture is marked {UNREAD}")
    readings = [found[picture.get("src")] for picture in pictures]
    for picture, reading in zip(pictures, readings, strict=True):
        if reading.text:
            _replace(picture, "pre", reading.text)
    return readings


def _table(table: Any) -> str:
    """inscriptis would set cells side by side, and interleave those that have several lines."""
    grid: list[list[str]] = []
    stacked: dict[int, str] = {}
    taken: dict[int, int] = {}  # For each column, the first row that no cell above reaches.
    for number, row in enumerate([*table.iter("tr")]):
        texts: list[str] = []
        holds_blocks = any("\n" in (block.text or "") for block in row.iter("pre"))
        for cell in row.xpath(".//td | .//th"):
            while taken.get(len(texts), 0) > number:
                texts.append("")
            for shown in [_shown(cell)] + [""] * (_span(cell, "colspan") - 1):
                taken[len(texts)] = number + _span(cell, "rowspan")
                texts.append(shown)
            cell.clear(keep_tail=True)
        if holds_blocks or sum(map(bool, texts)) == 1 and "\n" in "".join(texts):
            stacked[number], texts = "\n".join(texts), []  # It lays out a page, and is no data.
        grid.append([" ".join(cell.split()) for cell in texts])
    lines = [stacked.get(number, line) for number, line in enumerate(tables.written(grid))]
    table.tag = "div"  # What is left of it is its caption.
    return "\n".join([_shown(table), *lines]).strip()


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "").strip()[:4]
    return min(max(int(value), 1), WIDEST_SPAN) if value.isdecimal() else 1
