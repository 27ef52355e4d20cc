"""The chef under load, and its own share of a turn as a session grows.

It uses a new SQLite file, or the database that CHEF_DATABASE_URL names.
"""

import asyncio
import os
import tempfile
import time
from statistics import median
from uuid import uuid4

import httpx

from helpers.config.files import course_folder
from helpers.servers import Server

SESSIONS, TURNS = 100, 5


def measure() -> None:
    model = Server("uvicorn", "benchmarks.slow_model:app", cwd=course_folder(), ready="/docs")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        settings = {
            "COURSE_PROVIDER": "compatible",
            "COURSE_BASE_URL": f"{model.url}/v1",
            "COURSE_MODEL": "slow",
            "CHEF_DATABASE_URL": os.environ.get("CHEF_DATABASE_URL") or f"sqlite:///{folder}/chats",
            "CHEF_API_KEY": None,
        }
        chef = Server("apps.chef", cwd=course_folder(), ready="/health", env=settings)
        asyncio.run(_drive(chef.url, model.url))
        chef.kill()
    model.kill()


async def _drive(chef: str, model: str) -> None:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
    async with httpx.AsyncClient(timeout=120, limits=limits, trust_env=False) as client:

        async def timed(url: str, body: dict) -> float:
            start = time.perf_counter()
            (await client.post(url, json=body)).raise_for_status()
            return time.perf_counter() - start

        async def converse(turns: int) -> list[float]:
            session, times = uuid4().hex, []
            said = [f"{session} {turn}" for turn in range(turns)]
            for line in said:
                times.append(
                    await timed(f"{chef}/chat-input", {"session_id": session, "message": line})
                )
            chats = (await client.get(f"{chef}/sessions/{session}")).json()["chats"]
            assert [c["content"] for c in chats] == [x for s in said for x in (s, f"About {s}")]
            await client.delete(f"{chef}/sessions/{session}")
            return times

        direct = {"messages": [{"content": "Hello"}]}
        alone = median([await timed(f"{model}/v1/chat/completions", direct) for _ in range(10)])
        times = await converse(200)
        early, late = (median(times[turn - 10 : turn]) - alone for turn in (20, 200))
        print(f"the model alone: {alone * 1e3:.0f} ms")
        print(f"the service's own: {early * 1e3:.1f} ms at 20 turns, {late * 1e3:.1f} ms at 200")
        start = time.perf_counter()
        crowd = await asyncio.gather(*(converse(TURNS) for _ in range(SESSIONS)))
        rate = SESSIONS * TURNS / (time.perf_counter() - start)
        typical = median(each for times in crowd for each in times)
        print(f"{SESSIONS} sessions at once: none lost, {rate:.0f} turns/s, median {typical:.2f} s")
