"""`python -m apps.alfred DIR QUESTION`, which `course alfred` runs."""

import sys
from pathlib import Path

import typer

import helpers

from .agent import Alfred
from .folder import read_folder


def main(folder: Path, question: str, output: Path = Path("answers.jsonl")) -> None:
    """Ask Alfred one question about every document in a folder."""
    try:
        alfred = Alfred(helpers.setup("09_alfred_document_agent"))
        sys.exit(1 if read_folder(alfred, folder, question, output) else 0)
    except (helpers.CourseError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
