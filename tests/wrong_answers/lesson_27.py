from .mistake import Mistake

WRONG_ANSWERS = {
    "27.own_namespace": [
        Mistake(right="not namespace or ", wrong="namespace and ", hint="empty namespace"),
        Mistake(
            right="namespace[0] != ctx.user.identity",
            wrong="ctx.user.identity not in namespace",
            hint="first part",
        ),
    ],
    "27.handle_event": [
        Mistake(right=" and not state.interrupts", wrong="", hint="has interrupts"),
        Mistake(
            right="graph.invoke(None, thread)",
            wrong="graph.invoke(data, thread)",
            hint="Resume with None",
        ),
    ],
    "27.build_version_2": [
        Mistake(right='.add_node("ask", confirm)', wrong="", hint="node called `ask`"),
        Mistake(
            right="    product: str  # Only in threads from version 1.\n",
            wrong="",
            hint="the key `product`",
        ),
    ],
}

EQUIVALENT = {
    "27.handle_event": {
        "state.next and (not state.interrupts) -> not state.interrupts": (
            "Resuming a finished thread does nothing."
        )
    },
}
