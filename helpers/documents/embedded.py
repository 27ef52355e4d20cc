"""A picture inside a Word file, a web page or a mail."""

import io

from helpers.documents import images, ocr
from helpers.documents.limits import DocumentError
from helpers.documents.page import UNREAD, Reading

SHORTEST, NARROWEST = 100, 16  # In pixels. Anything smaller is an icon or a rule.
LOGO_SIDE = 300


def read(data: bytes) -> Reading:
    """Its text, or a mark. The text around it is still worth having, so it never fails."""
    found = []
    try:
        for picture in images.frames(io.BytesIO(data)):
            if max(picture.size) >= SHORTEST and min(picture.size) >= NARROWEST:
                reading = ocr.read(picture)
                if not reading.failed:
                    found.append(reading)
                elif max(picture.size) > LOGO_SIDE:
                    found.append(_lost(reading.problem))
    except DocumentError:
        found.append(_lost("it is damaged, too large or of an unsupported kind"))
    return Reading.joined(found)


def _lost(cause: str) -> Reading:
    return Reading(UNREAD, f"a picture is marked {UNREAD}: {cause}")
