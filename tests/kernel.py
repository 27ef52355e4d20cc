"""A real Jupyter kernel that a test uses as a learner does: running, typing and interrupting."""

import re
import time
from contextlib import contextmanager

import nbformat
from jupyter_client.manager import start_new_kernel

from helpers.config import files

SECONDS = 180


def code_cells(lesson):
    cells = nbformat.read(files.find_lesson(lesson), as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, code, typed=(), interrupt_at=None):
        """What the cell shows, errors included. It is interrupted once it shows `interrupt_at`."""
        shown, lines = [], iter(typed)
        self.failed = False

        def note(message):
            content = message["content"]
            text = content.get("text") or content.get("data", {}).get("text/plain", "")
            if message["msg_type"] == "error":
                self.failed, text = True, "\n".join(content["traceback"])
            # The kernel also flushes on a timer, so a printed line may come in several messages.
            is_whole = text and message["msg_type"] != "stream"
            shown.append(text.removesuffix("\n") + "\n" if is_whole else text)
            if interrupt_at and interrupt_at in text and not self.failed:
                time.sleep(0.5)  # So that the interrupt does not land inside the `print`.
                self.manager.interrupt_kernel()

        self.client.execute_interactive(
            code,
            stop_on_error=False,
            timeout=SECONDS,
            output_hook=note,
            stdin_hook=lambda _: self.client.input(next(lines)),
        )
        return re.sub(r"\x1b\[[\d;]*m", "", "".join(shown)).splitlines()

    def run_until(self, lesson, words):
        """Run a lesson's cells before the first that holds `words`, and return that one."""
        for cell in code_cells(lesson):
            if words in cell:
                return cell
            shown = self.run(cell)
            assert not self.failed, shown
        raise LookupError(f"No cell of lesson {lesson} holds {words!r}")


@contextmanager
def started():
    manager, client = start_new_kernel(startup_timeout=SECONDS)
    try:
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
