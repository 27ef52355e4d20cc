WRONG_ANSWERS = {
    "02.visited": [
        ('"updates"', '"values"', "node names"),
        (
            '[node for part in parts if part["type"] == "updates" for node in part["data"]]',
            'list({node: 1 for part in parts for node in part["data"]})',
            "three times",
        ),
    ],
    "02.polish": [
        ("range(1, total + 1)", "range(total)", "counting from 1"),
        ('return {"polished": total}', 'write({"polished": total})', "once for each piece"),
        ('return {"polished": total}', "return {}", "Return the update"),
    ],
    "02.spoken": [
        ('metadata["langgraph_node"] == node and ', "", "langgraph_node"),
        ("and token.text", "and token.text.strip()", "unless empty"),
        ("== node", '== "greet"', "node='think'"),
        (
            'graph.stream(inputs, stream_mode="messages", version="v2")',
            'list(graph.stream(inputs, stream_mode="messages", version="v2"))',
            "as it comes",
        ),
    ],
}

EQUIVALENT = {
    "02.visited": {
        "drop stream_mode='updates'": "That is a StateGraph's default mode.",
        "drop part['type'] == 'updates'": "With one mode, every part has that type.",
        **dict.fromkeys(
            ["first of part['data']", "last of part['data']", "reverse part['data']"],
            "Each node gets a part of its own, even in a step that it shares.",
        ),
    },
    "02.spoken": {"always part['type'] == 'messages'": "With one mode, every part has that type."},
}
