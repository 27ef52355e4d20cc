"""Real chef processes in front of a stand-in model."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from stand_in import StandIn

from helpers.servers import Server

ROOT = Path(__file__).parent.parent


class Kitchen:
    """Each worker has its own port, so that a test can be sure to reach them all."""

    def __init__(self, database, workers=1, **settings):
        self.model = StandIn()
        self.settings = {
            "COURSE_PROVIDER": "compatible",
            "COURSE_BASE_URL": self.model.url,
            "COURSE_MODEL": "cook",
            "COMPATIBLE_API_KEY": "sk-secret",
            "CHEF_DATABASE_URL": database,
            **settings,
        }
        self.client = httpx.Client(timeout=60, trust_env=False)
        self.start(workers)

    def start(self, workers):
        def one(_):
            return Server("apps.chef", cwd=ROOT, ready="/health", env=self.settings)

        with ThreadPoolExecutor() as pool:  # Together, as they race to create the tables.
            self.workers = [*pool.map(one, range(workers))]
        self.url = self.workers[0].url

    def kill(self):
        for worker in self.workers:
            worker.kill()

    def say(self, session, message, worker=0, route="/chat-input", **options):
        url = self.workers[worker % len(self.workers)].url + route
        return self.client.post(url, json={"session_id": session, "message": message}, **options)

    def history(self, session):
        response = self.client.get(f"{self.workers[-1].url}/sessions/{session}")
        if response.status_code == 404:
            return []
        return [chat["content"] for chat in response.json()["chats"]]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        self.client.close()
        self.model.stop()
