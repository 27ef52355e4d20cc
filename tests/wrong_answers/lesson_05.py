from .mistake import Mistake

WRONG_ANSWERS = {
    "05.sources": [
        Mistake(right="list(dict.fromkeys(urls))", wrong="sorted(set(urls))", hint="order"),
        Mistake(right=" or []", wrong="", hint="may be None"),
        Mistake(right="            urls = []", wrong="            pass", hint="Start again"),
    ],
    "05.wrap": [
        Mistake(
            right='raise response["error"]', wrong='return "Nothing was found.", []', hint="Raise"
        ),
        Mistake(right='"Nothing was found."', wrong='""', hint="in words"),
        Mistake(right='(response_format="content_and_artifact")', wrong="", hint="Declare"),
        Mistake(
            right="isinstance(response, str)",
            wrong='isinstance(response, str) and "error" not in response',
            hint="string first",
        ),
        Mistake(
            right="for result in results)", wrong="for result in results[:5])", hint="every result"
        ),
        Mistake(right='result["content"] for', wrong="str(result) for", hint="other fields"),
    ],
    "05.build_researcher": [
        Mistake(
            right='"sources": urls, ',
            wrong='**({"sources": urls} if urls else {}), ',
            hint="even when",
        ),
        Mistake(
            right='"sources": urls',
            wrong='"sources": urls or state.get("sources", [])',
            hint="every question",
        ),
        Mistake(
            right='"sources": urls',
            wrong='"sources": state.get("sources", []) + urls',
            hint="since the last human",
        ),
        Mistake(
            right="[] if urls else",
            wrong='[] if len(state["messages"]) > 2 else',
            hint="if there is no URL",
        ),
        Mistake(
            right='[AIMessage("I have no source for that.")]',
            wrong='["I have no source for that."]',
            hint="a new AIMessage",
        ),
        Mistake(right='for that.")', wrong='for that.", id="warning")', hint="a new AIMessage"),
        Mistake(right='"tools", "assistant"', wrong='"tools", "cite"', hint="back to the model"),
        Mistake(
            right='invoke(state["messages"])',
            wrong='invoke(state["messages"][-3:])',
            hint="Send all",
        ),
        Mistake(
            right="StateGraph(Research)",
            wrong="StateGraph(Research, output_schema=MessagesState)",
            hint="Research",
        ),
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
