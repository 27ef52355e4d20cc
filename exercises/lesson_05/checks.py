from collections.abc import Callable
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..parts import Part, expect_parts
from ..scripted import ScriptedModel, asks_for, outline


def check_sources(sources: Callable) -> None:
    """It lists only this question's pages, and each of them once."""

    def found(*urls: str) -> ToolMessage:
        return ToolMessage("Text.", tool_call_id="1", artifact=[{"url": url} for url in urls])

    question, answer = HumanMessage("Who?"), AIMessage("She.")
    plain = ToolMessage("17", tool_call_id="2")

    def judge(given: str, messages: list, urls: list[str], hint: str) -> None:
        expect(given, partial(sources, [question, *messages, answer]), urls, hint)

    judge(
        given="one search, for z and a",
        messages=[found("z", "a")],
        urls=["z", "a"],
        hint="Keep the results' order.",
    )
    judge(
        given="searches for a, b and b, c",
        messages=[found("a", "b"), found("b", "c")],
        urls=[*"abc"],
        hint="List a page once.",
    )
    judge(
        given="a tool with no artifact, then a",
        messages=[plain, found("a")],
        urls=["a"],
        hint="An artifact may be None.",
    )
    judge(
        given="a search for a, a new question, and a search for b",
        messages=[found("a"), answer, question, found("b")],
        urls=["b"],
        hint="Start again at each human message.",
    )
    judge(
        given="three questions, with searches for a, for b, and for c and a",
        messages=[found("a"), answer, question, found("b"), answer, question, found("c", "a")],
        urls=["c", "a"],
        hint="Use only the last turn, even for a page that an earlier turn also found.",
    )


def check_wrap(wrap: Callable) -> None:
    """It keeps results, no results and an error apart. Tavily was a stand-in."""
    results = [{"url": "https://a.example", "content": text} for text in ("Tea.", "Soup.")]
    many = [{"url": "https://a.example", "content": f"Rack {n}."} for n in range(12)]
    replies: dict[str, Any] = {
        "racks": {"results": many},
        "menu": {"results": results, "request_id": "noise"},
        "error 99": "No search results found for 'error 99'.",
        "locked": {"error": ValueError("Error 401")},
    }
    words = ["Tea.", "Soup.", "noise", "a.example"]
    search = wrap(RunnableLambda[dict, Any](lambda arguments: replies[arguments["query"]]))

    def call(query: str) -> Any:
        return search.invoke({"type": "tool_call", "id": "1", "name": "", "args": {"query": query}})

    def outcome_of_an_error() -> str:
        try:
            return f"returned {call('locked').text!r}"
        except Exception as error:
            return "raised it" if "401" in repr(error) else f"raised {error!r}"

    expect(
        "the tool's arguments", lambda: [*search.args], ["query"], "Return a function with @tool."
    )
    expect(
        f"the artifact, when Tavily returns {replies['menu']}",
        lambda: call("menu").artifact,
        results,
        'Declare response_format="content_and_artifact", and return the list of results second.',
    )
    expect(
        f"which of {words} are in the content?",
        lambda: [word for word in words if word in call("menu").text],
        ["Tea.", "Soup."],
        "The model should get every passage, and none of the response's other fields.",
    )
    expect(
        "twelve results: (how many are in the content, how many are in the artifact)",
        lambda: (
            len([page for page in many if page["content"] in call("racks").text]),
            len(call("racks").artifact),
        ),
        (12, 12),
        "Keep every result.",
    )
    expect(
        f"(is there any content?, the artifact), when Tavily returns {replies['error 99']!r}",
        lambda: (bool(call("error 99").text.strip()), call("error 99").artifact),
        (True, []),
        "Test for a string first, and tell the model in words that nothing was found.",
    )
    expect(
        f"Tavily returns {replies['locked']}",
        outcome_of_an_error,
        "raised it",
        'Raise response["error"], or an exception of your own that quotes it.',
    )


@hint_for_string_end
def check_build_researcher(build_researcher: Callable) -> None:
    """Each answer has its own sources, or a warning. The model was scripted."""

    @tool(response_format="content_and_artifact")
    def look_up(query: str) -> tuple[str, list]:
        """Find one page for each letter of the query."""
        return "Text.", [{"url": letter} for letter in query if letter.isalpha()]

    def last_turn(earlier: list[list[str]], queries: list[str]) -> dict:
        state: dict = {"messages": []}
        for turn, searches in enumerate([*earlier, queries]):
            calls = [
                asks_for((f"{turn}.{n}", "look_up", {"query": query}))
                for n, query in enumerate(searches)
            ]
            model = ScriptedModel(replies=[*calls, "She did."])
            asked = [*state["messages"], HumanMessage("Who won?")]
            state = build_researcher(model, look_up).invoke(state | {"messages": asked})
        added = state["messages"][len(asked) :]
        sent = [message for message in model.requests[-1] if message.type != "system"]
        so_far = state["messages"][: len(asked) + 2 * len(calls)]
        return {
            "the tools that the model was offered": model.tool_names,
            "the number of model calls": len(model.requests),
            "was the model sent every message?": outline(sent) == outline(so_far),
            "the state's `sources`": state.get("sources"),
            "what was said": [said for said in outline(added) if said[0] != "tool" and said[1]],
        }

    listing = "Your node writes what exercise 1's function returns, on the state Research."
    always = "Write `sources` for every question, even when the list is empty."
    latest = "List only the URLs found since the last human message."

    def judge(
        given: str, earlier: list[list[str]], queries: list[str], urls: str, hint: str
    ) -> None:
        ending = "Return the compiled graph, with no checkpointer."
        warnings = [] if urls else [("ai", "I have no source for that.")]
        parts = [
            Part(
                name="the tools that the model was offered",
                expected=["look_up"],
                hint="Bind `search` to the model.",
            ),
            Part(
                name="the number of model calls",
                expected=len(queries) + 1,
                hint="After a tool, go back to the model.",
            ),
            Part(
                name="was the model sent every message?",
                expected=True,
                hint="Send all of the state's messages.",
            ),
            Part(name="the state's `sources`", expected=[*urls], hint=hint),
            Part(
                name="what was said",
                expected=[("ai", "She did."), *warnings],
                hint="Keep the answer. "
                "Add the warning as a new AIMessage, only if there is no URL.",
            ),
        ]
        expect_parts(given, partial(last_turn, earlier, queries), ending, parts)

    judge(given="one search finds the URL 'a'", earlier=[], queries=["a"], urls="a", hint=listing)
    judge(
        given="one search finds 'z' and 'a', and the next 'a' and 'b'",
        earlier=[],
        queries=["za", "ab"],
        urls="zab",
        hint=listing,
    )
    judge(
        given="one search finds nothing, and the next finds 'a'",
        earlier=[],
        queries=["?", "a"],
        urls="a",
        hint=listing,
    )
    judge(given="one search finds nothing", earlier=[], queries=["?"], urls="", hint=always)
    judge(
        given="the model does not search",
        earlier=[],
        queries=[],
        urls="",
        hint="Your node must run even if no tool did.",
    )
    judge(
        given="an earlier question found 'a', and this one finds 'b'",
        earlier=[["a"]],
        queries=["b"],
        urls="b",
        hint=latest,
    )
    judge(
        given="an earlier question found 'a', and now there is no search",
        earlier=[["a"]],
        queries=[],
        urls="",
        hint=always,
    )
    judge(
        given="two questions in a row have no search",
        earlier=[[]],
        queries=[],
        urls="",
        hint=always,
    )
