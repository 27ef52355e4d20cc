# %% 22.waiting_bills
# Only `interrupts` says that a thread is waiting for a person. `next` is also set after a crash,
# and a bill that has been reviewed may keep its doubts. Reading a state runs no node.
from typing import Any


def waiting_bills(graph: Any, thread_ids: list[str]) -> dict[str, list[str]]:
    waiting = {}
    for thread_id in thread_ids:
        state = graph.get_state({"configurable": {"thread_id": thread_id}})
        if state.interrupts:
            waiting[thread_id] = state.interrupts[0].value
    return waiting


# %% 22.find_amounts
# The three amounts follow one another, and the first two add up to the third. So do two items and
# their subtotal, which is why we take the last such run. Our check has become a reader that needs
# no model. But it can no longer be a check: on the hardware shop's bill, whose sum is wrong, it
# takes other amounts that do add up. Use both, and doubt any bill on which they disagree.
import re
from decimal import Decimal


def find_amounts(text: str) -> dict[str, str]:
    amounts = re.findall(r"\d+\.\d\d\b", text)
    runs = [*zip(amounts, amounts[1:], amounts[2:], strict=False)]
    for net, tax, total in reversed(runs):
        if Decimal(net) + Decimal(tax) == Decimal(total):
            return {"net": net, "tax": tax, "total": total}
    return {}


# %% 22.build_accounts
# Each `Send` is a task whose result is saved as soon as it ends, so a crash loses only the files
# that were not finished. The interrupt is in a later node, because a node starts again from its
# first line when it is resumed. To find the duplicates, reduce each bill to a key and group by it.
import operator
from collections import defaultdict
from collections.abc import Callable
from typing import Annotated, Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt


class Accounts(TypedDict):
    files: list[str]
    bills: Annotated[dict[str, dict], operator.or_]
    entered: list[str]


def build_accounts(read: Callable, checkpointer: Any) -> Any:
    def hand_out(state: Accounts) -> list[Send]:
        return [Send("read_one", {"file": file}) for file in state["files"]]

    def read_one(state: Any) -> dict:
        values = read(state["file"])
        return {"bills": {state["file"]: values} if values else {}}

    def enter(state: Accounts) -> dict:
        groups = defaultdict(list)
        for file, values in state["bills"].items():
            groups[values["supplier"].casefold(), values["date"], values["total"]].append(file)
        duplicates = [files for files in groups.values() if len(files) > 1]
        left_out = interrupt(duplicates) if duplicates else []
        return {"entered": [file for file in state["bills"] if file not in left_out]}

    builder = StateGraph(Accounts).add_node(read_one).add_node(enter)
    builder.add_conditional_edges(START, hand_out).add_edge("read_one", "enter")
    return builder.compile(checkpointer)
