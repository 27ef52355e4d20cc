from .mistake import Mistake

WRONG_ANSWERS = {
    "16.mean_reciprocal_rank": [
        Mistake(right="len(right)", wrong="len(scores)", hint="A miss scores 0"),
        Mistake(right=" + 1)", wrong=")", hint="start at 1"),
    ],
    "16.build_library": [
        Mistake(right='keep_separator="end", ', wrong="", hint="keep_separator"),
        Mistake(right="chunk_overlap=0", wrong="chunk_overlap=size // 2", hint="no overlap"),
        Mistake(
            right="from_documents(chunks,",
            wrong="from_texts([chunk.page_content for chunk in chunks],",
            hint="not bare texts",
        ),
        Mistake(right='"\\n\\n", ', wrong="", hint="paragraphs"),
    ],
    "16.build_librarian": [
        Mistake(right=", k=5", wrong="", hint="default is four"),
        Mistake(right=">= threshold", wrong="> threshold", hint="equal to the threshold"),
        Mistake(right='state.get("rewritten") or ', wrong="", hint="Search again"),
        Mistake(right="dict.fromkeys(", wrong="list(", hint="each source once"),
        Mistake(
            right='"decline" if "rewritten" in state else "rewrite"',
            wrong='"rewrite"',
            hint="only once",
        ),
    ],
}

EQUIVALENT = {
    "16.mean_reciprocal_rank": {
        **dict.fromkeys(["drop strict=True", "True -> False"], "The lists have the same length."),
        "reverse pairs": "A sum has no order.",
    },
    "16.build_library": {
        "0 -> 1": "An overlap is made of whole words, and a word with its space is longer than 1.",
        "reverse chunks": "Each chunk gets its title, in whatever order.",
    },
    "16.build_librarian": {
        **dict.fromkeys(["drop total=False", "False -> True"], "Only a type checker reads it."),
        **dict.fromkeys(
            [
                r"'Rewrite this in plainer words. Give only the question.\n\n' -> ''",
                r"'\n' -> ''",
                r"'\n\nAnswer from that text: ' -> ''",
                "reverse state['useful']",
            ],
            "A prompt must hold the question and the passages. The rest is the learner's choice.",
        ),
    },
}
