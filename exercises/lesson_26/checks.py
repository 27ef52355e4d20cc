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

    def judge(calls: dict, expected: dict, hint: str) -> None:
        given = f"nodes whose scripted calls read and write {calls} (None fails)"
        expect(given, partial(run, calls), expected, hint)

    judge(
        calls={"plan": [(100, 7)], "rest": []},
        expected={"plan": 107},
        hint="Count only spans of the kind LLM.",
    )
    judge(
        calls={"a": [(10, 1), (20, 2)], "b": [(5, 3)]},
        expected={"a": 33, "b": 8},
        hint="Add up all of a node's.",
    )
    judge(
        calls={"a": [None, (10, 1)], "b": [None]},
        expected={"a": 11, "b": 0},
        hint="A failed call has no counts.",
    )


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

    def judge(given: str, nodes: dict, expected: list[str], hint: str) -> None:
        expect(f"{given} (the spans are not in order)", partial(run, nodes), expected, hint)

    judge(
        given="a run with no error",
        nodes={"a": step("weigh", int)},
        expected=[],
        hint="Look only at failed spans.",
    )
    judge(
        given="`divide` fails inside `weigh`",
        nodes={"a": step("weigh", step("divide"))},
        expected=["divide"],
        hint="Leave out a span that is the parent of a failed one. The root has no parent.",
    )
    judge(
        given="`weigh` fails and is caught; later `divide` fails inside another `weigh`",
        nodes={"a": caught(step("weigh")), "b": step("weigh", step("divide"))},
        expected=["weigh", "divide"],
        hint="Compare spans by id, and not by name. Sort by start_time.",
    )
    judge(
        given="`weigh` fails after its child has succeeded",
        nodes={"a": step("weigh", lambda: (step("fetch", int)(), 1 / 0))},
        expected=["weigh"],
        hint="Only a child that failed counts.",
    )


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

    def judge(order: list, total: int, hint: str) -> None:
        spans = ["find"] * len(order) + ["price" for word in order if word in names]
        expected = {"total": total, "spans in add_up": spans}
        expect(f"{order}, where tea costs 6 and oil 11", partial(run, order), expected, hint)

    judge(
        order=["tea"],
        total=6,
        hint="Wrap each function with `chain`, name it, and invoke it inside the node.",
    )
    judge(
        order=["tea", "oil", "tea"], total=23, hint="Find and price every word of the order, once."
    )
    judge(order=["gold", "oil"], total=11, hint="Do not call `price` if `find` gave None.")
