from collections.abc import Callable
from functools import partial
from itertools import islice
from types import SimpleNamespace
from typing import Any

from langgraph_sdk.schema import StreamPart

from helpers.exercises import expect

from ..concurrency import finish

START = StreamPart("metadata", {"run_id": "1"})


def check_new_text(new_text: Callable) -> None:
    """Every word is printed once, whichever message it belongs to."""

    def drafts(*pairs: tuple[str, str], event: str = "messages/partial") -> list[Any]:
        data: list[Any] = [[{"id": name, "content": text}] for name, text in pairs]
        return [StreamPart(event, each) for each in data]

    result = drafts(("t", "6"), event="messages/complete")
    both: Any = [{"id": "a", "content": "One"}, {"id": "b", "content": "Two"}]

    def judge(parts: list, expected: list, hint: str) -> None:
        expect(str([part[:2] for part in parts]), partial(new_text, parts), expected, hint)

    judge(
        parts=drafts(("a", "It"), ("a", "It is")),
        expected=["It", " is"],
        hint="A partial is all the text so far.",
    )
    judge(
        parts=drafts(("a", ""), ("a", "Six"), ("a", "Six")),
        expected=["Six"],
        hint="Leave out empty pieces.",
    )
    judge(
        parts=[START, *result, *drafts(("a", "Six"))],
        expected=["Six"],
        hint="Only messages/partial counts.",
    )
    judge(
        parts=drafts(("a", "One"), ("b", "Two"), ("a", "One more")),
        expected=["One", "Two", " more"],
        hint="Remember what was printed for each id separately.",
    )
    judge(
        parts=drafts(("a", "Ha"), ("a", "HaHa")),
        expected=["Ha", "Ha"],
        hint="New text may repeat the old. Cut by length.",
    )
    judge(
        parts=[StreamPart("messages/partial", both)],
        expected=["One", "Two"],
        hint="An event's data is a list of messages.",
    )


def check_last_state(last_state: Callable) -> None:
    """A run that failed can no longer look like one that finished."""

    def outcome(parts: list[StreamPart]) -> Any:
        try:
            return last_state(parts)
        except RuntimeError as error:
            return f"RuntimeError: {'No key.' if 'No key.' in str(error) else error}"

    first, second = StreamPart("values", {"n": 1}), StreamPart("values", {"n": 2})
    failure = StreamPart("error", {"error": "OpenAIError", "message": "No key."})

    def judge(parts: list, expected: dict | str, hint: str) -> None:
        expect(str([part[:2] for part in parts]), partial(outcome, parts), expected, hint)

    judge(parts=[START, first, second], expected={"n": 2}, hint="Return the data of the last one.")
    judge(
        parts=[START, first, StreamPart("updates", {})],
        expected={"n": 1},
        hint="Only `values` events are states.",
    )
    judge(
        parts=[START, first, failure],
        expected="RuntimeError: No key.",
        hint="Raise, even if a state came first.",
    )
    judge(
        parts=[START, failure],
        expected="RuntimeError: No key.",
        hint="A run can fail before it sends any state.",
    )


def check_approve_up_to(approve_up_to: Callable) -> None:
    """Every waiting order gets the right answer, however many there are."""

    def run(prices: list[int], most: int) -> dict[str, int]:
        threads: dict[str, dict] = {
            str(n): {"thread_id": str(n), "values": {"pounds": pounds}, "status": "interrupted"}
            for n, pounds in enumerate([3, *prices])
        }
        threads["0"]["status"] = "idle"
        answers: dict[str, str] = {}

        async def search(*, status: str = "", limit: int = 10, offset: int = 0, **_: Any) -> list:
            found = (each for each in threads.values() if status in ("", each["status"]))
            return [dict(each) for each in islice(found, offset, offset + limit)]

        async def wait(thread_id: str, assistant_id: str, *, command: dict, **_: Any) -> dict:
            if assistant_id != "dynamic_breakpoints":
                raise ValueError(
                    f"these threads belong to dynamic_breakpoints, not {assistant_id!r}"
                )
            if threads[thread_id]["status"] != "interrupted":
                raise ValueError("that thread is not waiting")
            threads[thread_id]["status"] = "idle"
            answers[thread_id] = command["resume"]
            return {}

        client = SimpleNamespace(
            threads=SimpleNamespace(search=search), runs=SimpleNamespace(wait=wait)
        )
        returned = finish(approve_up_to(client, most))
        approved = [each for each, answer in answers.items() if answer == "yes"]
        return {
            "returned": returned,
            "pounds approved": sum(threads[each]["values"]["pounds"] for each in approved),
            "orders refused": [*answers.values()].count("no"),
        }

    again = "Search again until nothing is waiting. An answered thread leaves the results."

    def judge(prices: list, most: int, hint: str) -> None:
        expected = {
            "returned": len(prices),
            "pounds approved": sum(price for price in prices if price <= most),
            "orders refused": len([price for price in prices if price > most]),
        }
        waiting = (
            f"{len(prices)} waiting orders of 60"
            if len(prices) > 2
            else f"waiting orders of {prices}"
        )
        expect(
            f"most={most}, one finished order, and {waiting}",
            partial(run, prices, most),
            expected,
            hint,
        )

    judge(
        prices=[60, 900],
        most=100,
        hint='Search with status="interrupted", and resume each with runs.wait.',
    )
    judge(prices=[100], most=100, hint="An order of exactly `most` is approved.")
    judge(prices=[60, 20], most=50, hint="Take the limit from `most`.")
    judge(prices=[], most=100, hint="There may be nothing to answer.")
    judge(prices=[60] * 25, most=100, hint=again)
    judge(prices=[60] * 1001, most=100, hint=f"No limit is always large enough. {again}")
