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
    for sql, hidden, expected, hint in [
        ("SELECT sum(price) FROM products", ["wages"], "Rows: [(16,)]", "Allow other tables."),
        ("SELECT euros FROM wages", [], "Rows: [(900,)]", "Take `hidden` from runtime.context."),
        ("SELECT euros FROM wages", ["products", "wages"], error, "Deny it, and return the error."),
        ("SELECT euros FROM costs", ["wages"], error, "`costs` is a view. Use an authorizer."),
        ("SELECT 'wages'", ["wages"], "Rows: [('wages',)]", "Do not search the SQL's text."),
        ("DELETE FROM products", [], error, "Allow only the actions that read."),
        ("SELECT nothing_here", [], error, "Return any sqlite3.Error as text."),
    ]:
        expect(f"{sql}, with {hidden} hidden", partial(run, sql, hidden), expected, hint)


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

    for turns, ran, hint in [
        ([["good", "good"]], ["good", "good"], "Refuse only a query whose result starts Error."),
        ([["bad", "bad", "bad"]], ["bad"], "Answer with a ToolMessage, and do not call handler."),
        ([["bad", "good", "bad"]], ["bad", "good"], "Look at the whole turn."),
        ([["good", "bad", "good"]], ["good", "bad", "good"], "Match a result to its call by id."),
        ([["bad 1", "bad 2", "bad 1", "bad 2"]], ["bad 1", "bad 2"], "Remember every failure."),
        ([["bad 1 & bad 2", "bad 1", "bad 2"]], ["bad 1", "bad 2"], "& marks calls made at once."),
        ([["bad"], ["bad", "bad"]], ["bad", "bad"], "A human message starts a new turn."),
    ]:
        calls = sum(len(each.split(" & ")) for queries in turns for each in queries)
        expected = {"ran": sorted(ran), "refused": calls - len(ran)}
        given = f"a scripted model that sends these queries, in a list for each turn: {turns}"
        expect(given, partial(run, turns), expected, hint)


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

    for answer, after, changed, hint in [
        (
            "yes",
            [3, 6, 9],
            2,
            "Roll the trial back before the interrupt, and commit once after it.",
        ),
        ("no", [3, 5, 8], 0, "After a refusal, `changed` is 0."),
        ("why?", [3, 5, 8], 0, 'Only "yes" approves.'),
    ]:
        expected = {"asked": [{"rows": 2}], "while paused": [3, 5, 8]}
        given = f"the prices 3, 5 and 8; {sql}; the answer {answer!r}"
        expect(given, partial(run, answer), expected | {"after": after, "changed": changed}, hint)
