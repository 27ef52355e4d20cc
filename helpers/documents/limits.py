"""What the reader refuses, before it does any slow work."""

from typing import NamedTuple


class DocumentError(Exception):
    """A document cannot be read. The message gives the cause."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this instead of a traceback, which would only point into the reader.
        return [f"\x1b[1;31mDocumentError\x1b[0m: {self}"]


class Limit(NamedTuple):
    most: int
    words: str

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise DocumentError(f"it is over the limit of {self.words}")


BYTES = Limit(500_000_000, "500 MB")
PAGES = Limit(2_000, "2,000 pages")
PIXELS = Limit(150_000_000, "150 megapixels in a picture")
MARKUP = Limit(20_000_000, "20 MB of markup")  # Parsed, it takes dozens of times that in memory.
PARTS = Limit(200, "200 pictures or attachments")
ATTACHMENT_DEPTH = 5
TOO_DEEP = "its parts are nested too deeply"
LOCKED = "it is password-protected. Save a copy without one"
