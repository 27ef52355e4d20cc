"""The route that a source's link opens."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, PlainTextResponse

from service.documents import reading

# A browser must not run a document as a page, or keep it after its user has signed out.
HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


def document_routes(folder: Path) -> APIRouter:
    """Give this to `Agent(routes=...)`, which lets in only users who have signed in."""
    router = APIRouter()

    @router.get("/documents/{name:path}")
    def read_document(name: str) -> Response:
        # The name is looked up, and never joined to a path, so it cannot lead out of the folder.
        path = reading.files_in(folder).get(name)
        if not (path and path.is_file() and (reading.is_pdf(path) or reading.is_text(path))):
            raise HTTPException(404, "There is no such document. It may have been removed.")
        if reading.is_pdf(path):
            return FileResponse(path, media_type="application/pdf", headers=HEADERS)
        try:
            return PlainTextResponse(reading.text_of(path), headers=HEADERS)
        except UnicodeError:
            raise HTTPException(415, "That document is not UTF-8 text.") from None

    return router
