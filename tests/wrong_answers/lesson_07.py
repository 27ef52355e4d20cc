from .mistake import Mistake

SHARED_COUNTER = """
    tries = []
    describe = describe | (lambda text: tries.clear() or text)
    shorten = shorten | (lambda text: tries.append(1) or text)

    def route(draft):
        return "shorten" if len(draft["text"]) > limit and len(tries) < 2 else END

    builder = StateGraph(Draft)
"""

WRONG_ANSWERS = {
    "07.build_bill": [
        Mistake(right=".with_fallbacks([list_price])", wrong="", hint="fallback"),
        Mistake(right='order["price"]', wrong="price.invoke(order)", hint="Ask once"),
        Mistake(
            right="[list_price])",
            wrong="[list_price], exceptions_to_handle=(ConnectionError,))",
            hint="any kind",
        ),
        Mistake(
            right="    priced =",
            wrong="    price = RunnablePassthrough(list_price.invoke) | price\n    priced =",
            hint="only if live_price",
        ),
    ],
    "07.sentences": [
        Mistake(right="while", wrong="if", hint="several sentences"),
        Mistake(right="in pieces:", wrong='in ["".join(pieces)]:', hint="stops the stream"),
        Mistake(right="if unfinished.strip():", wrong="if False:", hint="remainder"),
    ],
    "07.build_editor": [
        Mistake(
            right="text=shorten",
            wrong='text=lambda d: min(shorten.invoke(d), d["text"], key=len)',
            hint="latest",
        ),
        Mistake(right="> limit", wrong=">= limit", hint="exactly"),
        Mistake(right=' and draft["attempts"] < 2', wrong="", hint="Stop after two"),
        Mistake(
            right='add_conditional_edges("shorten", route)',
            wrong='add_edge("shorten", END)',
            hint="try twice",
        ),
        Mistake(
            right="RunnableParallel(text=describe, attempts=lambda draft: 0)",
            wrong="describe",
            hint="return a dict",
        ),
        Mistake(
            right="text=shorten",
            wrong="text=RunnableParallel(text=describe) | shorten",
            hint="measure the text",
        ),
        Mistake(
            right="    return builder.compile()",
            wrong="    graph = builder.compile()\n"
            "    return StateGraph(Draft).add_node('all', lambda draft: graph.invoke(draft))"
            ".add_edge(START, 'all').compile()",
            hint="a conditional edge",
        ),
        Mistake(
            right="    builder = StateGraph(Draft)\n",
            wrong=SHARED_COUNTER,
            hint="shared by every run",
        ),
        Mistake(right="else END", wrong='else "END"', hint="constant END"),
    ],
}
