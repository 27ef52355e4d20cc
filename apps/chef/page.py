"""Serves the page in apps/chat_page, with a service.js for the chef's routes."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import FileResponse
from markdown_it import MarkdownIt
from pydantic import Field

from . import access

HERE = Path(__file__).parent
SHARED = HERE.parent / "chat_page"
FILES = {f"/{file.name}": file for file in SHARED.iterdir() if file.is_file()}
FILES |= {"/": SHARED / "index.html", "/service.js": HERE / "service.js"}
# No HTML and no pictures: the address of a picture could carry a user's data to anyone.
markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
RECORDED_QUESTIONS = ["How long do I boil an egg?", "And how do I peel it?"]
NO_MODEL = (
    "No model is chosen, so the suggested questions have recorded answers. To ask your own, "
    "run `make model`, or set COURSE_PROVIDER in .env and start the service again."
)
router = APIRouter()


def serve(address: str, file: Path) -> None:
    fresh = {"Cache-Control": "no-cache"}  # Or an upgrade would mix old files with new ones.
    router.add_api_route(
        address, lambda: FileResponse(file, headers=fresh), include_in_schema=False
    )


for address, file in FILES.items():
    serve(address, file)


@router.get("/about", dependencies=[Depends(access.admit)])
def about(request: Request) -> dict[str, Any]:
    """The page's title and, while no model is chosen, the questions that have recorded answers."""
    recorded = request.app.state.is_recorded
    return {
        "title": "Ask the chef",
        "suggestions": RECORDED_QUESTIONS if recorded else [],
        "notice": NO_MODEL if recorded else None,
    }


@router.post("/markdown", dependencies=[Depends(access.admit)])
def render(texts: list[Annotated[str, Field(max_length=100_000)]]) -> list[str]:
    """Each text as HTML that is safe to show."""
    return [markdown.render(text) for text in texts]
