WRONG_ANSWERS = {
    "13.read_events": [
        ("for line in lines", 'for line in [*lines, ""]', "only at its blank line"),
        ('if "data" in fields', "if fields", "comment"),
    ],
    "13.rate_limiter": [
        ("if allowed:", "if True:", "refused request"),
        ("str(session_id)", "session_id", "one session"),
    ],
    "13.one_at_a_time": [
        ("locks[str(session_id)]", "asyncio.Lock()", "share a lock"),
        ("locks[str(session_id)]", 'locks["all"]', "of its own"),
    ],
}
