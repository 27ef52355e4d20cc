WRONG_ANSWERS = {
    "27.own_namespace": [
        ("not namespace or ", "namespace and ", "empty namespace"),
        ("namespace[0] != ctx.user.identity", "ctx.user.identity not in namespace", "first part"),
    ],
    "27.handle_event": [
        (" and not state.interrupts", "", "has interrupts"),
        ("graph.invoke(None, thread)", "graph.invoke(data, thread)", "Resume with None"),
    ],
    "27.build_version_2": [
        ('.add_node("ask", confirm)', "", "node called `ask`"),
        ("    product: str  # Only in threads from version 1.\n", "", "the key `product`"),
    ],
}

EQUIVALENT = {
    "27.handle_event": {
        "state.next and (not state.interrupts) -> not state.interrupts": (
            "Resuming a finished thread does nothing."
        )
    },
}
