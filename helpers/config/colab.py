"""Colab's secrets. Anywhere else there are none."""

import queue
import sys
import threading


def secret(name: str, seconds: float) -> str:
    """The secret's value; empty if it is missing, refused, or does not come in time."""
    try:
        from google.colab import userdata
    except ImportError:
        return ""
    answers: queue.Queue[str] = queue.Queue()

    def ask() -> None:
        try:
            answers.put(userdata.get(name) or "")
        except Exception:  # Colab's errors for "missing" and "refused" share no other base.
            answers.put("")

    threading.Thread(target=ask, daemon=True).start()  # Colab waits for ever for a click.
    try:
        return answers.get(timeout=seconds).strip()
    except queue.Empty:
        print(f"Colab did not hand over {name}. If you set it, run this again.", file=sys.stderr)
        return ""
