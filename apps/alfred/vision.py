"""Reading a document with a model that sees, in place of OCR."""

import base64
import io
from itertools import islice
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage
from PIL.Image import Image

from helpers.documents import Page, page_images, read_document

MOST_PAGES = 10


def read_by_eye(eye: BaseChatModel, path: str | Path) -> list[Page]:
    pictures = list(islice(page_images(path), MOST_PAGES + 1))
    if not 0 < len(pictures) <= MOST_PAGES:  # Plain text, or too many pages to pay for.
        return read_document(path, partial=True)
    replies = eye.batch([[_message(picture)] for picture in pictures], {"max_concurrency": 2})
    return [Page(number, reply.text) for number, reply in enumerate(replies, start=1)]


def _message(image: Image) -> HumanMessage:
    jpeg = io.BytesIO()
    image.save(jpeg, format="JPEG", quality=90)
    data = base64.b64encode(jpeg.getvalue()).decode()
    order = {"type": "text", "text": "Transcribe the text in this picture. Add nothing."}
    return HumanMessage([order, {"type": "image", "base64": data, "mime_type": "image/jpeg"}])
