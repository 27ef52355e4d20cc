from .mistake import Mistake

WRONG_ANSWERS = {
    "17.cost": [
        Mistake(right=" / 1_000_000", wrong="", hint="a million"),
        Mistake(right=" and m.usage_metadata]", wrong="]", hint="may be None"),
    ],
    "17.is_inside": [
        Mistake(
            right="(folder / name).resolve()",
            wrong='Path(__import__("os").path.normpath(folder / name))',
            hint="a link",
        ),
        Mistake(right="(folder / name).resolve()", wrong="(folder / name)", hint="Resolve"),
        Mistake(
            right=".is_relative_to(folder.resolve())",
            wrong=".as_posix().startswith(folder.resolve().as_posix())",
            hint="start of a string",
        ),
        Mistake(right="folder.resolve()", wrong="folder", hint="the folder too"),
    ],
    "17.quarantine": [
        Mistake(
            right="readings for m in messages",
            wrong="readings for m in messages[-2:]",
            hint="whole conversation",
        ),
        Mistake(right=' and call["name"] == "send_note"', wrong="", hint="only send_note"),
        Mistake(
            right="readings for m in messages",
            wrong="readings for m in messages"
            '[max(i for i, m in enumerate(messages) if m.type == "human") :]',
            hint="earlier turns too",
        ),
        Mistake(
            right='m.type == "tool" and m.tool_call_id in readings',
            wrong='"read_letter" in str(m)',
            hint="Until a letter",
        ),
        Mistake(
            right="m.tool_call_id in readings", wrong='m.name == "read_letter"', hint="no name"
        ),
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
