WRONG_ANSWERS = {
    "16.mean_reciprocal_rank": [
        ("len(right)", "len(scores)", "A miss scores 0"),
        (" + 1)", ")", "start at 1"),
    ],
    "16.build_library": [
        ('keep_separator="end", ', "", "keep_separator"),
        ("chunk_overlap=0", "chunk_overlap=size // 2", "no overlap"),
        (
            "from_documents(chunks,",
            "from_texts([chunk.page_content for chunk in chunks],",
            "not bare texts",
        ),
        ('"\\n\\n", ', "", "paragraphs"),
    ],
    "16.build_librarian": [
        (", k=5", "", "default is four"),
        (">= threshold", "> threshold", "equal to the threshold"),
        ('state.get("rewritten") or ', "", "Search again"),
        ("dict.fromkeys(", "list(", "each source once"),
        ('"decline" if "rewritten" in state else "rewrite"', '"rewrite"', "only once"),
    ],
    # Retired.
    "16.diverse": [
        (" / np.linalg.norm(vectors, axis=1)", "", "Scale the rows"),
        ("best.setdefault(sources[number], number)", "best[sources[number]] = number", "the best"),
        ("in ranking:", "in ranking[:k]:", "repeats first"),
    ],
    "16.best_threshold": [
        (', float("inf")', "", "above every score"),
        ('min([*answerable, float("inf")], key=mistakes)', "min(answerable)", "overlap"),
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
