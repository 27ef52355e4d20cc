"""The `course` command. Each make target is a line or two over it."""

import errno
import io
import sys

import typer

from course_tools import authors, learners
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
        passes_on = {"allow_extra_args": True, "ignore_unknown_options": True}
        context = passes_on if command is learners.lab else {}
        app.command(rich_help_panel=title, context_settings=context)(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows pipe lacks most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="course")
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            sys.exit(
                f"{error.filename} is read-only, or not yours. Change its permissions, "
                "or work in a copy: `course init DIR`, in a folder of your own."
            )
        if error.errno == errno.ENOSPC:
            sys.exit("The disk is full, and nothing was lost. Make room, and run this again.")
        sys.exit(str(error))
    except CourseError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
