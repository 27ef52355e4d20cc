"""HTML as the text that a browser would show, by inscriptis. Nothing is fetched."""

import binascii
import re
from typing import Any

from inscriptis.html_engine import Inscriptis
from lxml import etree, html

from helpers.documents import decoding, limits, ocr, styles, tables
from helpers.documents.limits import DocumentError
from helpers.documents.numbering import numeral
from helpers.documents.page import (
    LOWERED,
    POWER,
    RAISED,
    File,
    Reading,
    lost,
    struck_out,
    with_raised_digits,
)

OPENING = re.compile(r"\s*(<[?!](?!doctype)[^>]*>\s*)*<(!doctype\s+html|html|head|body)[\s>]", re.I)
TAG = re.compile(r"<(html|body|meta|div|p|table|h[1-6]|span|br|ul|pre|a|b)[\s/>]", re.I)
DATA = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]*")
# lxml parses these characters, but then refuses to move the text that holds them.
CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?!9;|1[03];)([12]?\d|3[01]);")
AND = "\ufdd0"  # Stands for "&", since inscriptis would turn the text "&copy" into "©".
HIDDEN_STYLE = re.compile(r"display:none|visibility:(hidden|collapse)", re.I)
STRUCK_STYLE = re.compile("line-through", re.I)
# These are raised too, but are the end of a word or a sign of their own.
NO_POWER = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|me|lle|o|a|os|as|\W*|TM|\[.*", re.I)
# inscriptis does not know that these start a line, and would join "940" to the next "12".
BLOCKS = ("center", "dd", "details", "dt", "fieldset", "form", "hr", "legend", "section", "summary")
LIST_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
WIDEST_SPAN = 50


def is_html(file: File) -> bool:
    # Markdown may hold any tag, so for a fragment the name decides.
    is_named = file.name.lower().endswith(("html", ".htm"))
    return bool(OPENING.match(file.head) or is_named and TAG.search(file.head))


def read(file: File) -> Reading:
    reading = text(decoding.markup(file.data))
    if not reading.text:
        raise DocumentError("the web page has no text. If a script draws it, print it to a PDF")
    return reading


def text(markup: str) -> Reading:
    limits.MARKUP.check(len(DATA.sub("", markup)))
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(CONTROL.sub(" ", markup).encode(errors="replace"), parser)
    if root is None:
        return Reading("")
    if root.xpath("/*" * 250):  # The parser gives up in silence on what is deeper still.
        raise DocumentError(limits.TOO_DEEP)
    styles.apply(root)
    for element in root.iter(etree.Element):
        is_hidden = "hidden" in element.attrib or HIDDEN_STYLE.search(element.get("style", ""))
        if is_hidden and element.tag not in ("html", "body"):
            element.tag = "template"
    etree.strip_elements(root, "script", "style", "template", "title", with_tail=False)
    # Parsing again joins the text around what was removed in one step, not once for each gap.
    visible = html.tostring(root, encoding="unicode").replace("&amp;", AND)
    root = etree.fromstring(visible.encode(), parser)
    problem = _show_pictures(root)
    for element in reversed([*root.iter(etree.Element)]):  # The innermost first.
        _simplify(element)
    return Reading(with_raised_digits(_shown(root)).replace(AND, "&"), problem)


def _simplify(element: Any) -> None:
    """Rewrite an element that inscriptis would get wrong as the text that it shows."""
    tag, style = element.tag, element.get("style", "")
    if tag in ("input", "select"):
        _replace(element, "span", f" {_value(element)} ")
    elif tag == "table":
        _replace(element, "pre", _table(element))
    elif tag == "ol":
        _number_items(element)
    elif tag in BLOCKS:
        element.tag = "div"
    elif tag == "sup" or "vertical-align:super" in style.lower():
        shown = _shown(element)
        if re.fullmatch(r"[-−+]?\d+", shown):
            element.text = POWER + (element.text or "")
        elif not NO_POWER.fullmatch(shown):
            _replace(element, "i", f"^{shown}" if len(shown) == 1 else f"^({shown})")
    elif tag == "sub" or "vertical-align:sub" in style.lower():
        element.text = LOWERED + (element.text or "")
    elif tag == "small":
        element.text = RAISED + (element.text or "")
    if tag in ("del", "s", "strike") or STRUCK_STYLE.search(style):
        for part in element.findall("td") or [element]:
            part.text, part[:] = " ".join(map(struck_out, _shown(part).splitlines())), []


def _shown(element: Any) -> str:
    tail, element.tail = element.tail, None  # inscriptis would add the text that follows.
    shown, element.tail = Inscriptis(element).get_text(), tail
    lines = (" ".join(line.split()) for line in shown.splitlines())
    return "\n".join(line for line in lines if line.strip(RAISED + POWER + LOWERED))


def _replace(element: Any, tag: str, content: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = tag, content


def _value(field: Any) -> str:
    kind = field.get("type", "").lower()
    if field.tag == "select":
        options = field.xpath(".//option[@selected]") or field.xpath(".//option")[:1]
        return ", ".join(option.text_content() for option in options)
    if kind in ("checkbox", "radio"):
        return "[x]" if "checked" in field.attrib else "[ ]"
    return "" if kind in ("hidden", "password") else str(field.get("value", ""))


def _number_items(ordered: Any) -> None:
    items, kind = ordered.findall("li"), LIST_TYPES.get(ordered.get("type"), "decimal")
    step = -1 if "reversed" in ordered.attrib else 1
    number = _number(ordered, "start", len(items) if step < 0 else 1)
    for item in items:
        number, item.tag = _number(item, "value", number), "div"
        _replace(item, "pre", f"{numeral(number, kind)}. {_shown(item)}")
        number += step


def _show_pictures(root: Any) -> str:
    """Put the text of each picture that is in the file in its place. Returns any problem."""
    pictures = root.xpath("//img[starts-with(@src, 'data:') and not(contains(@src, '/svg+'))]")
    sources = dict.fromkeys(picture.get("src") for picture in pictures)
    limits.PARTS.check(len(sources))
    found = {}
    for source in sources:
        try:
            found[source] = ocr.read_pasted(binascii.a2b_base64(source.partition(",")[2].encode()))
        except binascii.Error:
            found[source] = lost("a picture", "it is damaged")
    for picture in pictures:
        if shown := found[picture.get("src")].text:
            _replace(picture, "pre", shown)
    return Reading.joined([*found.values()]).problem


def _table(table: Any) -> str:
    """inscriptis would set cells side by side, and interleave those that have several lines."""
    grid: list[list[str]] = []
    stacked: dict[int, str] = {}
    taken: dict[int, int] = {}  # For each column, the first row that no cell above reaches.
    for number, row in enumerate([*table.iter("tr")]):
        texts: list[str] = []
        holds_blocks = any("\n" in (block.text or "") for block in row.iter("pre"))
        for cell in [*row.iter("td", "th")]:
            while taken.get(len(texts), 0) > number:
                texts.append("")
            for shown in [_shown(cell)] + [""] * (min(_number(cell, "colspan"), WIDEST_SPAN) - 1):
                taken[len(texts)] = number + _number(cell, "rowspan")
                texts.append(shown)
            cell.clear(keep_tail=True)
        filled = [*filter(None, texts)]
        if holds_blocks or len(filled) == 1 and "\n" in filled[0]:
            stacked[number], texts = "\n".join(texts), []  # It lays out a page, and is no data.
        grid.append([" ".join(cell.split()) for cell in texts])
    lines = [
        stacked.get(number, line) for number, line in enumerate(tables.written(grid, is_exact=True))
    ]
    table.tag = "div"  # What is left of it is its caption.
    return "\n".join([_shown(table), *lines]).strip()


def _number(element: Any, name: str, default: int = 1) -> int:
    value = element.get(name, "").strip()[:9]
    return int(value) if value.isdecimal() else default
