"""Labelled rows, written as HTML and as text from one description so that the two agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

# Mid-tones that read on white and on black. Text takes the theme's own colour.
COLOURS = {
    "grey": "128,134,144",
    "blue": "59,130,246",
    "green": "22,163,104",
    "amber": "217,130,20",
    "violet": "150,105,240",
    "red": "232,72,72",
}
MONOSPACE = "font-family:monospace;font-size:95%"
FAINT = "opacity:0.6;font-size:85%"
CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Text:
    text: str
    code: bool = False
    note: str = ""  # Set faintly after the text.


@dataclass(frozen=True)
class Pieces:
    """Text that arrived in pieces, with the joins visible."""

    pieces: Sequence[str]


@dataclass(frozen=True)
class Row:
    label: str
    body: Sequence["Block"]
    colour: str = ""  # Without one, the row has no bar and no tint.


Block = Text | Pieces | Row


def bundle(blocks: Sequence[Block]) -> dict[str, str]:
    # The classes keep MathJax from typesetting whatever lies between two dollar signs.
    frame = '<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em;line-height:1.5">'
    return {"text/plain": "\n".join(_lines(blocks)), "text/html": f"{frame}{_html(blocks)}</div>"}


def _visible(text: str) -> str:
    """Write control characters as escapes, so that a terminal does not act on them."""
    return CONTROL_CHARACTERS.sub(lambda m: ascii(m[0])[1:-1], text.replace("\r\n", "\n"))


def _safe(text: str) -> str:
    return escape(_visible(text))


def _label_width(blocks: Sequence[Block]) -> int:
    """At least as wide as any role, so that messages shown one by one still line up."""
    labels = [block.label for block in blocks if isinstance(block, Row)]
    return max(map(len, ["system", *labels])) + 2


def _lines(blocks: Sequence[Block]) -> list[str]:
    width, lines = _label_width(blocks), []
    for block in blocks:
        match block:
            case Text(text, _, note):
                lines += _visible(f"{text}  [{note}]" if note else text).split("\n")
            case Pieces(pieces):
                lines += _visible("|".join(pieces)).split("\n")
            case Row(label, body):
                first, *rest = _lines(body) or [""]
                lines.append(_visible(label).ljust(width) + first)
                lines += [" " * width + line for line in rest]
    return [line.rstrip() for line in lines]


def _html(blocks: Sequence[Block]) -> str:
    width = _label_width(blocks)
    return "".join(_block_html(block, width) for block in blocks)


def _block_html(block: Block, width: int) -> str:
    # Only inline styles that JupyterLab keeps when it sanitises an untrusted notebook.
    wrap = "white-space:pre-wrap;word-wrap:break-word"
    match block:
        case Text(text, code, note):
            faint = f'  <span style="{FAINT}">{_safe(note)}</span>' if note else ""
            return f'<div style="{wrap};{MONOSPACE if code else ""}">{_safe(text)}{faint}</div>'
        case Pieces(pieces):
            spans = (
                f'<span style="background-color:rgba({COLOURS["green"]},{(0.12, 0.34)[i % 2]})">'
                f"{_safe(piece)}</span>"
                for i, piece in enumerate(pieces)
            )
            return f'<div style="{wrap}">{"".join(spans)}</div>'
        case Row(label, body, colour):
            rgb = COLOURS[colour or "grey"]
            bar = f"border-left:3px solid rgb({rgb});background-color:rgba({rgb},0.09)"
            box = f"{bar};padding:3px 10px;margin:2px 0" if colour else "padding:1px 0"
            cell = "display:table-cell;vertical-align:baseline"
            heading = f"{cell};{MONOSPACE};width:{width * 0.62:.1f}em;color:rgb({rgb})"
            return (
                f'<div style="{box}"><div style="display:table;table-layout:fixed;width:100%">'
                f'<div style="{heading}"><b>{_safe(label)}</b> </div>'
                f'<div style="{cell}">{_html(body)}</div></div></div>'
            )
