"""Lets the tests run here, in the course. `course new` leaves this file out."""

from pathlib import Path

import pytest

from service.api import Page


@pytest.fixture(autouse=True)
def shared_page(monkeypatch):
    """A project has the page's files beside service.js. Here the chef shares them."""
    places = [Path(__file__).parent / each for each in ("service/static", "../chat_page")]
    monkeypatch.setattr(Page, "get_directories", lambda *given: places)
