"""The `course` command. Each make target is a line or two over it."""

import sys

import typer

from helpers.cli import authors, learners
from helpers.config.errors import CourseError

app = typer.Typer(
    help="Build LLM agents with LangGraph.",
    epilog="To begin: `course init DIR`, go to DIR, `course lab`. In a clone, skip the init.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # It can show variables, and one may hold a key.
)
for title, module in [("For learners", learners), ("For authors", authors)]:
    for command in module.COMMANDS:
        app.command(rich_help_panel=title)(command)


def main() -> None:
    try:
        app(prog_name="course")
    except (CourseError, OSError) as error:
        sys.exit(str(error))
