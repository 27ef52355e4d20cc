from collections.abc import Callable
from functools import cache, partial

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import tool

from helpers.exercises import expect

from ..concurrency import finish
from ..parts import Part, expect_parts
from ..scripted import ScriptedModel, asks_for, outline


@tool
def double(n: int) -> int:
    """Double a number."""
    return 2 * n


def check_as_executor(as_executor: Callable) -> None:
    """Old callers get the result that they expect. The model was a scripted one."""
    model = ScriptedModel(replies=[asks_for(("1", "double", {"n": 2})), "Four.", "Hello."])
    executor = cache(lambda: as_executor(create_agent(model, [double])))
    expect(
        "{'input': 'Twice 2?'}, and a scripted agent that calls a tool and then says 'Four.'",
        lambda: executor().invoke({"input": "Twice 2?"}),
        {"input": "Twice 2?", "output": "Four."},
        "Keep `input`, and add the text of the last message as `output`.",
    )
    expect(
        "what the model was first sent",
        lambda: outline(model.requests[0]),
        [("human", "Twice 2?")],
        "The agent reads only `messages`, so put the input there.",
    )
    expect(
        "a second call, with {'input': 'Hi.'}, to which the agent says 'Hello.'",
        lambda: executor().invoke({"input": "Hi."}),
        {"input": "Hi.", "output": "Hello."},
        "Each call gets its own input and output.",
    )


def check_intermediate_steps(intermediate_steps: Callable) -> None:
    """Each call is paired with its own result."""
    two = asks_for(("a", "double", {"n": 1}), ("b", "double", {"n": 2}))
    third = asks_for(("c", "add", {"a": 2, "b": 4}))
    a, b, c = (ToolMessage(str(2 * n), tool_call_id=i) for n, i in enumerate("abc", start=1))
    steps = [("double", {"n": 1}, "2"), ("double", {"n": 2}, "4"), ("add", {"a": 2, "b": 4}, "6")]
    next_turn = [AIMessage("Done."), HumanMessage("More.")]

    def judge(given: str, middle: list, count: int, hint: str) -> None:
        messages = [HumanMessage("Go."), *middle, AIMessage("Done.")]
        expect(given, partial(intermediate_steps, messages), steps[:count], hint)

    judge(given="no calls", middle=[], count=0, hint="Only an AIMessage has tool_calls.")
    judge(
        given="two calls in one reply",
        middle=[two, a, b],
        count=2,
        hint="Return a tuple for every call of a reply.",
    )
    judge(
        given="two calls, answered in the opposite order",
        middle=[two, b, a],
        count=2,
        hint="Match by id, not by position.",
    )
    judge(
        given="two rounds",
        middle=[two, a, b, third, c],
        count=3,
        hint="Go through all the replies.",
    )
    judge(
        given="two turns",
        middle=[two, a, b, *next_turn, third, c],
        count=3,
        hint="Include the calls of earlier turns.",
    )


def check_build_careful(build_careful: Callable) -> None:
    """Only the allowed calls run, under `invoke` and `ainvoke`. The model was a scripted one."""

    def run(method: str) -> dict:
        ran: list[int] = []

        @tool
        def buy(bottles: int) -> str:
            """Buy some bottles."""
            ran.append(bottles)
            return "Bought."

        def allow(name: str, args: dict) -> bool:
            return name == "buy" and args["bottles"] < 10

        both = asks_for(("a", "buy", {"bottles": 50}), ("b", "buy", {"bottles": 2}))
        model = ScriptedModel(replies=[both, asks_for(("c", "double", {"n": 1})), "Done."])
        agent, question = build_careful(model, [buy, double], allow), {"messages": ["Shop."]}
        state = agent.invoke(question) if method == "invoke" else finish(agent.ainvoke(question))
        answers = [message for message in state["messages"] if message.type == "tool"]
        return {
            "the bottles bought": ran,
            "each call's status": {answer.tool_call_id: answer.status for answer in answers},
            "does every answer have text?": all(answer.text for answer in answers),
        }

    scene = "calls to buy 50 (a), to buy 2 (b) and to double (c), of which `allow` accepts only b"
    parts = [
        Part(
            name="the bottles bought",
            expected=[2],
            hint="Call `allow` first, and call the handler only if it agrees.",
        ),
        Part(
            name="each call's status",
            expected={"a": "error", "b": "success", "c": "error"},
            hint='Answer a refused call with its own id, and status="error".',
        ),
        Part(name="does every answer have text?", expected=True, hint="Say why, in words."),
    ]
    hint = "Subclass AgentMiddleware with wrap_tool_call, and awrap_tool_call, which awaits."
    for method in ("invoke", "ainvoke"):
        expect_parts(f"`{method}`, with {scene}", partial(run, method), hint, parts)


def check_migrate(migrate: Callable) -> None:
    """The new agent has the prompt, the memory and the limit. The model was a scripted one."""
    model = ScriptedModel(replies=[asks_for((str(n), "double", {"n": n})) for n in range(20)])
    agent = migrate(model, [double])

    def model_calls(question: str) -> int:
        before = len(model.requests)
        agent.invoke({"messages": [question]}, {"configurable": {"thread_id": "1"}})
        return len(model.requests) - before

    def judge(question: str, hint: str) -> None:
        given = f"the model calls for {question!r}, with a scripted model that never stops"
        expect(given, partial(model_calls, question), 3, hint)

    judge(
        question="First?",
        hint="Use ModelCallLimitMiddleware, with a limit of 3. Set no low recursion_limit.",
    )
    judge(question="Second?", hint="The limit is for each run, not for the whole thread.")
    expect(
        "the first two messages of the last request",
        lambda: outline(model.requests[-1][:2]),
        [("system", "You are Alfred."), ("human", "First?")],
        "Pass the system_prompt, and a checkpointer.",
    )
