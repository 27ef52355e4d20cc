"""Answers from a folder of documents: a search tool, and a route for sources."""

from service.documents.route import document_routes
from service.documents.search import Documents, open_documents

__all__ = ["Documents", "document_routes", "open_documents"]
