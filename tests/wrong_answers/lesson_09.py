from .mistake import Mistake

WRONG_ANSWERS = {
    "09.read_page": [
        Mistake(right="pages[number - 1]", wrong="pages[number]", hint="count from 1"),
        Mistake(
            right="not 1 <= number <= len(pages)", wrong="number > len(pages)", hint="no page 0"
        ),
    ],
    "09.invented_quotations": [
        Mistake(right="text.lower()", wrong="text", hint="Ignore case"),
        Mistake(right='" ".join(text.lower().split())', wrong="text.lower()", hint="line breaks"),
        Mistake(right='[^"”]*', wrong="(?s:.*)", hint="next mark"),
        Mistake(right='["“]', wrong='"', hint="Curly"),
        Mistake(right="in sources", wrong='in [" ".join(sources)]', hint="whole in one"),
    ],
    "09.open_first": [
        Mistake(right='f"open_{len(messages)}"', wrong='"open"', hint="something that changes"),
        Mistake(right="messages[-1]", wrong="messages[0]", hint="last message"),
        Mistake(right="{len(messages)}", wrong="{topic}", hint="something that changes"),
        Mistake(
            right="return {}",
            wrong='return {"messages": [AIMessage("No file.")]}',
            hint="Without a file",
        ),
    ],
}

EQUIVALENT = {
    "09.read_page": dict.fromkeys(
        ["'There is no such page. The document has ' -> ''", "' page(s).' -> ''"],
        "The words around the number of pages are the learner's choice.",
    ),
    "09.invented_quotations": {"reverse sources": "Any source will do."},
    "09.open_first": {
        "'open_' -> ''": "The id is still new.",
        "'' -> 'x'": "The task allows the message to have text.",
    },
}
