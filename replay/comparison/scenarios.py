"""One agent, used in several ways. `run.py` runs these tests under each recorder."""

import asyncio
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

RECORDER, SHOP = os.environ["RECORDER"], os.environ["SHOP_URL"]
TUNED = {
    "tuned": {"match_on": ["method", "uri", "body"], "filter_headers": ["authorization"]},
    "cassetter, tuned": {"match_on": ["method", "uri", "json_body"]},
}
CHILD = """
import openai
messages = [{"role": "user", "content": "1"}]
print(openai.OpenAI().chat.completions.create(model="m", messages=messages).choices[0].message)
"""


def read_ticket(number: str) -> str:
    """Read a ticket."""
    return httpx.get(f"{SHOP}/tickets/{number}").text


agent = create_agent(ChatOpenAI(model="m", max_retries=0), [read_ticket])


@pytest.fixture(scope="module")
def vcr_config():
    return TUNED.get(RECORDER, {})


@pytest.fixture(autouse=True, params=range(5))
def recorder(request):
    if RECORDER == "agent_replay":
        yield request.getfixturevalue("replay").upstream("shop", SHOP)
    elif RECORDER == "vcrpy":
        import vcr

        with vcr.use_cassette(f"cassettes/{request.node.name}.yaml"):
            yield
    else:
        yield


pytestmark = [] if RECORDER in ("agent_replay", "vcrpy") else [pytest.mark.vcr]


def answer(text):
    return agent.invoke({"messages": [text]})["messages"][-1].text


def eight_tickets():
    """Calls that are made at once arrive in a different order in each run."""
    return random.sample("12345678", k=8)


def test_one_call_at_a_time():
    assert answer("1") == "Ticket 1 is open."


def test_parallel_calls():
    numbers = eight_tickets()
    states = asyncio.run(agent.abatch([{"messages": [number]} for number in numbers]))
    assert [s["messages"][-1].text for s in states] == [f"Ticket {n} is open." for n in numbers]


def test_threads():
    numbers = eight_tickets()
    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(answer, numbers)] == [f"Ticket {n} is open." for n in numbers]


def test_streams():
    pieces = agent.stream({"messages": ["1"]}, stream_mode="messages")
    texts = [piece.text for piece, _ in pieces if piece.type != "tool" and piece.text]
    assert "".join(texts) == "Ticket 1 is open." and len(texts) > 1


def test_child_process():
    assert b"read_ticket" in subprocess.check_output([sys.executable, "-c", CHILD])


def test_secret_in_a_prompt():
    assert answer(f"1 {os.environ['SHOP_PASSWORD']}") == "Ticket 1 is open."


def test_edited_prompt():
    answer(f"1 {os.environ['WORDING']}")
