from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langgraph.graph import START, MessagesState, StateGraph
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel


def traced(run: Callable[[], Any]) -> tuple[Any, list[Any]]:
    """The result, and the spans in the order in which they ended."""
    kept, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(kept))
    instrumentor = LangChainInstrumentor()
    instrumentor.instrument(tracer_provider=provider, skip_dep_check=True)
    try:
        return run(), [*kept.get_finished_spans()]
    finally:
        instrumentor.uninstrument()


def spans_of(nodes: dict[str, Callable]) -> list[Any]:
    """The spans of a graph that runs these nodes in turn."""
    builder: Any = StateGraph(MessagesState)
    graph = builder.add_sequence([*nodes.items()]).add_edge(START, [*nodes][0]).compile()

    def run() -> None:
        with suppress(ZeroDivisionError):
            graph.invoke({"messages": []})

    return traced(run)[1]


def check_tokens_by_node(tokens_by_node: Callable) -> None:
    """It adds up the model calls of each node."""

    def node(calls: list[tuple[int, int] | None], state: Any) -> None:
        for call in calls:
            read, written = call or (0, 0)
            usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
            replies: list = [AIMessage("Yes.", usage_metadata=usage)] if call else []
            with suppress(RuntimeError):
                ScriptedModel(replies=replies).invoke("Tea?")

    def run(calls: dict) -> dict:
        return tokens_by_node(spans_of({name: partial(node, each) for name, each in calls.items()}))

    cases: list[tuple[dict, dict, str]] = [
        ({"plan": [(100, 7)], "rest": []}, {"plan": 107}, "Count only spans of the kind LLM."),
        ({"a": [(10, 1), (20, 2)], "b": [(5, 3)]}, {"a": 33, "b": 8}, "Add up all of a node's."),
        ({"a": [None, (10, 1)], "b": [None]}, {"a": 11, "b": 0}, "A failed call has no counts."),
    ]
    for calls, expected, hint in cases:
        given = f"nodes whose scripted calls read and write {calls} (None fails)"
        expect(given, partial(run, calls), expected, hint)


def check_origins(origins: Callable) -> None:
    """It finds where each error began."""

    def step(name: str, work: Callable[[], Any] = lambda: 1 / 0) -> Callable[..., None]:
        def run(*state: Any) -> None:
            RunnableLambda(lambda nothing: work(), name=name).invoke(None)

        return run

    def caught(work: Callable) -> Callable[..., None]:
        def run(*state: Any) -> None:
            with suppress(ZeroDivisionError):
                work()

        return run

    def run(nodes: dict[str, Callable]) -> list:
        return origins(spans_of({n: lambda state, f=f: f() for n, f in nodes.items()})[::-1])

    cases: list[tuple[str, dict, list[str], str]] = [
        ("a run with no error", {"a": step("weigh", int)}, [], "Look only at failed spans."),
        (
            "`divide` fails inside `weigh`",
            {"a": step("weigh", step("divide"))},
            ["divide"],
            "Leave out a span that is the parent of a failed one. The root has no parent.",
        ),
        (
            "`weigh` fails and is caught; later `divide` fails inside another `weigh`",
            {"a": caught(step("weigh")), "b": step("weigh", step("divide"))},
            ["weigh", "divide"],
            "Compare spans by id, and not by name. Sort by start_time.",
        ),
        (
            "`weigh` fails after its child has succeeded",
            {"a": step("weigh", lambda: (step("fetch", int)(), 1 / 0))},
            ["weigh"],
            "Only a child that failed counts.",
        ),
    ]
    for given, nodes, expected, hint in cases:
        expect(f"{given} (the spans are not in order)", partial(run, nodes), expected, hint)


@hint_for_string_end
def check_build_checkout(build_checkout: Callable) -> None:
    """The total is right, and the trace shows how it was reached."""
    names, prices = {"tea": "green tea", "oil": "olive oil"}, {"green tea": 6, "olive oil": 11}

    def run(order: list[str]) -> dict:
        graph = build_checkout(lambda word: names.get(word), lambda name: prices[name])
        state, spans = traced(lambda: graph.invoke({"order": order}))
        nodes = [span.context.span_id for span in spans if span.name == "add_up"]
        inside = [span.name for span in spans if span.parent and span.parent.span_id in nodes]
        return {"total": state["total"], "spans in add_up": sorted(inside)}

    for order, total, hint in [
        (["tea"], 6, "Wrap each function with `chain`, name it, and invoke it inside the node."),
        (["tea", "oil", "tea"], 23, "Find and price every word of the order, once."),
        (["gold", "oil"], 11, "Do not call `price` if `find` gave None."),
    ]:
        spans = ["find"] * len(order) + ["price" for word in order if word in names]
        expected = {"total": total, "spans in add_up": spans}
        expect(f"{order}, where tea costs 6 and oil 11", partial(run, order), expected, hint)
