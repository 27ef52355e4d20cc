"""A browser's Python has one thread. A job for another one is done at once, in this one."""

import asyncio
import concurrent.futures
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace
from typing import Any


class Loop(asyncio.BaseEventLoop):
    """An event loop with no sockets, which runs to its end without returning to the browser."""

    _selector = SimpleNamespace(select=lambda seconds: _wait(seconds))

    def _process_events(self, events: Any) -> None:
        pass

    def _write_to_self(self) -> None:
        pass

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        pass


def stand_in() -> None:
    import anyio.to_thread

    ThreadPoolExecutor.submit = _submit  # type: ignore[method-assign]
    # Each job has finished before the next is given, so that is their order.
    concurrent.futures.as_completed = lambda fs, timeout=None: iter([*fs])  # type: ignore[list-item]
    anyio.to_thread.run_sync = _run_sync  # type: ignore[assignment]
    # Pyodide's own works only in some browsers, and hides the error that lesson 02 shows.
    asyncio.run = partial(asyncio.runners.run, loop_factory=Loop)  # type: ignore[call-arg]


def _submit(pool: Any, job: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
    future, loop = Future[Any](), asyncio._get_running_loop()
    task = asyncio.current_task(loop) if loop else None
    # A new thread would be in no task, and have no running loop.
    if loop and task:
        asyncio.tasks._leave_task(loop, task)
    asyncio._set_running_loop(None)
    try:
        future.set_result(job(*arguments, **options))
    except BaseException as error:
        future.set_exception(error)
    finally:
        asyncio._set_running_loop(loop)
        if loop and task:
            asyncio.tasks._enter_task(loop, task)
    return future


async def _run_sync(job: Callable[..., Any], *arguments: Any, **limits: Any) -> Any:
    return _submit(None, job, *arguments).result()


def _wait(seconds: float | None) -> None:
    if seconds is None:
        raise RuntimeError("Every task is waiting for another, so none can finish.")
    end = time.monotonic() + seconds
    while time.monotonic() < end:  # Pyodide's `sleep` would let the notebook's own loop run.
        pass
