from .mistake import Mistake

WRONG_ANSWERS = {
    "02.visited": [
        Mistake(right='"updates"', wrong='"values"', hint="node names"),
        Mistake(
            right='[node for part in parts if part["type"] == "updates" for node in part["data"]]',
            wrong='list({node: 1 for part in parts for node in part["data"]})',
            hint="three times",
        ),
    ],
    "02.polish": [
        Mistake(right="range(1, total + 1)", wrong="range(total)", hint="counting from 1"),
        Mistake(
            right='return {"polished": total}',
            wrong='write({"polished": total})',
            hint="once for each piece",
        ),
        Mistake(right='return {"polished": total}', wrong="return {}", hint="Return the update"),
    ],
    "02.spoken": [
        Mistake(right='metadata["langgraph_node"] == node and ', wrong="", hint="langgraph_node"),
        Mistake(right="and token.text", wrong="and token.text.strip()", hint="unless empty"),
        Mistake(right="== node", wrong='== "greet"', hint="node='think'"),
        Mistake(
            right='graph.stream(inputs, stream_mode="messages", version="v2")',
            wrong='list(graph.stream(inputs, stream_mode="messages", version="v2"))',
            hint="as it comes",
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
