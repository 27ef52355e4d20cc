"""Moved. Copies of the course that were made earlier import it from here."""

from helpers.config.files import *  # noqa: F403
