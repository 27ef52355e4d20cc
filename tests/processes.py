"""Whether a process has ended, asked in one step because it may go while we look."""

import psutil


def has_ended(pid):
    try:  # In a container, nothing may collect what is left of it.
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
