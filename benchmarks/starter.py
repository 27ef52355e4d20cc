"""The starter on four workers and a PostgreSQL of its own, with one worker killed under load."""

import asyncio
import os
import secrets
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, redirect_stdout, suppress
from hashlib import sha256
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import psutil
import psycopg

from course_tools.starter import new
from helpers.config.files import course_folder
from helpers.servers import Server

USERS, WORKERS = 100, 4
SCRIPT = ["hello", "order 1", "thanks", "order 2", "goodbye"]


class User:
    """Does as a client should: after any failure, it reads the conversation before it acts."""

    def __init__(self, client: httpx.AsyncClient, urls: list[str], token: str) -> None:
        self.client, self.urls, self.path = client, urls, ""
        self.headers = {"Authorization": f"Bearer {token}"}
        self.times: list[float] = []
        self.cut_off = 0

    async def call(self, method: str, route: str = "", body: Any = None) -> httpx.Response:
        while True:
            with suppress(httpx.ConnectError):  # A dead worker, which a balancer would skip too.
                url = secrets.choice(self.urls) + self.path + route
                return await self.client.request(method, url, json=body, headers=self.headers)

    async def run(self, route: str, body: Any = None) -> bool:
        start = time.perf_counter()
        try:
            response = await self.call("POST", route, body)
        except httpx.TransportError:
            self.cut_off += 1
            return False
        self.times.append(time.perf_counter() - start)
        return "event: done" in response.text

    async def read(self) -> Any:
        while True:
            with suppress(httpx.TransportError):
                if not (state := (await self.call("GET")).json())["busy"]:
                    return state
            await asyncio.sleep(0.5)

    async def begin(self) -> None:
        self.path = ""
        self.path = "/threads/" + (await self.call("POST", "/threads")).json()["id"]

    async def say(self, text: str) -> None:
        while not (done := await self.run("/messages", {"text": text})):
            if text in [line["text"] for line in (await self.read())["lines"]]:
                break  # It was saved, although its run may be unfinished.
        while text.startswith("order") or not done:
            if waiting := (state := await self.read())["approval"]:
                await self.run(
                    "/approval", {"id": waiting["id"], "decisions": [{"type": "approve"}]}
                )
            elif state["unfinished"]:
                await self.run("/resume")
            else:
                break


def measure() -> None:
    sys.path.append(str(course_folder() / "tests"))
    import postgres  # type: ignore[import-not-found]

    with ExitStack() as stack:
        database = stack.enter_context(postgres.running())
        project = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
            new(project)
        stand_in = ["uvicorn", "benchmarks.slow_shop_model:app"]
        stack.callback((model := Server(*stand_in, cwd=course_folder(), ready="/docs")).kill)
        settings = {"AGENT_MODEL": "openai:slow", "AGENT_DATABASE_URL": database.url}
        settings |= {"OPENAI_API_BASE": f"{model.url}/v1", "OPENAI_API_KEY": "unused"}
        settings |= {"AGENT_RATE": "1000/minute"}
        workers = []
        for _ in range(WORKERS):
            workers.append(Server("agent", "serve", cwd=project, ready="/health", env=settings))
            stack.callback(workers[-1].kill)
        sql = stack.enter_context(psycopg.connect(database.url, autocommit=True))
        tokens = [secrets.token_hex() for _ in range(USERS + 1)]
        rows = [(sha256(token.encode()).hexdigest(), f"user{n}") for n, token in enumerate(tokens)]
        sql.cursor().executemany("INSERT INTO tokens VALUES (%s, %s)", rows)
        asyncio.run(_drive(workers, model.url, tokens))
        placed = "SELECT prefix, value->>'quantity' FROM store WHERE prefix LIKE 'orders%'"
        orders = Counter(sql.execute(placed).fetchall())
        repeated = orders.total() - len(orders)
        print(f"orders: {len(orders)} of {2 * USERS} placed, {repeated} repeated")
        assert len(orders) == orders.total() == 2 * USERS


async def _drive(workers: list[Server], model: str, tokens: list[str]) -> None:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
    async with httpx.AsyncClient(timeout=120, limits=limits, trust_env=False) as client:
        lone, *users = (User(client, [each.url for each in workers], token) for token in tokens)
        direct = User(client, [model], "none")
        for turn in range(60):
            if turn % 10 == 0:
                await lone.begin()
            await lone.say(f"hello {turn}")
            await direct.run("/v1/chat/completions", {"messages": [{"content": "hello"}]})
        turn_time, alone = median(lone.times[20:]), median(direct.times[20:])
        print(
            f"one user: {turn_time * 1e3:.0f} ms a turn, against {alone * 1e3:.0f} ms for the model"
        )
        print(f"the service's own: {(turn_time - alone) * 1e3:.0f} ms")

        async def converse(user: User) -> None:
            for text in SCRIPT:
                await user.say(text)

        await asyncio.gather(*(user.begin() for user in users))
        processes = [psutil.Process(each._process.pid) for each in workers]
        before, start = _cpu(processes), time.perf_counter()
        crowd = asyncio.gather(*map(converse, users))
        while sum(len(user.times) for user in users) < 2 * USERS and not crowd.done():
            await asyncio.sleep(0.01)
        cpu = (_cpu(processes) - before) / sum(len(user.times) for user in users)
        workers[0].kill()
        await crowd
        seconds, times = time.perf_counter() - start, [t for user in users for t in user.times]
        lost = 0
        for user in users:
            kept = [line["text"] for line in (await user.read())["lines"]]
            whole = [
                text for text in SCRIPT if kept.count(text) == kept.count(f"About {text}") == 1
            ]
            lost += len(SCRIPT) - len(whole)
        print(f"{USERS} users: {len(times)} runs in {seconds:.0f} s, median {median(times):.2f} s")
        print(f"the workers' processor time: {cpu * 1e3:.0f} ms a run")
        cut_off = sum(user.cut_off for user in users)
        print(f"the kill cut off {cut_off} runs; {lost} turns were lost or repeated")
        assert cut_off and not lost


def _cpu(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)
