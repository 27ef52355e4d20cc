"""Colab's secrets. Anywhere else there are none."""

import sys


def secret(name: str) -> str:
    """The secret's value; empty if it is missing, is refused, or Colab gives up after 10 s."""
    try:
        from google.colab import userdata
    except ImportError:
        return ""
    try:
        return str(userdata.get(name) or "").strip()
    except userdata.SecretNotFoundError:
        return ""
    except (userdata.NotebookAccessError, userdata.TimeoutException):
        advice = "If you set it, give this notebook access to it, and run this again."
        print(f"Colab did not hand over {name}. {advice}", file=sys.stderr)
        return ""
