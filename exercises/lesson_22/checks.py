import pydoc
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers.config.files import course_folder
from helpers.exercises import Mismatch, expect

from ..graph_errors import hint_for_string_end

FOREIGN = {
    "date": ["Datum", "Fecha"],
    "net": ["Sous-total", "Nettobetrag", "Imponibile", "Base imponible"],
    "tax": ["TVA {rate}%", "MwSt", "IVA", "Btw {rate}%"],
    "total": ["Net à payer", "Endbetrag", "Da pagare", "Te betalen"],
}


class _Entry(TypedDict):
    doubts: list[str]
    crashes: bool


def _thread(thread_id: str) -> Any:
    return {"configurable": {"thread_id": thread_id}}


def _bills(seeds: range, **options: Any) -> list[Any]:
    inventor = pydoc.importfile(str(course_folder() / "data/paperwork/invent.py"))
    return [inventor.invent(seed, **options) for seed in seeds]


def check_waiting_bills(waiting_bills: Callable) -> None:
    """It lists the bills that wait for a person, and no others, and runs nothing."""
    runs = []

    def review(state: _Entry) -> dict:
        runs.append(state)
        if state["crashes"]:
            raise ConnectionError
        if state["doubts"]:
            interrupt(state["doubts"])
        return {}

    graph = StateGraph(_Entry).add_node(review).add_edge(START, "review").compile(InMemorySaver())
    waiting = {"waiting": ["The sum is wrong.", "The date is not on the bill."]}
    many = {f"bill {number}": [f"Doubt {number}."] for number in range(1, 13)}
    others = {"entered": [], "reviewed": ["The sum is wrong."], "crashed": ["No total."]}
    for name, doubts in (waiting | others | many).items():
        with suppress(ConnectionError):
            graph.invoke({"doubts": doubts, "crashes": name == "crashed"}, _thread(name))
    graph.invoke(Command(resume="ok"), _thread("reviewed"))
    runs.clear()

    def case(names: list[str], expected: dict, hint: str) -> None:
        expect(f"the threads {names}", partial(waiting_bills, graph, names), expected, hint)

    case(["waiting"], waiting, "The doubts are the `value` of the state's first interrupt.")
    case(["entered", "waiting"], waiting, "Leave out a bill that was entered, and go on.")
    case(["reviewed"], {}, "A reviewed bill may keep its doubts, but it is no longer waiting.")
    case(["crashed"], {}, "A crashed thread has a next node, but no interrupt.")
    case(["never started"], {}, "A thread that does not exist is not waiting.")
    case([*many], many, "Look at every thread.")
    hint = "Read each thread with get_state. To invoke it would run its node again."
    expect("all of those threads", lambda: {"nodes run": len(runs)}, {"nodes run": 0}, hint)


def check_find_amounts(find_amounts: Callable) -> None:
    """It has all three amounts right on at least 95% of 200 bills."""
    bills = _bills(range(2000, 2100)) + _bills(range(2100, 2200), labels=FOREIGN)
    misses = []
    for bill in bills:
        expected = {field: bill.truth[field] for field in ("net", "tax", "total")}
        if (got := find_amounts(bill.text)) != expected:
            misses.append((bill.text, repr(expected), repr(got)))
    if (accuracy := 1 - len(misses) / len(bills)) < 0.95:
        hint = (
            f"You have {accuracy:.1%} right, and this is the first miss. "
            "Look for amounts that add up, and remember that the items add up too."
        )
        raise Mismatch(*misses[0], hint)
    text = "Thank you for your visit"
    expect(text, partial(find_amounts, text), {}, "Return {} when you cannot tell.")


@hint_for_string_end
def check_build_accounts(build_accounts: Callable) -> None:
    """It reads in parallel, asks about duplicates, and repeats no work after a pause or a crash."""
    wine = {"supplier": "Marlow Wines", "date": "2025-03-15", "net": "10.00", "total": "12.00"}
    fish = wine | {"supplier": "Finch"}
    config = _thread("drawer")

    def run(bills: dict[str, dict], answer: list[str], crash_at: str = "") -> dict:
        reads: list[str] = []

        def read(file: str) -> dict:
            reads.append(file)
            if file == crash_at and reads.count(file) == 1:
                raise ConnectionError("The power failed.")
            return dict(bills[file])

        checkpointer = InMemorySaver()
        in_order = config | {"max_concurrency": 1}  # So that a crash comes at a known point.
        try:
            build_accounts(read, checkpointer).invoke({"files": [*bills]}, in_order)
        except ConnectionError:
            build_accounts(read, checkpointer).invoke(None, in_order)
        graph = build_accounts(read, checkpointer)
        asked = [sorted(map(sorted, each.value)) for each in graph.get_state(config).interrupts]
        if asked:
            graph.invoke(Command(resume=answer), config)
        entered = sorted(graph.get_state(config).values["entered"])
        return {"interrupts": asked, "entered": entered, "read": sorted(reads)}

    def case(values: list[dict], groups: list[str], answer: str, hint: str) -> None:
        """Each file's name is one letter, so "ab" stands for two files."""
        bills = dict(zip("abcdefghijkl", values, strict=False))
        expected = {
            "interrupts": [[*map(list, groups)]] if groups else [],
            "entered": [file for file in bills if bills[file] and file not in answer],
            "read": [*bills],
        }
        given = f"{bills}, and the answer {[*answer]}" if groups else f"{bills}"
        expect(given, partial(run, bills, [*answer]), expected, hint)

    case([wine], [], "", "With no duplicates, enter the files and do not interrupt.")
    case([wine, fish], [], "", "Another supplier is another bill.")
    case([wine, wine | {"date": "2025-04-15"}], [], "", "Another date is another bill.")
    case([wine, wine | {"total": "13.00"}], [], "", "Another total is another bill.")
    case([{}, wine, {}], [], "", "A file with no values is not entered, and is no duplicate.")
    hint = "Interrupt with a list of groups, in a node that reads no file: it will run twice."
    case([wine, wine], ["ab"], "b", hint)
    case([wine, wine], ["ab"], "a", "The person chooses which files to leave out.")
    case([wine, wine], ["ab"], "", "The person may keep them all.")
    case([wine, wine | {"net": "9.00"}], ["ab"], "b", "Compare only supplier, date and total.")
    case([wine, wine | {"supplier": "MARLOW WINES"}], ["ab"], "b", "Ignore capitals.")
    others = [wine | {"total": f"{number}.50"} for number in range(7)]
    hint = "Ask once, about all the groups. Three copies are one group."
    case([wine, fish, wine, *others, fish, wine], ["acl", "bk"], "ckl", hint)

    expect(
        "the files a and b, where reading b raises once; then invoke(None) on the same thread",
        partial(run, {"a": wine, "b": fish}, [], crash_at="b"),
        {"interrupts": [], "entered": ["a", "b"], "read": ["a", "b", "b"]},
        "Let the error stop the run. With a Send for each file, finished files are not read again.",
    )

    def overlap() -> bool:
        both_reading = threading.Barrier(2, timeout=3)

        def read(file: str) -> dict:
            with suppress(threading.BrokenBarrierError):
                both_reading.wait()
            return wine | {"supplier": file}

        build_accounts(read, InMemorySaver()).invoke({"files": ["a", "b"]}, config)
        return not both_reading.broken

    hint = "Return all the Sends from one conditional edge, so that they run together."
    expect("two files: are they read at the same time?", overlap, True, hint)
