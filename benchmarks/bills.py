"""How well the clerk reads real invoices: PDFs whose own XML says what is right."""

import os
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pypdfium2

import helpers
from apps.alfred.bills.accounts import make_accounts
from apps.alfred.bills.labels import pattern, plain


def measure() -> None:
    if not (folder := os.environ.get("INVOICES")):
        print("Skipped: set INVOICES to a folder of Factur-X or ZUGFeRD PDFs.")
        return
    os.environ["COURSE_PROVIDER"] = "local"
    model, outcomes = helpers.setup().chat_model(temperature=0), Counter[str]()
    for file in sorted(Path(folder).glob("*.pdf")):
        with tempfile.TemporaryDirectory() as scratch:  # Apart, since samples repeat one invoice.
            for form in ("electronic", "printed"):
                Path(scratch, form).mkdir()
            shutil.copy(file, Path(scratch, "electronic"))
            pages = pypdfium2.PdfDocument.new()
            pages.import_pages(pypdfium2.PdfDocument(file))
            pages.save(Path(scratch, "printed", file.name))
            truth, read = (
                make_accounts(model, Path(scratch, form), Path(scratch, f"{form}.csv"))[file.name]
                for form in ("electronic", "printed")
            )
        values = read.get("values", {})
        wrong = [
            f"{name} {values.get(name)!r} for {value!r}"
            for name, value in truth["values"].items()
            if _comparable(name, values.get(name, "")) != _comparable(name, value)
        ]
        outcomes["doubted" if read["doubts"] else "wrong" if wrong else "right"] += 1
        outcomes["doubted, even from the XML"] += bool(truth["doubts"])
        print(f"  {file.name}", *wrong, *read["doubts"], *truth["doubts"], sep="\n    ", flush=True)
    print(*(f"{count} {outcome}" for outcome, count in outcomes.items()), sep="\n")


def _comparable(name: str, value: str) -> str:
    """An XML's name may lack the legal form that the page prints, or begin with its numbers."""
    if name != "supplier":
        return value
    return pattern("legal_form").sub("", plain(re.sub(r".*\d{5}", "", value))).strip()
