"""The files in a folder, and each file as passages."""

import json
import os
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import pypdfium2 as pdfium
from langchain_text_splitters import RecursiveCharacterTextSplitter
from markdown_it import MarkdownIt

TEXT_SUFFIXES = (".md", ".markdown", ".txt")
OTHER_TYPE = "only Markdown, text and PDF files are read"
MAX_MEGABYTES = 100
LITTER = re.compile(r"\..*|~\$.*|.*~|thumbs\.db|desktop\.ini|__pycache__|__macosx", re.IGNORECASE)
SPLITTER = RecursiveCharacterTextSplitter(chunk_size=800, chunk_overlap=150)
PDFIUM = threading.Lock()  # PDFium may be used by only one thread at a time.


@dataclass(frozen=True)
class Passage:
    title: str
    url: str
    text: str


@dataclass
class Reading:
    """What was read of one file, and why the rest was not."""

    passages: list[Passage] = field(default_factory=list)
    problem: str = ""


def files_in(folder: Path, prefix: str = "", above: tuple[str, ...] = ()) -> dict[str, Path]:
    """Each file by its name within the folder. Links are followed, but not in a circle."""
    files: dict[str, Path] = {}
    above = (*above, os.path.realpath(folder))
    for path in sorted(folder.iterdir()):
        # macOS writes Korean names letter by letter, and an old zip's names may not be UTF-8.
        readable = os.fsencode(path.name).decode(errors="backslashreplace")
        name = prefix + unicodedata.normalize("NFC", readable)
        if LITTER.fullmatch(path.name):
            continue
        if not (os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK)):
            files[name] = path
        elif os.path.realpath(path) not in above:
            files |= files_in(path, f"{name}/", above)
    return files


def read(name: str, path: Path) -> Reading:
    try:
        if not path.is_file():
            return Reading(problem="it cannot be opened")
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            return Reading(problem=f"it is over {MAX_MEGABYTES} MB")
        if is_pdf(path):
            return _read_pdf(name, path)
        if is_text(path):
            return _read_text(name, path)
        return Reading(problem=OTHER_TYPE)
    except UnicodeError:
        return Reading(problem="it is not UTF-8 text; save it as UTF-8")
    except pdfium.PdfiumError as error:
        locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        return Reading(problem="it needs a password" if locked else "it is damaged, or is no PDF")
    except OSError as error:
        return Reading(problem=f"it cannot be opened ({error.strerror})")


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def is_text(path: Path) -> bool:
    return path.suffix.lower() in TEXT_SUFFIXES


def text_of(path: Path) -> str:
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data))  # UTF-8, -16 or -32.
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text))


def _read_text(name: str, path: Path) -> Reading:
    passages = []
    for headings, text in _sections(text_of(path)):
        passages += _cut(name, headings, "", text)
    return Reading(passages, "" if passages else "it is empty")


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Each section's headings, from the outermost, and its text."""
    lines, start, has_body = text.split("\n"), 0, False
    headings: dict[str, str] = {}
    tokens = MarkdownIt().disable("inline").parse(text)
    for index, token in enumerate(tokens):
        if token.level > 0 or not token.map:
            continue
        if token.type != "heading_open":
            has_body = True
            continue
        if has_body:
            yield " > ".join(headings.values()), "\n".join(lines[start : token.map[0]])
            start, has_body = token.map[0], False
        headings = {tag: words for tag, words in headings.items() if tag < token.tag}
        headings[token.tag] = " ".join(tokens[index + 1].content.split())[:100]
    yield " > ".join(headings.values()), "\n".join(lines[start:])


def _read_pdf(name: str, path: Path) -> Reading:
    reading, unread = Reading(), []
    with PDFIUM, closing(pdfium.PdfDocument(path)) as pdf:
        for number, page in enumerate(pdf, start=1):
            with closing(page), closing(page.get_textpage()) as layer:
                # U+FFFE stands for a hyphen at the end of a line, and the line break after it.
                text = layer.get_text_range().replace("\r\n", "\n").replace("\ufffe", "-")
                garbled = _is_garbled(text)
                if garbled or _has_scan(page, layer):
                    unread.append(str(number))
            if not garbled:
                reading.passages += _cut(name, f"page {number}", f"#page={number}", text)
    if unread:
        pages = ", ".join(unread[:10]) + (f" and {len(unread) - 10} more" if unread[10:] else "")
        reading.problem = f"a scan or picture on page {pages} was not read; it needs OCR"
    return reading


def _is_garbled(text: str) -> bool:
    """A font with no table of its letters gives control codes and private characters."""
    letters = "".join(text.split())
    odd = [c for c in letters if c == "\ufffd" or unicodedata.category(c) in ("Cc", "Co")]
    return len(odd) > len(letters) / 4


def _has_scan(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> bool:
    """Whether the page is drawn with no text, or much of it is pictures with little text on top."""
    if not layer.get_text_range().strip():
        return any(True for _ in page.get_objects())
    area = 0.0
    for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if (
            len(layer.get_text_bounded(left, bottom, right, top)) < 200
        ):  # A scanner's stamp is less.
            area += (right - left) * (top - bottom)
    return bool(area > page.get_width() * page.get_height() / 5)


def _cut(name: str, place: str, fragment: str, text: str) -> list[Passage]:
    title, url = f"{name}, {place}" if place else name, f"documents/{quote(name)}{fragment}"
    return [Passage(title, url, piece) for piece in SPLITTER.split_text(text)]
