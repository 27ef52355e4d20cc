"""Lesson 16's reranker: a real cross-encoder, and a recording of its scores."""

from apps.reranker.recorded import Reranker

__all__ = ["Reranker"]
