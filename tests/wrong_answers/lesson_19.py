from .mistake import Mistake

WRONG_ANSWERS = {
    "19.brief": [
        Mistake(right=" and m.text != request", wrong="", hint="twice"),
        Mistake(right='m.type == "human" and ', wrong="", hint="Only the human"),
        Mistake(
            right="[*said, request]",
            wrong="dict.fromkeys([*said, request])",
            hint="even a repeated one",
        ),
        Mistake(right='m.type == "human"', wrong='m.type != "ai"', hint="another type"),
    ],
    "19.without_tools": [
        Mistake(right=" and m.text]", wrong="]", hint="only a call"),
        Mistake(
            right='AIMessage(m.text) if m.type == "ai" else m', wrong="m", hint="with no calls"
        ),
        Mistake(
            right='m.type != "tool"',
            wrong='m.type in ("human", "ai")',
            hint="keep a system message",
        ),
    ],
    "19.transfer_tool": [
        Mistake(right=", graph=Command.PARENT", wrong="", hint="Command.PARENT"),
        Mistake(right='[*runtime.state["messages"], done]', wrong="[done]", hint="in the update"),
        Mistake(
            right='*runtime.state["messages"]',
            wrong='runtime.state["messages"][-1]',
            hint="not only the last",
        ),
        Mistake(right="=runtime.tool_call_id", wrong='="1"', hint="answers runtime.tool_call_id"),
    ],
}

EQUIVALENT = {
    "19.transfer_tool": dict.fromkeys(
        [
            "'Handed over to the ' -> ''",
            "drop {role}",
            "'.' -> ''",
            "'Hand the user over to the ' -> ''",
            "drop {role} #3",
            "'.' -> '' #2",
        ],
        "The wording of the description and of the result is the learner's choice.",
    ),
}
