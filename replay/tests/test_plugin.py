"""The fixture, as a reader uses it: in a project of their own."""

import base64
import json
import shlex
import shutil
import ssl
from pathlib import Path

# A run inside this process forgets what it imported, so these are imported once, here.
import aiohttp  # noqa: F401
import httpx  # noqa: F401
import openai.resources  # noqa: F401
import pytest
import requests  # noqa: F401
import trustme
from stand_ins import Answer, Model, Shop

KEY, TOKEN = "sk-very-secret", "shop-very-secret"
AGENT = """
import os
import httpx
from openai import OpenAI, OpenAIError

client = OpenAI(max_retries=0)
SHOP = os.environ["SHOP_URL"]
shop = httpx.Client(base_url=SHOP, headers={"X-Token": os.environ["SHOP_TOKEN"]})

def ask(text, client=client):
    try:
        messages = [{"role": "user", "content": text}]
        reply = client.chat.completions.create(model="m", messages=messages)
        return reply.choices[0].message.content
    except OpenAIError:
        return None

def close_ticket():
    before = shop.get("/tickets/7").json()["status"]
    shop.patch("/tickets/7", json={"status": "closed"})
    return ask(f"{before}, then {shop.get('/tickets/7').json()['status']}")
"""
TICKET = """
def test_it(replay):
    shop = replay.upstream("shop", SHOP)
    assert close_ticket() == "You said: open, then closed"
    assert [call.method for call in shop.calls] == ["GET", "PATCH", "GET"]
    assert (shop.calls[1].path, shop.calls[1].body) == ("/tickets/7", {"status": "closed"})
    assert replay.calls[-1].upstream == "model"
"""


class Project:
    def __init__(self, pytester, monkeypatch):
        self.pytester, self.monkeypatch = pytester, monkeypatch
        self.tape = pytester.path / "tapes/test_agent/test_it.json"
        pytester.makepyfile(agent=AGENT)

    def write(self, tests):
        self.pytester.makepyfile(test_agent=f"from agent import *\nimport pytest\n{tests}")

    def run(self, *arguments, **outcomes):
        """Runs pytest, checks how many tests passed or failed, and returns the report."""
        self.monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        options = ["-p", "agent_replay.plugin", "-Wignore::pytest.PytestAssertRewriteWarning"]
        result = self.pytester.runpytest_inprocess(*options, *arguments)
        result.assert_outcomes(**outcomes)
        return result.stdout.str()

    def forget_keys(self):
        self.monkeypatch.delenv("OPENAI_API_KEY")
        self.monkeypatch.delenv("SHOP_TOKEN")


@pytest.fixture
def project(pytester, monkeypatch, model, shop):
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("SHOP_URL", shop.url)
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
    for name in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, model.url)
    return Project(pytester, monkeypatch)


def test_an_agent_made_on_import_passes_with_both_servers_stopped_and_no_key(project, model, shop):
    project.write(TICKET)
    project.pytester.makepyfile(helpers="raise ImportError")
    project.run("--record", passed=1)
    assert model.received[0].headers["authorization"] == f"Bearer {KEY}"
    assert shop.status == "closed" and "very-secret" not in project.tape.read_text()
    model.stop()
    shop.stop()
    project.forget_keys()
    project.run("-p", "xdist", "-n", "1", passed=1, warnings=0)
    project.pytester.makeconftest("import agent")
    project.run(passed=1)


def test_without_record_nothing_is_sent_and_the_advice_works(project, model, shop):
    project.write(TICKET + "\ndef test_silent(replay): pass\ndef test_forgiving(replay): ask('A')")
    report = project.run(failed=3)
    assert model.received == shop.received == [] and "This test has no tape" in report
    command = shlex.split(report.partition("To record it, run: pytest ")[2].splitlines()[0])
    project.run(*command, passed=1)
    with Model() as other:  # A model's address is no part of the match.
        project.monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        project.run(passed=1, failed=2)
    assert (len(model.received), len(shop.received), other.received) == (1, 3, [])


def test_a_change_shows_its_difference_and_unused_replies_are_reported_and_dropped(project, model):
    project.write("def test_it(replay): ask('One'), ask('Two')")
    project.run("--record", passed=1)
    project.write("def test_it(replay): ask('One'), ask('Too')")
    assert 'is "Too" where the nearest recording has "Two"' in project.run(failed=1)
    project.write("def test_it(replay): ask('One')")
    assert "1 unused in test_it.json" in project.run(passed=1)
    project.run("--record", passed=1)
    assert "Two" not in project.tape.read_text() and len(model.received) == 2


def test_a_changed_or_repeated_call_to_an_api_fails_and_reaches_nobody(project, shop):
    project.write(TICKET)
    project.run("--record", passed=1)
    start = "def test_it(replay):\n    replay.upstream('shop', SHOP)\n    "
    project.write(start + "shop.patch('/tickets/7', json={'status': 'lost'})")
    assert 'PATCH shop/tickets/7, request.status is "lost"' in project.run(failed=1)
    project.write(start + "[shop.patch('/tickets/7', json={'status': 'closed'}) for _ in 'ab']")
    assert "PATCH shop/tickets/7" in project.run(failed=1)
    assert len(shop.received) == 3


SPOILED_RUNS = {
    "the model fails": "ask('New')",
    "the shop fails": "replay.upstream('shop', SHOP), shop.get('/tickets/7')",
    "the test fails": "assert ask('One') == 'Something else'",
    "the test is skipped": "ask('One'), pytest.skip()",
    "a fixture fails at the end": "ask('One'), request.addfinalizer(lambda: 1 / 0)",
}


@pytest.mark.parametrize("body", SPOILED_RUNS.values(), ids=SPOILED_RUNS)
def test_only_a_whole_passing_run_replaces_a_tape(project, model, shop, body):
    project.write("def test_it(replay): ask('One'), ask('Two')")
    project.run("--record", passed=1)
    before = project.tape.read_bytes()
    model.staged = shop.staged = [Answer({"error": "Down"}, 500)]
    project.write(f"def test_it(replay, request): {body}")
    outcome = {"passed": 1, "errors": 1} if "addfinalizer" in body else {"failed": 1}
    project.run("--record", **({"skipped": 1} if "skip" in body else outcome))
    assert project.tape.read_bytes() == before


def test_replies_are_not_paid_for_again_after_an_outage_but_are_after_a_failed_test(project, model):
    model.staged = [None, Answer({"error": "Down"}, 500)]
    project.write("def test_it(replay): assert (ask('Count'), ask('Two'))[0] == '4'")
    project.run("--record", failed=1)
    assert not project.tape.exists()
    project.run("--record", failed=1)
    assert len(model.received) == 3
    project.run("--record", passed=1)


def test_a_vote_keeps_its_order_and_a_retry_that_succeeds_is_a_whole_run(project, model):
    model.staged = [Answer({"error": "Busy"}, 429, {"Retry-After": "0"})]
    project.write("""
def test_it(replay):
    assert [ask("Count", OpenAI()) for _ in range(3)] == ["2", "3", "4"]
""")
    project.run("--record", passed=1)
    project.run(passed=1)


def test_a_secret_in_a_prompt_is_masked_and_replays_with_another_or_none(project):
    project.write("""
def test_it(replay):
    token = os.environ["SHOP_TOKEN"]
    assert ask(f"Use {token}.") == f"You said: Use {token}."
""")
    project.run("--record", passed=1)
    assert "Use ~SHOP_TOKEN~." in project.tape.read_text()
    assert json.loads(project.tape.read_bytes())["secrets"] == ["OPENAI_API_KEY", "SHOP_TOKEN"]
    project.monkeypatch.setenv("SHOP_TOKEN", "another-token")
    project.run(passed=1)
    project.forget_keys()
    project.run(passed=1)


def test_a_cached_client_serves_each_test_from_its_own_tape(project, model):
    project.write("""
from functools import cache
cached = cache(OpenAI)

@pytest.mark.parametrize("drink, count", [("Tea / milk", "1"), ("tea / milk", "2")])
def test_it(replay, drink, count):
    assert ask("Count", cached()) == count

def test_told(replay):
    assert ask("Hi", OpenAI(base_url=replay.url, api_key=replay.key)) == "You said: Hi"
""")
    project.run("--record", passed=3)
    project.run(passed=3)
    assert len({path.name.lower() for path in project.tape.parent.iterdir()}) == 3
    assert len(model.received) == 3


def test_every_library_is_recorded_for_another_machine_and_this_one_is_left_alone(
    project, shop, far_shop
):
    project.write(f"""
import asyncio, json, urllib.request
import aiohttp, httpx2, requests
FAR = "{far_shop.url}/tickets/7?by="

async def with_async_clients():
    async with aiohttp.ClientSession() as session, httpx.AsyncClient() as client:
        reply = await session.post(FAR + "aiohttp", json=[1])
        return [await reply.json(), (await client.get(FAR + "async")).json()]

@pytest.fixture(scope="module")
def earlier():
    return httpx2.get(FAR + "fixture").json()

def test_it(earlier, replay):
    replies = [earlier, *asyncio.run(with_async_clients()), shop.get("/tickets/7").json()]
    replies.append(requests.post(FAR + "requests", data=iter([b"in ", b"pieces"])).json())
    replies.append(json.load(urllib.request.urlopen(FAR + "urllib")))
    assert replies == [{{"id": 7, "status": "open"}}] * 6
""")
    project.run("--record", passed=1)
    project.run(passed=1, warnings=0)
    assert (len(far_shop.received), len(shop.received)) == (5, 2)
    assert far_shop.received[3].body == b"in pieces"


def test_a_connection_that_cannot_be_recorded_is_refused_unless_allowed(project, far_shop):
    test = f"""
import contextlib, http.client
def test_it(replay):
    pass
    with contextlib.suppress(OSError):
        connection = http.client.HTTPConnection(*{far_shop.server_address})
        connection.request("GET", "/")
        connection.getresponse().close()
"""
    project.write(test)
    project.run("--record", passed=1)
    assert 'replay.allow("127.0.0.2")' in project.run(failed=1) and len(far_shop.received) == 1
    project.write(test.replace("pass", "replay.allow('127.0.0.2')"))
    project.run(passed=1)
    assert len(far_shop.received) == 2


def test_a_child_process_is_replayed_and_kept_from_other_machines(project, model, shop, far_shop):
    project.pytester.makepyfile(
        child="""
import json, os, sys
from urllib.request import urlopen
body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Hi"}]}).encode()
print(json.load(urlopen(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body))["content"])
print(json.load(urlopen(sys.argv[1] + "/tickets/7")))
urlopen(sys.argv[2])
"""
    )
    project.write(f"""
import subprocess, sys
def test_it(replay):
    command = [sys.executable, "child.py", replay.upstream("shop", SHOP).url, "{far_shop.url}"]
    child = subprocess.run(command, capture_output=True, text=True)
    assert "You said: Hi" in child.stdout and "open" in child.stdout and "403" in child.stderr
""")
    project.run("--record", passed=1)
    assert "kept from 127.0.0.2" in project.run(passed=1)
    assert (len(model.received), len(shop.received), far_shop.received) == (1, 1, [])


def test_tiktokens_download_gets_its_remedy_and_background_calls_are_dropped(project, far_shop):
    project.monkeypatch.setenv("LANGSMITH_ENDPOINT", far_shop.url)
    project.write(f"""
def test_trace(replay): httpx.post("{far_shop.url}/runs/multipart").raise_for_status()
def test_mcp(replay):
    stream = httpx.get("{far_shop.url}/mcp", headers={{"MCP-Protocol-Version": "2025-06-18"}})
    assert stream.status_code == 405
def test_tokens(replay): httpx.get("{far_shop.url}/encodings/cl100k_base.tiktoken")
""")
    assert "check_embedding_ctx_length=False" in project.run("--record", passed=2, failed=1)
    assert far_shop.received == []


def test_a_tape_of_format_1_still_gives_equal_requests_one_reply(project, model):
    project.tape.parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("format_1.json"), project.tape)
    project.write("def test_it(replay): assert ask('Tea') == ask('Tea') == 'You said: Tea'")
    project.run(passed=1)
    assert model.received == []
    project.run("--record", passed=1)
    project.run(passed=1, warnings=0)


def test_a_projects_own_fixture_of_that_name_is_left_alone(project, model):
    project.write("@pytest.fixture\ndef replay(): pass\ndef test_it(replay): assert ask('Hi')")
    project.run(passed=1)
    assert len(model.received) == 1


WITH_EACH_CLIENT = """
import asyncio, json, ssl, urllib.request
import aiohttp, requests, urllib3

async def with_aiohttp(url, tls):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=tls)) as session:
        return await (await session.get(url)).json()

CLIENTS = {
    "httpx": lambda url, tls: httpx.get(url, verify=tls, follow_redirects=True).json(),
    "requests": lambda url, tls: requests.get(url, verify="ca.pem").json(),
    "urllib3": lambda url, tls: urllib3.connection_from_url(url, ssl_context=tls)
        .request("GET", urllib3.util.parse_url(url).path).json(),
    "urllib": lambda url, tls: json.load(urllib.request.urlopen(url, context=tls)),
    "aiohttp": lambda url, tls: asyncio.run(with_aiohttp(url, tls)),
}

@pytest.mark.parametrize("client", CLIENTS)
def test_it(replay, client):
    replay.upstream("shop", SHOP)
    tls = ssl.create_default_context(cafile="ca.pem")
    assert CLIENTS[client](f"{SHOP}/old/place", tls)["status"] == "open"
"""


def test_a_clients_own_authority_and_a_relative_redirect_work_when_recording(project):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(project.pytester.path / "ca.pem")
    project.write(WITH_EACH_CLIENT)
    with Shop(tls=tls) as shop:
        shop.staged = [Answer("", 302, {"Location": "/tickets/7"}), None] * 5
        project.monkeypatch.setenv("SHOP_URL", shop.url)
        project.run("--record", passed=5)
    project.run(passed=5)


def test_a_dropped_connection_is_retried_and_a_models_redirect_is_followed(project, model, shop):
    shop.staged = [Answer(None)]
    model.staged = [Answer(None), Answer("", 308, {"Location": "/v2/chat/completions"})]
    project.write("""
def test_it(replay):
    replay.upstream("shop", SHOP)
    with pytest.raises(httpx.TransportError):
        shop.get("/tickets/7")
    assert shop.get("/tickets/7").is_success and ask("Hi", OpenAI()) == "You said: Hi"
""")
    project.run("--record", passed=1)
    project.run(passed=1)
    assert len(shop.received) == 2 and model.received[-1].path == "/v2/chat/completions"


def test_a_child_process_follows_redirects_and_its_ollama_is_recorded(project, shop, model):
    shop.staged = [Answer("", 302, {"Location": "/tickets/7"})]
    model.staged = [Answer({"message": {"content": "Hello"}, "done_reason": "stop"})]
    project.monkeypatch.setenv("OLLAMA_HOST", model.url.removeprefix("http://"))
    project.pytester.makepyfile(
        child="""
import httpx, os, sys
print(httpx.get(sys.argv[1] + "/old", follow_redirects=True).json()["status"])
print(httpx.post(os.environ["OLLAMA_HOST"] + "/api/chat", json={"model": "m"}).text)
"""
    )
    project.write("""
import subprocess, sys
def test_it(replay):
    said = subprocess.check_output([sys.executable, "child.py", replay.upstream("s", SHOP).url])
    assert b"open" in said and b"Hello" in said
""")
    project.run("--record", passed=1)
    project.run(passed=1)
    assert len(model.received) == 1


def test_a_secret_that_cannot_be_masked_stops_the_tape(project, shop):
    shop.staged = [Answer({"content": base64.b64encode(f"a={TOKEN}".encode()).decode()})]
    project.write("def test_it(replay): replay.upstream('shop', SHOP), shop.get('/file')")
    assert "holds ~SHOP_TOKEN~ in base64" in project.run("--record", passed=1, errors=1)
    assert not project.tape.exists()
