"""What `setup` and the gateway cost, and what replaying saves."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import openai

import helpers
from agent_replay import serve
from agent_replay.recording import Recording
from course_tools import local_model
from helpers.config import providers, settings
from helpers.config.files import recording_path

LESSON = "04_toolnode_routing"
START_UP = f"""
import time
start = time.perf_counter()
import langchain_openai, langgraph.graph
imported = time.perf_counter()
import helpers
helpers.setup({LESSON!r})
print(imported - start, time.perf_counter() - imported)
"""


def start_up() -> None:
    runs = [subprocess.check_output([sys.executable, "-c", START_UP]).split() for _ in range(7)]
    imports, setup = (median(float(run[index]) for run in runs) for index in (-2, -1))
    print(f"import helpers and setup: {setup:.3f} s, after {imports:.2f} s of imports")


def gateway() -> None:
    real = Recording.open(recording_path(LESSON)).entries
    for size in (500, 5000):
        with tempfile.TemporaryDirectory() as folder:
            original, copy = Path(folder, "original.json"), Path(folder, "recordings/copy.json")
            recording, requests = Recording.open(original), []
            for number, entry in zip(range(size), cycle(real)):
                requests.append({**entry["request"], "seed": number})
                recording.entries.append({**entry, "request": requests[-1]})
            recording.save()
            with serve(original) as live, serve(copy, upstream=live.url, api_key=live.key) as new:
                seconds = sum(_round_trips(new.url, new.key, [*map(json.dumps, requests)]))
            print(f"recording {size} replies: {seconds:.1f} s, {seconds / size * 1e3:.2f} ms each")
            with chdir(folder):
                helpers.setup("copy")
            for stream in (False, True):
                bodies = [json.dumps({**each, "stream": stream}) for each in requests[-500:]]
                url, key = os.environ["OPENAI_BASE_URL"], os.environ["OPENAI_API_KEY"]
                _report(f"{size} recordings, {stream=}, gateway", _round_trips(url, key, bodies))
                with serve(copy) as server:
                    times = _round_trips(server.url, server.key, bodies)
                _report(f"{size} recordings, {stream=}, serve", times)


def _report(what: str, times: list[float]) -> None:
    p99 = sorted(times)[len(times) * 99 // 100]
    print(f"{what}: median {median(times) * 1e3:.2f} ms, p99 {p99 * 1e3:.2f} ms")


def _round_trips(url: str, token: str, bodies: list[str]) -> list[float]:
    connection, times = HTTPConnection(urlsplit(url).netloc), []
    path = f"{urlsplit(url).path}/chat/completions"
    for body in bodies:
        start = time.perf_counter()
        connection.request("POST", path, body, {"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        response.read()
        times.append(time.perf_counter() - start)
        assert response.status == 200
    return times


def against_the_local_model() -> None:
    chosen = settings.load()
    if not local_model.status(chosen.local_host):
        print("Skipped: the local model is not running. Start it with `make model`.")
        return
    helpers.setup(LESSON)
    requests = [e["request"] for e in Recording.open(recording_path(LESSON)).entries]
    medians = []
    for url in (os.environ["OPENAI_BASE_URL"], providers.local_endpoint(chosen).url):
        client, times = openai.OpenAI(base_url=url), []
        for request in requests:
            start = time.perf_counter()
            client.chat.completions.create(**request)
            times.append(time.perf_counter() - start)
        medians.append(median(times))
    replayed, live = medians
    print(
        f"replayed {replayed * 1e3:.1f} ms, live {live:.2f} s: {live / replayed:.0f} times faster"
    )
