"""The route that a source's link opens."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, PlainTextResponse

from helpers.documents import decoding
from service.documents import listing, reading
from service.seam import Caller

# A browser must not run a document as a page, or keep it after its user has signed out.
HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def document_routes(folder: Path) -> APIRouter:
    """Give this to `Agent(routes=...)`, which lets in only users who have signed in."""
    router = APIRouter()

    @router.get("/documents/{name:path}")
    def read_document(name: str, caller: Caller) -> Response:
        # The name is looked up, and never joined to a path, so it cannot lead out of the folder.
        file = listing.files_in(folder).get(name)
        kind = Path(name).suffix.lower()
        is_theirs = file and file.is_open_to(caller.groups)
        if not (file and is_theirs and kind in reading.KINDS and file.path.is_file()):
            raise HTTPException(404, "There is no such document. It may have been removed.")
        if kind == ".pdf":
            return FileResponse(file.path, media_type="application/pdf", headers=HEADERS)
        if kind in reading.TEXT and (text := decoding.plain(file.path.read_bytes())) is not None:
            return PlainTextResponse(text, headers=HEADERS)
        return FileResponse(
            file.path, 200, HEADERS, "application/octet-stream", filename=Path(name).name
        )

    return router
