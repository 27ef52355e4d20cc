"""Serves the page in apps/chat_page, with a service.js for the chef's routes."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import FileResponse
from markdown_it import MarkdownIt
from pydantic import Field

from . import access

HERE = Path(__file__).parent
SHARED = HERE.parent / "chat_page"
FILES = {f"/{name}": SHARED / name for name in ("chat.css", "chat.js", "http.js")}
FILES |= {"/": SHARED / "index.html", "/service.js": HERE / "service.js"}
# No HTML and no pictures: the address of a picture could carry a user's data to anyone.
markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
router = APIRouter()


def serve(address: str, file: Path) -> None:
    router.add_api_route(address, lambda: FileResponse(file), include_in_schema=False)


for address, file in FILES.items():
    serve(address, file)


@router.post("/markdown", dependencies=[Depends(access.admit)])
def render(texts: list[Annotated[str, Field(max_length=100_000)]]) -> list[str]:
    """Each text as HTML that is safe to show."""
    return [markdown.render(text) for text in texts]
