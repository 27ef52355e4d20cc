"""Reading a document with a model that sees, in place of OCR."""

import base64
import io
from itertools import islice
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from PIL.Image import Image

from helpers.documents import Page, page_images, read_document

from .replies import require_whole

MOST_PAGES = 10
TRANSCRIBE = "Transcribe the text in this picture. Add nothing."


def read_by_eye(eye: BaseChatModel, path: str | Path) -> list[Page]:
    pictures = list(islice(page_images(path), MOST_PAGES + 1))
    if not 0 < len(pictures) <= MOST_PAGES:  # Plain text, or too many pages to pay for.
        return read_document(path, partial=True)
    requests = [[picture_message(_as_jpeg(picture), "image/jpeg")] for picture in pictures]
    replies = eye.batch([*requests], {"max_concurrency": 2})
    return [Page(n, require_whole(reply).text) for n, reply in enumerate(replies, start=1)]


def picture_message(picture: bytes, mime_type: str, order: str = TRANSCRIBE) -> HumanMessage:
    image = {"type": "image", "base64": base64.b64encode(picture).decode(), "mime_type": mime_type}
    return HumanMessage([image, {"type": "text", "text": order}])


def _as_jpeg(image: Image) -> bytes:
    jpeg = io.BytesIO()
    image.save(jpeg, format="JPEG", quality=90)
    return jpeg.getvalue()
