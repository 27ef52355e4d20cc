from .mistake import Mistake

WRONG_ANSWERS = {
    "12.new_text": [
        Mistake(right='[printed.get(message["id"], 0) :]', wrong="", hint="all the text so far"),
        Mistake(right='message["id"]', wrong='"any"', hint="each id"),
    ],
    "12.last_state": [
        Mistake(
            right='raise RuntimeError(part.data["message"])', wrong="break", hint="even if a state"
        ),
        Mistake(
            right='if part.event == "values"',
            wrong="if part.data is not None",
            hint="Only `values`",
        ),
    ],
    "12.approve_up_to": [
        Mistake(right="while waiting :=", wrong="if waiting :=", hint="Search again"),
        Mistake(right="<= most", wrong="< most", hint="exactly `most`"),
        Mistake(
            right='while waiting := await client.threads.search(status="interrupted")',
            wrong='if waiting := await client.threads.search(status="interrupted", limit=1000)',
            hint="No limit is always large enough",
        ),
        Mistake(
            right='"interrupted")',
            wrong='"interrupted", offset=answered)',
            hint="leaves the results",
        ),
    ],
}

EQUIVALENT = {
    "12.last_state": {"drop state = {}": "A values stream always has a state or an error."},
    "12.approve_up_to": dict.fromkeys(
        ["first of waiting", "last of waiting", "reverse waiting"],
        "The loop searches again until every thread is answered, and the order is free.",
    ),
}
