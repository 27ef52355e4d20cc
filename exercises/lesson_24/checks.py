import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain.tools import ToolRuntime, tool
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel, asks_for

TABLES = """
    PRAGMA synchronous = OFF;
    CREATE TABLE products (price); INSERT INTO products VALUES (3), (5), (8);
    CREATE TABLE wages (euros); INSERT INTO wages VALUES (900);
    CREATE VIEW costs AS SELECT euros FROM wages;
"""


@contextmanager
def new_database() -> Iterator[Path]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with closing(sqlite3.connect(path := Path(folder, "check.db"))) as connection:
            connection.executescript(TABLES)
        yield path


def prices(database: Path) -> list[int]:
    """It takes the write lock, and so fails if a change was left open."""
    with closing(sqlite3.connect(database, timeout=0)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        return [price for (price,) in connection.execute("SELECT price FROM products")]


def check_private_query(private_query: Callable) -> None:
    """The database itself keeps a user from the hidden tables, and from writing."""

    @tool
    def query(sql: str, runtime: ToolRuntime[Any]) -> str:
        """Run a query."""
        return private_query(sql, runtime)

    def run(sql: str, hidden: list[str]) -> str:
        model = ScriptedModel(replies=[asks_for(("1", "query", {"sql": sql})), "Done."])
        agent: Any = create_agent(model, [query])
        with new_database() as database:
            context = {"database": database, "hidden": hidden}
            text = agent.invoke({"messages": ["Ask."]}, context=context)["messages"][-2].text
        return "Error: ..." if text.startswith("Error: ") and text[7:] else text

    error = "Error: ..."

    def judge(sql: str, hidden: list, expected: str, hint: str) -> None:
        expect(f"{sql}, with {hidden} hidden", partial(run, sql, hidden), expected, hint)

    judge(
        sql="SELECT sum(price) FROM products",
        hidden=["wages"],
        expected="Rows: [(16,)]",
        hint="Allow other tables.",
    )
    judge(
        sql="SELECT euros FROM wages",
        hidden=[],
        expected="Rows: [(900,)]",
        hint="Take `hidden` from runtime.context.",
    )
    judge(
        sql="SELECT euros FROM wages",
        hidden=["products", "wages"],
        expected=error,
        hint="Deny it, and return the error.",
    )
    judge(
        sql="SELECT euros FROM costs",
        hidden=["wages"],
        expected=error,
        hint="`costs` is a view. Use an authorizer.",
    )
    judge(
        sql="SELECT 'wages'",
        hidden=["wages"],
        expected="Rows: [('wages',)]",
        hint="Do not search the SQL's text.",
    )
    judge(
        sql="DELETE FROM products",
        hidden=[],
        expected=error,
        hint="Allow only the actions that read.",
    )
    judge(
        sql="SELECT nothing_here",
        hidden=[],
        expected=error,
        hint="Return any sqlite3.Error as text.",
    )


def check_no_repeats(no_repeats: Callable) -> None:
    """A query that failed is not run again in the same turn."""

    def run(turns: list[list[str]]) -> dict:
        ran: list[str] = []

        @tool
        def run_query(sql: str) -> str:
            """Run a query."""
            ran.append(sql)
            return "Error: no such table." if sql.startswith("bad") else "Rows: [('Error',)]"

        middleware: Any = wrap_tool_call(no_repeats)
        messages: list = []
        for turn, queries in enumerate(turns):
            replies = [
                asks_for(*((f"{turn}-{n}-{sql}", "run_query", {"sql": sql}) for sql in at_once))
                for n, at_once in enumerate(each.split(" & ") for each in queries)
            ]
            model = ScriptedModel(replies=[*replies, "Error-free, I hope."])
            agent: Any = create_agent(model, [run_query], middleware=[middleware])
            messages = agent.invoke({"messages": [*messages, HumanMessage("Ask.")]})["messages"]
        refused = [message.text for message in messages].count("You tried that already.")
        return {"ran": sorted(ran), "refused": refused}

    def judge(turns: list, ran: list, hint: str) -> None:
        calls = sum(len(each.split(" & ")) for queries in turns for each in queries)
        expected = {"ran": sorted(ran), "refused": calls - len(ran)}
        given = f"a scripted model that sends these queries, in a list for each turn: {turns}"
        expect(given, partial(run, turns), expected, hint)

    judge(
        turns=[["good", "good"]],
        ran=["good", "good"],
        hint="Refuse only a query whose result starts Error.",
    )
    judge(
        turns=[["bad", "bad", "bad"]],
        ran=["bad"],
        hint="Answer with a ToolMessage, and do not call handler.",
    )
    judge(turns=[["bad", "good", "bad"]], ran=["bad", "good"], hint="Look at the whole turn.")
    judge(
        turns=[["good", "bad", "good"]],
        ran=["good", "bad", "good"],
        hint="Match a result to its call by id.",
    )
    judge(
        turns=[["bad 1", "bad 2", "bad 1", "bad 2"]],
        ran=["bad 1", "bad 2"],
        hint="Remember every failure.",
    )
    judge(
        turns=[["bad 1 & bad 2", "bad 1", "bad 2"]],
        ran=["bad 1", "bad 2"],
        hint="& marks calls made at once.",
    )
    judge(
        turns=[["bad"], ["bad", "bad"]],
        ran=["bad", "bad"],
        hint="A human message starts a new turn.",
    )


@hint_for_string_end
def check_build_preview(build_preview: Callable) -> None:
    """A change is counted, shown, and made once, after a yes."""
    sql = "UPDATE products SET price = price + 1 WHERE price > 4"

    def run(answer: str) -> dict:
        with new_database() as database:
            graph = build_preview(database, InMemorySaver())
            thread = {"configurable": {"thread_id": "1"}}
            asked = [each.value for each in graph.invoke({"sql": sql}, thread)["__interrupt__"]]
            waiting = prices(database)
            changed = graph.invoke(Command(resume=answer), thread)["changed"]
            after = prices(database)
        return {"asked": asked, "while paused": waiting, "after": after, "changed": changed}

    def judge(answer: str, after: list, changed: int, hint: str) -> None:
        expected = {"asked": [{"rows": 2}], "while paused": [3, 5, 8]}
        given = f"the prices 3, 5 and 8; {sql}; the answer {answer!r}"
        expect(given, partial(run, answer), expected | {"after": after, "changed": changed}, hint)

    judge(
        answer="yes",
        after=[3, 6, 9],
        changed=2,
        hint="Roll the trial back before the interrupt, and commit once after it.",
    )
    judge(answer="no", after=[3, 5, 8], changed=0, hint="After a refusal, `changed` is 0.")
    judge(answer="why?", after=[3, 5, 8], changed=0, hint='Only "yes" approves.')
