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
    for parts, expected, hint in [
        (drafts(("a", "It"), ("a", "It is")), ["It", " is"], "A partial is all the text so far."),
        (drafts(("a", ""), ("a", "Six"), ("a", "Six")), ["Six"], "Leave out empty pieces."),
        ([START, *result, *drafts(("a", "Six"))], ["Six"], "Only messages/partial counts."),
        (
            drafts(("a", "One"), ("b", "Two"), ("a", "One more")),
            ["One", "Two", " more"],
            "Remember what was printed for each id separately.",
        ),
        (
            drafts(("a", "Ha"), ("a", "HaHa")),
            ["Ha", "Ha"],
            "New text may repeat the old. Cut by length.",
        ),
        (
            [StreamPart("messages/partial", both)],
            ["One", "Two"],
            "An event's data is a list of messages.",
        ),
    ]:
        expect(str([part[:2] for part in parts]), partial(new_text, parts), expected, hint)


def check_last_state(last_state: Callable) -> None:
    """A run that failed can no longer look like one that finished."""

    def outcome(parts: list[StreamPart]) -> Any:
        try:
            return last_state(parts)
        except RuntimeError as error:
            return f"RuntimeError: {'No key.' if 'No key.' in str(error) else error}"

    first, second = StreamPart("values", {"n": 1}), StreamPart("values", {"n": 2})
    failure = StreamPart("error", {"error": "OpenAIError", "message": "No key."})
    for parts, expected, hint in [
        ([START, first, second], {"n": 2}, "Return the data of the last one."),
        ([START, first, StreamPart("updates", {})], {"n": 1}, "Only `values` events are states."),
        ([START, first, failure], "RuntimeError: No key.", "Raise, even if a state came first."),
        ([START, failure], "RuntimeError: No key.", "A run can fail before it sends any state."),
    ]:
        expect(str([part[:2] for part in parts]), partial(outcome, parts), expected, hint)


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
    for prices, most, hint in [
        ([60, 900], 100, 'Search with status="interrupted", and resume each with runs.wait.'),
        ([100], 100, "An order of exactly `most` is approved."),
        ([60, 20], 50, "Take the limit from `most`."),
        ([], 100, "There may be nothing to answer."),
        ([60] * 25, 100, again),
        ([60] * 1001, 100, f"No limit is always large enough. {again}"),
    ]:
        expected = {
            "returned": len(prices),
            "pounds approved": sum(price for price in prices if price <= most),
            "orders refused": sum(price > most for price in prices),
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
