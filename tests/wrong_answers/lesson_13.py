WRONG_ANSWERS = {
    "13.session_routes": [
        ("raise HTTPException(404)", 'return {"messages": []}', "empty state"),
        (", status_code=204", "", "status_code=204"),
        ("await graph.checkpointer.adelete_thread(session_id)", "pass", "adelete_thread"),
        ('values["messages"]]', 'values["messages"][-10:]]', "every turn"),
    ],
    "13.one_at_a_time": [
        ("locks[str(session_id)]", "asyncio.Lock()", "share a lock"),
        ("locks[str(session_id)]", 'locks["all"]', "of its own"),
    ],
    "13.retry_safe_service": [
        (
            "aget_state_history(config)",
            "aget_state_history(config, limit=10)",
            "every earlier turn",
        ),
        ("reversed(turns)", "turns", "oldest first"),
        (
            'turn["request_id"] == sent.request_id',
            'turn["pair"][0].text == sent.message',
            "same words",
        ),
        ("checkpointer=checkpointer", "checkpointer=type(checkpointer)()", "in the checkpointer"),
        ("raise HTTPException(502) from None", "raise", "Answer 502"),
        ("[-2:]", "[-1:]", "earlier turns"),
    ],
    # Retired.
    "13.read_events": [
        ("for line in lines", 'for line in [*lines, ""]', "only at its blank line"),
        ('if "data" in fields', "if fields", "comment"),
    ],
    "13.rate_limiter": [
        ("if allowed:", "if True:", "refused request"),
        ("str(session_id)", "session_id", "one session"),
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
