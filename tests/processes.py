"""Whether a process has ended, when it may end while we look."""

import time

import psutil


def ends(pid):
    """A kill takes a moment, and in a container nothing may collect what is left."""
    deadline = time.monotonic() + 30
    try:
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    except psutil.NoSuchProcess:
        pass
    return True
