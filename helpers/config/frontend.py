"""Who is on the other side of this process: a notebook, a terminal or a batch run."""

import sys
from typing import Any


def notebook_shell() -> Any:
    """The IPython shell of the running Jupyter kernel, or None."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell if hasattr(shell, "kernel") else None


def person_is_there() -> bool:
    """Could someone answer a prompt? papermill and nbval tell the kernel that nobody can."""
    if shell := notebook_shell():
        return bool(getattr(shell.kernel, "_allow_stdin", False))
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
