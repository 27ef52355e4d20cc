"""A PDF page's text layer, as words that know their place."""

import cmath
import ctypes
import re
import unicodedata
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from helpers.documents.page import POWER, RAISED
from helpers.documents.rows import RTL, Piece, is_sideways

HYPHEN = "\x02"  # PDFium's mark for a hyphen and the line break after it.
WIDEST_SPACE = 0.7  # As a multiple of a line's height.
# A number or some Latin words, which run from the left even among those.
LTR_RUN = re.compile(rf"[^\W{RTL}]+(?:(?:[.,:/@٫٬-]|(?<=[A-Za-z]) )[^\W{RTL}]+)*")


@dataclass(frozen=True)
class Word(Piece):
    space: str = ""  # What follows it in its line.
    glyphs: frozenset[object] = frozenset()  # A key for each shape that it is drawn with.


def lines(page: pdfium.PdfPage) -> list[list[Word]]:
    """In the order in which they were drawn."""
    with closing(page.get_textpage()) as layer:
        text = "".join(chr(raw.FPDFText_GetUnicode(layer, n)) for n in range(layer.count_chars()))
        found = re.finditer(rf"\S[^\n{HYPHEN}]*{HYPHEN}?", text)
        return [_words(layer, text, *line.span()) for line in found]


def pieces(line: list[Word]) -> list[Piece]:
    """A line runs across cells and columns, so it is cut at each wide gap."""
    found: list[Piece] = [line[0]]
    for before, word in pairwise(line):
        last, turn = found[-1], cmath.rect(1, -before.angle)
        is_blank = before.text.endswith(("__", "..."))  # A form's value goes here.
        if is_blank or abs(((word.start - before.end) * turn).real) > WIDEST_SPACE * before.height:
            found.append(word)
        else:
            length = max(((word.end - last.start) * turn).real, 0)
            found[-1] = replace(last, text=last.text + before.space + word.text, length=length)
    return found


def _words(layer: pdfium.PdfTextPage, text: str, start: int, stop: int) -> list[Word]:
    angle = raw.FPDFText_GetCharAngle(layer, start)
    direction = cmath.rect(1, angle)

    def letter(index: int) -> Piece:
        """With its place as if the line were level."""
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        width, height = right - left, top - bottom
        if is_sideways(angle):
            width, height = height, width
        middle = complex(left + right, -bottom - top) / 2 / direction
        return Piece(text[index].replace(HYPHEN, "-"), middle - width / 2, width, height, 0)

    def word(written: str, first: Piece, last: Piece, span: range, space: str = "") -> Word:
        written = written.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(layer, span[0]))
        glyphs = frozenset(_glyph(layer, n, text[n], first.height) for n in span)
        length, visible = max(last.right - first.left, 0), mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        origin = first.start * direction
        return Word(written, origin, length, first.height, angle, visible, space, glyphs)

    found = []
    if re.search(f"[{RTL}]", text[start:stop]):  # It stays whole: pieces are read from the left.
        span = range(start, stop)
        letters = _from_the_left([x for x in map(letter, span) if x.length or x.text.strip()])
        return [word(_as_read(letters), letters[0], letters[-1], span)]
    for match in re.compile(r"(\S+)([^\S\r\n]*)").finditer(text, start, stop):
        span, written = range(*match.span(1)), list(match[1].replace(HYPHEN, "-"))
        for pair in re.finditer(r"(?<=[\w)])[-−]?\d", match[1]):
            small, before = letter(span[pair.start()]), letter(span[pair.start()] - 1)
            if small.height < 0.85 * before.height:
                mark = POWER if small.start.imag < before.start.imag else RAISED
                written[pair.start()] = mark + written[pair.start()]
        found.append(word("".join(written), letter(span[0]), letter(span[-1]), span, match[2]))
    return found


def _glyph(layer: pdfium.PdfTextPage, index: int, letter: str, height: float) -> object:
    """A key for the shape that a letter is drawn with. PDFium gives only that shape's size."""
    if letter >= "\u0250":  # Other scripts have too many to look at each: one for each font.
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
        return name.value, ord(letter) >> 12
    left, bottom, right, top = layer.get_charbox(index)
    return (
        letter,
        round((right - left) / (height or 1), 3),
        round((top - bottom) / (height or 1), 3),
    )


def _from_the_left(letters: list[Piece]) -> list[Piece]:
    """PDFium's own order turns ligatures round, and at times whole words."""
    bases = [one for one in letters if not unicodedata.combining(one.text)] or letters

    def place(one: Piece) -> tuple[float, int]:
        if not unicodedata.combining(one.text):
            return one.left + one.right, 0
        base = min(bases, key=lambda base: abs(base.left + base.right - one.left - one.right))
        return base.left + base.right, -1  # A vowel sign is read after the letter that it is on.

    return sorted(letters, key=place)


def _as_read(letters: list[Piece]) -> str:
    """Letters as they stand from the left, put in the order in which they are read."""
    shown, edge = "", letters[0].right
    height = max(one.height for one in letters)
    for one in letters:
        shown += f" {one.text}" if one.left - edge > 0.22 * height else one.text
        edge = max(edge, one.right)
    shown = " ".join(shown.split())
    is_latin = re.fullmatch(r"[\W\d]*[A-Za-z].*[A-Za-z][\W\d]*", shown) or (
        len(re.findall("[A-Za-z]", shown)) > len(re.findall(f"[{RTL}]", shown))
    )
    stretch = f"[{RTL}]([^A-Za-z]*[{RTL}])?" if is_latin else ".+"
    read = re.sub(stretch, lambda part: LTR_RUN.sub(lambda run: run[0][::-1], part[0])[::-1], shown)
    # Some programs store a bracket as it looks, and some as it is meant.
    return read.translate(str.maketrans("()", ")(")) if re.match(r"[^(]*\).*\(", read) else read
