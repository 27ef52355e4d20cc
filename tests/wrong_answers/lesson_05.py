WRONG_ANSWERS = {
    "05.as_context": [
        ("> limit", ">= limit", "exactly"),
        ("break", "continue", "Stop at the first"),
    ],
    "05.sources": [
        ("list(dict.fromkeys(urls))", "sorted(set(urls))", "order"),
        (" or []", "", "may be None"),
        ("            urls = []", "            pass", "Start again"),
    ],
    "05.wrap": [
        ('raise response["error"]', 'return "Nothing was found.", []', "Raise"),
        ('"Nothing was found."', '""', "in words"),
        ('(response_format="content_and_artifact")', "", "Declare"),
        (
            "isinstance(response, str)",
            'isinstance(response, str) and "error" not in response',
            "string first",
        ),
        ("for result in results)", "for result in results[:5])", "every result"),
        ('result["content"] for', "str(result) for", "other fields"),
    ],
    "05.build_researcher": [
        ('"sources": urls, ', '**({"sources": urls} if urls else {}), ', "even when"),
        ('"sources": urls', '"sources": urls or state.get("sources", [])', "every question"),
        ('"sources": urls', '"sources": state.get("sources", []) + urls', "since the last human"),
        ("[] if urls else", '[] if len(state["messages"]) > 2 else', "if there is no URL"),
        (
            '[AIMessage("I have no source for that.")]',
            '["I have no source for that."]',
            "a new AIMessage",
        ),
        ('for that.")', 'for that.", id="warning")', "a new AIMessage"),
        ('"tools", "assistant"', '"tools", "cite"', "back to the model"),
        ('invoke(state["messages"])', 'invoke(state["messages"][-3:])', "Send all"),
        ("StateGraph(Research)", "StateGraph(Research, output_schema=MessagesState)", "Research"),
    ],
}

EQUIVALENT = {
    "05.build_researcher": {"last of state['messages'] #2": "A router reads only the last one."},
    "05.sources": {
        "drop urls: list[str] = []": "The task starts at a human message, which sets it."
    },
    "05.wrap": dict.fromkeys(
        [r"'\n' -> ''", "reverse results"],
        "The content must hold the passages. How it lays them out is the learner's choice.",
    ),
}
