# %% 24.private_query
# The authorizer is asked about every table that a statement reads, whether in a join, a subquery
# or a view. A search of the SQL for the table's name would miss the view, and would refuse a query
# that only has the name in a string.
import sqlite3
from contextlib import closing
from typing import Any

READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION}


def private_query(sql: str, runtime: Any) -> str:
    def authorize(action: int, table: str | None, *details: Any) -> int:
        allowed = action in READING and table not in runtime.context["hidden"]
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(runtime.context["database"])) as reader:
        reader.set_authorizer(authorize)
        try:
            return f"Rows: {reader.execute(sql).fetchall()}"
        except sqlite3.Error as error:
            return f"Error: {error}"


# %% 24.no_repeats
# The same query gets the same error, so running it again only costs time. A different answer may
# also get the model out of its loop. A result is matched to its query by the call's id.
from collections.abc import Callable
from typing import Any

from langchain_core.messages import ToolMessage


def no_repeats(request: Any, handler: Callable) -> Any:
    queries: dict[str, str] = {}
    failed: set[str] = set()
    for message in request.state["messages"]:
        if message.type == "human":
            failed.clear()
        elif message.type == "ai":
            queries = {call["id"]: call["args"]["sql"] for call in message.tool_calls}
        elif message.text.startswith("Error"):
            failed.add(queries[message.tool_call_id])
    call = request.tool_call
    if call["args"]["sql"] in failed:
        return ToolMessage("You tried that already.", tool_call_id=call["id"])
    return handler(request)


# %% 24.build_preview
# A person who would miss a forgotten WHERE will still notice "11 rows". The trial is rolled back
# before the pause, so the database is not locked while they think. The data may change meanwhile,
# so a careful version would also check that the real count is the one that was approved.
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class Change(TypedDict):
    sql: str
    changed: int


def build_preview(database: Path, checkpointer: Any) -> Any:
    def run(sql: str, keep: bool) -> int:
        with closing(sqlite3.connect(database)) as writer:
            rows = writer.execute(sql).rowcount
            if keep:
                writer.commit()  # Closing without this rolls the change back.
        return rows

    def change(state: Change) -> dict:
        answer = interrupt({"rows": run(state["sql"], keep=False)})
        return {"changed": run(state["sql"], keep=True) if answer == "yes" else 0}

    return StateGraph(Change).add_node(change).add_edge(START, "change").compile(checkpointer)
