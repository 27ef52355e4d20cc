WRONG_ANSWERS = {
    "19.brief": [
        (" and m.text != request", "", "twice"),
        ('m.type == "human" and ', "", "Only the human"),
    ],
    "19.without_tools": [
        (" and m.text]", "]", "only a call"),
        ('AIMessage(m.text) if m.type == "ai" else m', "m", "with no calls"),
    ],
    "19.transfer_tool": [
        (", graph=Command.PARENT", "", "Command.PARENT"),
        ('[*runtime.state["messages"], done]', "[done]", "in the update"),
    ],
}
