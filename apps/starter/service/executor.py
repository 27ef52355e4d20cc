"""Runs each blocking function in a thread of its own."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

TOO_MANY_THREADS = 1000


class OwnThreads(ThreadPoolExecutor):  # asyncio accepts no other class.
    """Python cannot stop a thread. In a pool, a few tools that hang would take every place, and
    stop every run. These threads wait for no other, and do not keep the process alive."""

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        future: Future = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(*arguments, **options))
                except BaseException as error:
                    future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future


def use_own_threads() -> None:
    """LangChain gives a `def` tool to the loop's default executor."""
    asyncio.get_running_loop().set_default_executor(OwnThreads())


def is_clogged() -> bool:
    return threading.active_count() > TOO_MANY_THREADS
