"""Write a held-out set of invented bills from fourteen countries, and the truth about them.

Run it as `python -m data.paperwork.abroad.generate`. The set shares no template with the other
bills, so it stays a fair test only while nobody tunes the clerk on this folder.
"""

import json
import random
import re
import tomllib
from datetime import date
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import Image, ImageFilter
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from data.paperwork.abroad.billing import WORDS, Bill, compose, write_date
from data.paperwork.abroad.layouts import draw

HERE = Path(__file__).parent
SEED = 7309


def specs() -> list[tuple[str, dict[str, Any]]]:
    """List each bill's locale and settings, filled in from those of its country."""
    found = []
    for locale, place in tomllib.loads((HERE / "places.toml").read_text("utf-8")).items():
        words = dict(zip(WORDS, place["words"].split("|"), strict=True))
        for own in place["bills"]:
            found.append((locale, place | own | {"words": words | own.get("words", {})}))
    return found


def check(pdf: bytes, bill: Bill, spec: dict[str, Any]) -> None:
    """Raise unless the truth follows from the text that the PDF really holds."""
    with pypdfium2.PdfDocument(pdf) as document:
        text = "".join("".join(p.get_textpage().get_text_range().split()) for p in document)
    truth = bill.truth

    def printed(words: str) -> str:
        if "".join(words.split()) not in text:
            raise ValueError(f"{words!r} is not on the bill of {truth['supplier']}")
        return words

    def value(figure: str) -> Decimal:
        units = Decimal(re.sub(r"\D", "", printed(figure))) * (-1 if "-" in figure else 1)
        return units if truth["currency"] in ("JPY", "KRW") else units / 100

    printed(truth["supplier"])
    printed(write_date(date.fromisoformat(truth["date"]), spec["date"], bill.locale))
    tax = net = Decimal(0)
    for label, figure in bill.sums + bill.included:
        if any(name in printed(label) for name in spec.get("taxes", {}) if label.endswith("%")):
            tax += value(figure)
        elif label.startswith((bill.words["discount"], bill.words["shipping"])):
            net += value(figure)
    net += sum(value(row[-1]) for row in bill.items) - (tax if bill.included else 0)
    sign = -1 if spec.get("credit") and not spec.get("minus") else 1
    read = [sign * amount for amount in (net, tax, value(bill.total[1]))]
    if read != [Decimal(truth[key]) for key in ("net", "tax", "total")] or sum(read[:2]) != read[2]:
        raise ValueError(f"The sums of {truth['supplier']} disagree with the truth")


def scan(pdf: bytes, kind: str, rng: random.Random) -> bytes:
    """Turn a page into a slightly crooked greyscale JPEG, or a PDF that holds only that."""
    with pypdfium2.PdfDocument(pdf) as document:
        size = document[0].get_size()
        image = document[0].render(scale=2).to_pil().convert("L")
    image = image.rotate(rng.uniform(-0.9, 0.9), Image.Resampling.BICUBIC, fillcolor=255)
    image = image.filter(ImageFilter.GaussianBlur(0.4)).point(lambda grey: 20 + grey * 0.88)
    jpeg = BytesIO()
    image.save(jpeg, "JPEG", quality=65, optimize=True)
    if kind == "jpg":
        return jpeg.getvalue()
    file = BytesIO()
    canvas = Canvas(file, size, invariant=True)
    canvas.drawImage(ImageReader(BytesIO(jpeg.getvalue())), 0, 0, *size)
    canvas.save()
    return file.getvalue()


def main() -> None:
    rl_config.useA85 = 0  # Binary streams are smaller, and Git leaves their line ends alone.
    rng = random.Random(SEED)
    entries = specs()
    rng.shuffle(entries)
    (HERE / "bills").mkdir(exist_ok=True)
    truth = {}
    for number, (locale, spec) in enumerate(entries, 201):
        bill = compose(locale, spec, rng)
        content = draw(bill, spec["layout"])
        check(content, bill, spec)
        if "scan" in spec:
            content = scan(content, spec["scan"], rng)
        name = f"{number}.{spec.get('scan', 'pdf')}"
        (HERE / "bills" / name).write_bytes(content)
        truth[name] = bill.truth
    listing = json.dumps(truth, ensure_ascii=False, indent=2)
    (HERE / "truth.json").write_text(listing + "\n", "utf-8")
    print(f"Wrote {len(truth)} files.")


if __name__ == "__main__":
    main()
