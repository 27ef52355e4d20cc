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
    ],
    "17.quarantine": [
        ("for m in messages", "for m in messages[-2:]", "whole conversation"),
        (' and call["name"] == "send_note"', "", "only send_note"),
    ],
}
