WRONG_ANSWERS = {
    "16.mean_reciprocal_rank": [
        ("len(right)", "len(scores)", "A miss scores 0"),
        (" + 1)", ")", "start at 1"),
    ],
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
