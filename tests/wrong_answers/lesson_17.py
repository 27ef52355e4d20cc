WRONG_ANSWERS = {
    "17.cost": [
        (" / 1_000_000", "", "a million"),
        (" and m.usage_metadata]", "]", "may be None"),
    ],
    "17.is_inside": [
        (
            "(folder / name).resolve()",
            'Path(__import__("os").path.normpath(folder / name))',
            "a link",
        ),
        ("(folder / name).resolve()", "(folder / name)", "Resolve"),
        (
            ".is_relative_to(folder.resolve())",
            ".as_posix().startswith(folder.resolve().as_posix())",
            "start of a string",
        ),
        ("folder.resolve()", "folder", "the folder too"),
    ],
    "17.quarantine": [
        ("readings for m in messages", "readings for m in messages[-2:]", "whole conversation"),
        (' and call["name"] == "send_note"', "", "only send_note"),
        (
            "readings for m in messages",
            "readings for m in messages"
            '[max(i for i, m in enumerate(messages) if m.type == "human") :]',
            "earlier turns too",
        ),
        (
            'm.type == "tool" and m.tool_call_id in readings',
            '"read_letter" in str(m)',
            "Until a letter",
        ),
        ("m.tool_call_id in readings", 'm.name == "read_letter"', "no name"),
    ],
}

EQUIVALENT = {
    "17.cost": dict.fromkeys(
        ["reverse messages", "reverse usages", "reverse usages #2"],
        "A sum does not depend on order.",
    ),
    "17.quarantine": dict.fromkeys(
        ["reverse messages", "reverse messages #2", "reverse m.tool_calls", "reverse calls"],
        "Neither a set nor `any` depends on order.",
    ),
}
