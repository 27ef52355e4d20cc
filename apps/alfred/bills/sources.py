"""What a file offers the clerk: its printed pages, and any electronic invoices inside it."""

import re
from decimal import Decimal
from pathlib import Path

from helpers.documents import STRUCK_OUT, UNREAD, DocumentError, attached_xml, read_document

from . import electronic
from .labels import mentions
from .paper import Paper, value_of

LONGEST = 60_000  # Characters in a bill.
MOST_PAGES = 30
UNREADABLE_PAGE = "[unreadable page]"
ATTACHMENT = re.compile(r"\AAttachment: .*\n?")
MAIL_DATE = re.compile(r"(?m)^Date:(?= \w{3}, \d\d \w{3} \d{4} \d\d:)")


def open_bill(file: Path) -> tuple[list[str], list[dict[str, str]]]:
    """The pages and the invoices. A page that is no part of the printed bill is left empty."""
    if file.suffix.lower() in (".csv", ".xlsx", ".xls", ".ods", ".numbers"):
        raise DocumentError("It is a spreadsheet. If it is a bill, export it as PDF.")
    attached = attached_xml(file)
    invoices = list(filter(None, map(electronic.invoice_in, attached)))
    if invoices and attached[0] == file.read_bytes():  # The file is the XML itself.
        return [], invoices
    read = read_document(file, partial=True)
    texts = [page.text.replace(UNREADABLE_PAGE, UNREAD) for page in read]
    texts = [f"{t}\n{UNREAD}" if p.problem else t for t, p in zip(texts, read, strict=True)]
    pages = [MAIL_DATE.sub("Sent:", STRUCK_OUT.sub("", ATTACHMENT.sub("", text))) for text in texts]
    pages = ["" if page.startswith("<") and invoices else page for page in pages]
    if sum(map(len, pages)) > LONGEST or len(pages) > MOST_PAGES:
        limits = f"{MOST_PAGES} pages or {LONGEST:,} characters"
        raise DocumentError(f"It is too long for a bill: over {limits}.")
    if texts[0].startswith("From: ") and any(map(ATTACHMENT.match, texts)):
        # The mail's own text is a covering letter, unless it has a total of its own.
        enclosed = Paper(pages[1:]).values
        enclosed |= {value_of(invoice["total"]) or Decimal() for invoice in invoices}
        own = {a.value for a in Paper(pages[:1]).amounts if mentions(a.label, "total")}
        if enclosed and own <= enclosed:
            pages[0] = ""
    return pages, invoices
