import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from helpers.exercises import expect

from ..concurrency import finish

MANY = [f"dish {number}" for number in range(1, 13)]


def _chatbot(requests: list[list[str]], checkpointer: Any = None) -> Any:
    """Replies in capitals, and notes what it was sent. The first "soufflé" makes it fail."""

    async def chef(state: MessagesState) -> dict:
        texts = [str(message.text) for message in state["messages"]]
        fails = texts[-1] == "soufflé" and all(sent[-1] != "soufflé" for sent in requests)
        requests.append(texts)
        await asyncio.sleep(0.002)
        if fails:
            raise ConnectionError("The model is down.")
        return {"messages": [AIMessage(texts[-1].upper())]}

    return StateGraph(MessagesState).add_node(chef).add_edge(START, "chef").compile(checkpointer)


def _with_replies(*questions: str) -> list[str]:
    return [text for question in questions for text in (question, question.upper())]


async def _send(app: Any, method: str, path: str, body: dict | None = None) -> Any:
    """The response's JSON if its status is 200, and otherwise the status."""
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
        response = await client.request(method, f"http://kitchen{path}", json=body)
    return response.json() if response.status_code == 200 else response.status_code


def check_session_routes(session_routes: Callable) -> None:
    """It shows a whole session, deletes only the one that is named, and says when there is none."""

    async def run(questions: list[str], requests: list[str]) -> list:
        graph = _chatbot([], InMemorySaver())
        app = session_routes(graph)
        for session, text in [*(("1", question) for question in questions), ("ann", "tea")]:
            await graph.ainvoke({"messages": [text]}, {"configurable": {"thread_id": session}})
        return [await _send(app, method, path) for method, path in map(str.split, requests)]

    def shown(*questions: str) -> dict:
        return {"messages": _with_replies(*questions)}

    read, read_ann, delete = "GET /sessions/1", "GET /sessions/ann", "DELETE /sessions/1"

    def judge(questions: list, requests: list, expected: list, hint: str) -> None:
        given = f"session 1 has asked {questions} and session ann ['tea']; then {requests}"
        attempt = partial(lambda *case: finish(run(*case)), questions, requests)
        expect(given, attempt, expected, hint)

    judge(
        questions=["soup"],
        requests=[read],
        expected=[shown("soup")],
        hint="Return the text of each message in the thread.",
    )
    judge(
        questions=["soup"],
        requests=[read_ann],
        expected=[shown("tea")],
        hint="A session's id is any text, and names its thread.",
    )
    judge(
        questions=[],
        requests=[read],
        expected=[404],
        hint="An unknown thread has an empty state. Raise HTTPException(404).",
    )
    judge(
        questions=["soup"],
        requests=[delete],
        expected=[204],
        hint="Give the route status_code=204.",
    )
    judge(
        questions=[],
        requests=[delete],
        expected=[204],
        hint="Deleting a session that does not exist is no error.",
    )
    judge(
        questions=["soup"],
        requests=[delete, read],
        expected=[204, 404],
        hint="Await the checkpointer's adelete_thread.",
    )
    judge(
        questions=["soup"],
        requests=[delete, read_ann],
        expected=[204, shown("tea")],
        hint="Leave the other sessions alone.",
    )
    judge(
        questions=MANY,
        requests=[read],
        expected=[shown(*MANY)],
        hint="Return every turn, oldest first.",
    )


def check_one_at_a_time(one_at_a_time: Callable) -> None:
    """A session's turns run in order, other sessions do not wait, and a failure blocks nobody."""

    async def run(turns: list[tuple[Any, str]]) -> dict:
        running, most = 0, 0

        async def turn(session_id: Any, text: str) -> str:
            nonlocal running, most
            running += 1
            most = max(most, running)
            await asyncio.sleep(0.02)
            running -= 1
            if text == "fail":
                raise ConnectionError
            return text.upper()

        guarded = one_at_a_time(turn)
        replies = await asyncio.gather(*(guarded(*t) for t in turns), return_exceptions=True)
        replies = ["error" if isinstance(r, ConnectionError) else r for r in replies]
        return {"most at once": most, "replies": replies}

    def judge(turns: list, most: int, replies: list[str], hint: str) -> None:
        attempt = partial(lambda turns: finish(run(turns), seconds=5), turns)
        expect(f"{turns}, all at once", attempt, {"most at once": most, "replies": replies}, hint)

    judge(
        turns=[(1, "a"), (1, "b")],
        most=1,
        replies=["A", "B"],
        hint="Turns must share a lock. Return the turn's result.",
    )
    judge(
        turns=[(1, "a"), (1, "b"), (1, "c")],
        most=1,
        replies=["A", "B", "C"],
        hint="Keep the lock for later turns.",
    )
    judge(
        turns=[(1, "a"), (2, "b")],
        most=2,
        replies=["A", "B"],
        hint="Each session needs a lock of its own.",
    )
    judge(
        turns=[(1, "a"), ("1", "b")], most=1, replies=["A", "B"], hint='1 and "1" are one session.'
    )
    judge(
        turns=[(1, "fail"), (1, "b")],
        most=1,
        replies=["error", "B"],
        hint="Release the lock when a turn fails, too.",
    )


def check_retry_safe_service(retry_safe_service: Callable) -> None:
    """With a scripted chatbot, it survives retries, failures, overlapping turns and a restart."""

    async def post(app: Any, session_id: int | str, request_id: str, message: str) -> Any:
        body = {"session_id": session_id, "request_id": request_id, "message": message}
        return await _send(app, "POST", "/chat-input", body)

    async def run(steps: list) -> dict:
        sent: list[list[str]] = []
        graph, checkpointer = _chatbot(sent), InMemorySaver()
        app, responses = retry_safe_service(graph, checkpointer), []
        for step in steps:
            if step == "restart":
                app = retry_safe_service(graph, checkpointer)
            elif step == "restart with an empty checkpointer":
                app = retry_safe_service(graph, InMemorySaver())
            else:
                responses.append(await post(app, *step))
        return {"responses": responses, "graph runs": len(sent), "last input": sent[-1]}

    def judge(steps: list, replies: list, runs: int, last_input: list[str], hint: str) -> None:
        responses = [{"reply": reply} if isinstance(reply, str) else reply for reply in replies]
        expected = {"responses": responses, "graph runs": runs, "last input": last_input}
        given = f"these (session_id, request_id, message), in order: {steps}"
        expect(given, lambda: finish(run(steps)), expected, hint)

    soup, tea, souffle = (1, "a", "soup"), (1, "b", "tea"), (1, "c", "soufflé")
    both, after_soup = ["SOUP", "TEA"], ["soup", "SOUP", "tea"]
    judge(
        steps=[soup],
        replies=["SOUP"],
        runs=1,
        last_input=["soup"],
        hint="Run the graph, and return the text of its last message.",
    )
    judge(
        steps=[soup, tea],
        replies=both,
        runs=2,
        last_input=after_soup,
        hint="Send the earlier turns before the new message.",
    )
    judge(
        steps=[soup, ("1", "b", "tea")],
        replies=both,
        runs=2,
        last_input=after_soup,
        hint='1 and "1" are one session.',
    )
    judge(
        steps=[soup, (2, "a", "tea")],
        replies=both,
        runs=2,
        last_input=["tea"],
        hint="A session has its own turns and request ids.",
    )
    judge(
        steps=[soup, soup],
        replies=["SOUP"] * 2,
        runs=1,
        last_input=["soup"],
        hint="A retry gets the saved reply, without a run.",
    )
    judge(
        steps=[soup, soup, tea],
        replies=["SOUP", *both],
        runs=2,
        last_input=after_soup,
        hint="Do not save a retry as a new turn.",
    )
    hint = "Know a retry by its request_id. The same words with a new id are a new turn."
    judge(
        steps=[soup, (1, "b", "soup")],
        replies=["SOUP"] * 2,
        runs=2,
        last_input=["soup", "SOUP", "soup"],
        hint=hint,
    )
    hint = "The graph raises ConnectionError at the first soufflé. Answer 502, and save nothing."
    judge(
        steps=[soup, souffle, tea],
        replies=["SOUP", 502, "TEA"],
        runs=3,
        last_input=after_soup,
        hint=hint,
    )
    hint = "The first try failed, so the retry must run the graph."
    judge(
        steps=[souffle, souffle],
        replies=[502, "SOUFFLÉ"],
        runs=2,
        last_input=["soufflé"],
        hint=hint,
    )
    hint = "Keep the turns and their request ids in the checkpointer, and nowhere else."
    judge(
        steps=[soup, "restart", soup, tea],
        replies=["SOUP", *both],
        runs=2,
        last_input=after_soup,
        hint=hint,
    )
    judge(
        steps=[soup, "restart with an empty checkpointer", soup],
        replies=["SOUP"] * 2,
        runs=2,
        last_input=["soup"],
        hint=hint,
    )
    steps = [(1, f"id {text}", text) for text in [*MANY, MANY[0]]]
    replies = [text.upper() for _, _, text in steps]
    hint = "Send every earlier turn, oldest first, and look for the request_id in all of them."
    judge(
        steps=steps,
        replies=replies,
        runs=len(MANY),
        last_input=_with_replies(*MANY)[:-1],
        hint=hint,
    )

    async def overlap() -> list[str]:
        sent: list[list[str]] = []
        graph, checkpointer = _chatbot(sent), InMemorySaver()
        first, second = (retry_safe_service(graph, checkpointer) for _ in range(2))
        await asyncio.gather(post(first, *soup), post(second, *tea))
        await post(first, 1, "c", "cake")
        return sorted(sent[-1])

    expect(
        "soup and tea at the same time, to two services with one checkpointer; then cake",
        lambda: finish(overlap()),
        sorted([*_with_replies("soup", "tea"), "cake"]),
        "This is the last input, sorted. To lose no update, give each turn its own checkpoint.",
    )
