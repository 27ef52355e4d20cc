"""A file as passages, by way of the course's reader."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from langchain_text_splitters import RecursiveCharacterTextSplitter

from helpers.documents import DocumentError, read_document

# By name, so that a stray key or program in the folder is neither searched nor served.
TEXT = (".md", ".markdown", ".txt", ".csv")
PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".heic", ".tif", ".tiff")
KINDS = (*TEXT, *PICTURES, ".pdf", ".docx", ".xlsx", ".html", ".htm", ".eml")
OTHER_TYPE = "it is not text, Markdown, CSV, PDF, .docx, .xlsx, HTML, .eml or a picture"
MAX_MEGABYTES, MAX_CHARACTERS = 100, 10_000_000
SPLITTER = RecursiveCharacterTextSplitter(chunk_size=800, chunk_overlap=150, add_start_index=True)
# A fence of code, within which nothing is a heading, and Markdown's two kinds of heading.
FENCE_OR_HEADING = re.compile(
    r"(?m)^ {0,3}(?:(?P<fence>```|~~~).*|(?P<marks>#{1,6})[ \t]+(?P<words>.*)"
    r"|(?P<underlined>\w.*)\n {0,3}(?P<line>=+|-{2,})[ \t]*)$"
)
# In Word's and HTML's text, a heading is a short line that is no sentence, above one that is.
PLAIN_HEADING = re.compile(r"(?m)^\w[^|\n]{0,78}[^\W\d][?)]?$(?=\n{1,3}[^\n|]*[.!?:]$)")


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


def refusal(path: Path) -> str:
    """Why a file is not worth opening, if it is not."""
    if not path.is_file():
        return "it cannot be opened"
    if path.suffix.lower() not in KINDS:
        return OTHER_TYPE
    return f"it is over {MAX_MEGABYTES} MB" if path.stat().st_size > MAX_MEGABYTES * 2**20 else ""


def read(name: str, path: Path) -> Reading:
    try:
        pages = read_document(path, partial=True)
    except DocumentError as error:
        return Reading(problem=str(error).removeprefix(f"Cannot read {path.name}: ").rstrip("."))
    if sum(len(page.text) for page in pages) > MAX_CHARACTERS:
        return Reading(problem=f"it has over {MAX_CHARACTERS:,} characters. Split it")
    kind, url = path.suffix.lower(), f"documents/{quote(name)}"
    cutter, passages = Cutter(is_csv=kind == ".csv"), []
    for page in pages:
        text = unicodedata.normalize("NFC", page.text)
        if kind == ".pdf":
            place = f"{name}, page {page.number}", f"{url}#page={page.number}"
            passages += [Passage(*place, piece) for piece in cutter.cut(text)]
            continue
        sections = _sections(text) if kind in TEXT else _plain_sections(text)
        for heading, part in [(text.partition("\n")[0], text)] if kind == ".xlsx" else sections:
            title = f"{name}, {heading}" if heading else name
            passages += [Passage(title, url, piece) for piece in cutter.cut(part)]
    problems = [f"page {page.number}: {page.problem}" for page in pages if page.problem]
    more = f"; and {len(problems) - 3} more pages" if problems[3:] else ""
    return Reading(passages, "; ".join(problems[:3]) + more or ("" if passages else "it is empty"))


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Each section's headings, from the outermost, and its text."""
    headings: dict[int, str] = {}
    start, body, fence = 0, 0, ""
    for found in FENCE_OR_HEADING.finditer(text):
        if found["fence"] or fence:
            fence = "" if found["fence"] == fence else fence or found["fence"]
            continue
        if text[body : found.start()].strip():
            yield " > ".join(headings.values()), text[start : found.start()]
            start = found.start()
        level = len(found["marks"]) if found["marks"] else 1 if "=" in found["line"] else 2
        words = (found["words"] or found["underlined"] or "").removesuffix(f" {found['marks']}")
        headings = {outer: each for outer, each in headings.items() if outer < level}
        headings[level], body = " ".join(words.split())[:100], found.end()
    yield " > ".join(headings.values()), text[start:]


def _plain_sections(text: str) -> Iterator[tuple[str, str]]:
    start, heading = 0, ""
    for found in PLAIN_HEADING.finditer(text):
        yield heading, text[start : found.start()]
        start, heading = found.start(), found[0].strip()
    yield heading, text[start:]


class Cutter:
    """Cuts text into pieces. One that begins inside a table gets the names of its columns."""

    def __init__(self, is_csv: bool) -> None:
        self.is_csv = is_csv
        self.names: str | None = None  # Of the table that is under way, perhaps from the last page.

    def cut(self, text: str) -> Iterator[str]:
        starts, names = zip(*self._tables(text), strict=True)
        for piece in SPLITTER.create_documents([text]):
            above = names[max(0, bisect_right(starts, piece.metadata["start_index"]) - 1)]
            is_missing = above and above not in piece.page_content
            yield f"{above}\n{piece.page_content}" if is_missing else piece.page_content

    def _tables(self, text: str) -> Iterator[tuple[int, str | None]]:
        """Each place where the names change."""
        yield 0, self.names
        previous = ""
        for found in re.finditer(r"\S.*", text):
            line, before = found[0].rstrip(), self.names
            has_columns = self.is_csv or "|" in line or "\t" in line
            # Without bars, a row is a short line that has a figure and is no sentence.
            if not (has_columns or (_is_label(line) and re.search(r"\d", line))):
                self.names = None
            elif self.names is None:
                self.names = line[:300] if has_columns else previous * _is_label(previous)
            elif has_columns and _is_fuller_heading(line, self.names):
                self.names = line[:300]
            if self.names != before:
                yield found.start(), self.names
            previous = line


def _is_fuller_heading(row: str, names: str) -> bool:
    """A sheet often has a title above the names of its columns."""
    new, old = ([*filter(str.strip, re.split("[|,;\t]", each))] for each in (row, names))
    return len(new) > len(old) and len(old) <= 2 and all(re.search(r"[^\W\d]", c) for c in new)


def _is_label(line: str) -> bool:
    return len(line) < 160 and not line.endswith((".", "?", "!"))
