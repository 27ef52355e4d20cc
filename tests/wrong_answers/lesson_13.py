from .mistake import Mistake

WRONG_ANSWERS = {
    "13.session_routes": [
        Mistake(
            right="raise HTTPException(404)", wrong='return {"messages": []}', hint="empty state"
        ),
        Mistake(right=", status_code=204", wrong="", hint="status_code=204"),
        Mistake(
            right="await graph.checkpointer.adelete_thread(session_id)",
            wrong="pass",
            hint="adelete_thread",
        ),
        Mistake(right='values["messages"]]', wrong='values["messages"][-10:]]', hint="every turn"),
    ],
    "13.one_at_a_time": [
        Mistake(right="locks[str(session_id)]", wrong="asyncio.Lock()", hint="share a lock"),
        Mistake(right="locks[str(session_id)]", wrong='locks["all"]', hint="of its own"),
    ],
    "13.retry_safe_service": [
        Mistake(
            right="aget_state_history(config)",
            wrong="aget_state_history(config, limit=10)",
            hint="every earlier turn",
        ),
        Mistake(right="reversed(turns)", wrong="turns", hint="oldest first"),
        Mistake(
            right='turn["request_id"] == sent.request_id',
            wrong='turn["pair"][0].text == sent.message',
            hint="same words",
        ),
        Mistake(
            right="checkpointer=checkpointer",
            wrong="checkpointer=type(checkpointer)()",
            hint="in the checkpointer",
        ),
        Mistake(right="raise HTTPException(502) from None", wrong="raise", hint="Answer 502"),
        Mistake(right="[-2:]", wrong="[-1:]", hint="earlier turns"),
    ],
}

EQUIVALENT = {
    "13.retry_safe_service": {
        "str(sent.session_id) -> sent.session_id": "LangGraph makes a string of a thread's id.",
        **dict.fromkeys(["-1 -> 1", "-1 -> 1 #2"], "The second of a pair is its last."),
        **dict.fromkeys(
            ["state['messages'][-2:] -> state['messages']", "2 -> 3"],
            "It saves more than it needs, but add_messages merges the repeats by their ids.",
        ),
    },
}
