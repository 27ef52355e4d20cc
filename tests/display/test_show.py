import base64
from html.parser import HTMLParser

import pytest
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph

import helpers

MARKUP = '<img src=x onerror="alert(1)"> & </div>'


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr("helpers.display.emit", lambda bundle, *_: outputs.append(bundle))
    return outputs


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def words(outputs):
    return [" ".join(output["text/plain"].split()) for output in outputs]


def token(text, node):
    return AIMessageChunk(text), {"langgraph_node": node}


def test_a_conversation_as_text(capsys):
    call = {"name": "add", "args": {"b": 2, "a": 1}, "id": "c1"}
    failure = ToolMessage("No.", name="add", tool_call_id="c1", status="error")
    helpers.show([HumanMessage("Add\nthem"), AIMessage("", tool_calls=[call]), failure])
    assert capsys.readouterr().out.splitlines() == [
        "human   Add",
        "        them",
        "ai      → add(a=1, b=2)  [c1]",
        "tool    No.  [add c1 failed]",
    ]


@pytest.mark.parametrize(
    "thing",
    [
        AIMessage(MARKUP),
        AIMessage([{"type": "text", "text": MARKUP}]),
        AIMessage("", tool_calls=[{"name": MARKUP, "args": {MARKUP: 1}, "id": MARKUP}]),
        AIMessage("", invalid_tool_calls=[{"name": "f", "args": MARKUP, "id": "1", "error": ""}]),
        ToolMessage(MARKUP, name=MARKUP, tool_call_id="1"),
        {MARKUP: {"nested": MARKUP}},
        [token(MARKUP, MARKUP)],
        [("custom", MARKUP)],
    ],
)
def test_text_stays_text_and_the_twins_say_the_same(shown, thing):
    helpers.show(thing)
    page = Page(shown[0]["text/html"])
    assert page.tags <= {"div", "span", "b"}
    assert page.text.count(MARKUP) == shown[0]["text/plain"].count(MARKUP) > 0


def test_terminal_commands_are_spelt_out(capsys):
    helpers.show(AIMessage("\x1b[2Jgone\rover"))
    assert capsys.readouterr().out == "ai      \\x1b[2Jgone\\rover\n"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda data: data,
        lambda data: ("messages", data),
        lambda data: {"type": "messages", "ns": (), "data": data},
    ],
)
def test_tokens_are_grouped_by_node_in_every_shape(shown, wrap):
    helpers.show(map(wrap, [token("a", "one"), token("b", "one"), token("c", "two")]))
    assert words(shown) == ["messages one a|b", "messages two c"]


def test_a_stream_is_shown_as_it_arrives(shown):
    def stream():
        yield {"first": {"n": 1}}
        assert len(shown) == 1
        yield {"second": None}

    helpers.show(stream())
    assert words(shown) == ["1 first n 1", "2 second None"]


def test_a_graph_and_its_saved_state(shown):
    builder = StateGraph(MessagesState).add_node("<b>", lambda state: None).add_edge(START, "<b>")
    builder.add_conditional_edges("<b>", lambda state: "done", {"again": "<b>", "done": END})
    graph, thread = builder.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke({"messages": "Hello"}, thread)
    helpers.show(graph)
    helpers.show(graph.get_state(thread))
    assert base64.b64decode(shown[0]["image/png"]).startswith(b"\x89PNG")
    assert shown[0]["text/plain"] == "START -> <b>\n<b> -> <b>  (if again)\n<b> -> END  (if done)"
    assert words(shown)[1] == "messages human Hello (next) ()"
