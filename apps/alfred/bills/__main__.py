"""`python -m apps.alfred.bills DIR`, which `course bills` runs."""

import sys
from pathlib import Path

import typer

import helpers

from .accounts import make_accounts


def main(folder: Path, output: Path = Path("accounts.csv"), review: bool = False) -> None:
    """Turn a folder of bills into a spreadsheet."""
    try:
        model = helpers.setup("22_capstone").chat_model(temperature=0)
        make_accounts(model, folder, output, review)
    except (helpers.CourseError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    typer.run(main)
