"""Text that looks right on the page, but whose font maps it to the wrong characters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

import numpy
import pypdfium2 as pdfium

from helpers.documents import ocr_lines, pdf_view
from helpers.documents.ocr_lines import Line
from helpers.documents.page import POWER, RAISED, UNREAD, File
from helpers.documents.pdf_layer import Word

PRIVATE = "[\ue000-\uf8ff\U000f0000-\U0010ffff]"
# One private character on its own, or in front of a word, is a bullet or an icon.
NONSENSE = re.compile(
    rf"[\0-\x08\x0e-\x1f\x7f-\x9f\ufffd]|\w{PRIVATE}|{PRIVATE}\d|({PRIVATE})(?!\1){PRIVATE}"
)
ONLY_LATIN = re.compile("[dfglqsvzDFGLQRSUVZ]")  # No Greek or Cyrillic letter looks like these.
LOOKALIKES = str.maketrans("oil|!jszbgqv", "01111152899u", f" {RAISED}{POWER}")
# A letter beside a digit or a sign, or a sign that no number holds.
ODD_PAIR = re.compile(r"[A-Za-z][!-&(*+/-@]|[!-&)*+/-@][A-Za-z]|\d[!\"#&()]\d")
LOOKS = 3  # At a glyph that OCR is never sure of.


class FontCheck:
    """Looks with OCR at one word for each glyph of a document, and at every word that is wrong."""

    def __init__(self, file: File) -> None:
        # With no font and no map of its own, a PDF draws the very letters that it names.
        self.is_needed = bool(re.search(rb"/(ToUnicode|FontFile|Type3|ObjStm)", file.data))
        self.looks: Counter[object] = Counter()
        self.doubted: set[object] = set()

    def corrections(self, page: pdfium.PdfPage, words: list[Word]) -> dict[Word, Word]:
        """For each word that the page does not show, what it does show, or a mark."""
        paper = pdf_view.paper(page)
        render = cache(lambda: pdf_view.part(page, paper))

        def picture(word: Word) -> numpy.ndarray:
            whole, scale = render()
            return pdf_view.cut_out(whole, word.moved(scale, -paper.corner * scale))

        words = [w for w in words if w.visible and min(w.length, w.height) > 1]
        words = [w for w in words if max(w.length, w.height) < max(paper.size)]
        nonsense = [word for word in words if NONSENSE.search(word.text)]
        pictures = [*map(picture, nonsense)]
        seen = ocr_lines.with_korean(ocr_lines.read_words(pictures), pictures)
        found = {word: _reread(word, line) for word, line in zip(nonsense, seen, strict=True)}
        others = [word for word in words if self.is_needed and word not in found]
        wrong = self._contradicted(others, picture)
        # A damaged font draws "Li#erA7B" for a sound "Liter(s)". Then the map is the better one.
        shown, written = (" ".join(x.text for x in side) for side in (wrong.values(), wrong))
        if len(ODD_PAIR.findall(shown)) <= len(ODD_PAIR.findall(written)):
            found |= {word: _reread(word, line) for word, line in wrong.items()}
        return found

    def _contradicted(self, words: list[Word], picture: Callable) -> dict[Word, Line]:
        """Long words come first, since they prove many glyphs and OCR is surest of them."""
        seen, found_wrong = {}, set()
        for word in sorted(words, key=lambda word: -len(word.text)):
            if unproved := {glyph for glyph in word.glyphs if self.looks[glyph] < LOOKS}:
                (line,) = ocr_lines.read_words([picture(word)])
                if line.is_sure and _plain(line.text) == _plain(word.text):
                    self.looks.update(dict.fromkeys(word.glyphs, LOOKS))
                    self.doubted -= word.glyphs
                    continue
                seen[word] = line
                if unproved & self.doubted or line.is_sure and _contradicts(line.text, word.text):
                    self.doubted |= unproved
                    found_wrong.add(word)
                else:
                    self.looks.update(unproved)
        return {w: line for w, line in seen.items() if w in found_wrong or w.glyphs & self.doubted}


def _reread(word: Word, seen: Line) -> Word:
    return replace(word, text=seen.text if seen.is_sure and seen.text else UNREAD)


def _contradicts(seen: str, written: str) -> bool:
    """Whether OCR saw other letters. That it drops a letter or adds one proves nothing."""
    if re.fullmatch(r"[A-Za-z\d.,:]{2,}", seen) and not re.search(r"[^\W_]", written):
        return len(re.findall(r"\w", seen)) > max(len(written) / 2, 1) and len(set(seen)) > 1
    if any(letter >= "\u0250" for letter in _plain(written) if letter.isalnum()):
        is_latin = len(seen) >= 6 and ONLY_LATIN.search(seen)
        return bool(is_latin) and SequenceMatcher(None, _plain(seen), _plain(written)).ratio() < 0.3
    if len(written) < 3:  # Out of context, only digits are safe to judge.
        return seen != written and re.sub(r"\d", "0", seen) == re.sub(r"\d", "0", written)
    pairs = zip(_plain(seen), _plain(written), strict=False)
    differs = any(
        a != b and a.isascii() and a.isalnum() and (b.isascii() or b >= "\u2300") for a, b in pairs
    )
    return differs and len(_plain(seen)) == len(_plain(written))


def _plain(text: str) -> str:
    """Without what OCR cannot be trusted to tell: case, accents, spaces, and O from 0."""
    letters = unicodedata.normalize("NFKD", text).lower().translate(LOOKALIKES)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
