import math
from collections.abc import Callable
from functools import partial

from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding, Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from langgraph.pregel import Pregel

from helpers.exercises import expect

from ..graph_errors import hint_for_string_end
from ..scripted import ScriptedModel


class _FixedScores(Embeddings):
    """Gives each passage a chosen cosine with one query, and a negative one with any other."""

    def __init__(self, query: str, scores: dict[str, float]) -> None:
        self.query, self.scores = query, scores

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [[self.scores[text], math.sqrt(1 - self.scores[text] ** 2)] for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return [1.0 if text == self.query else -1.0, 0.0]


def check_mean_reciprocal_rank(mean_reciprocal_rank: Callable) -> None:
    """It rewards an early hit, and counts a miss as nothing."""

    def run(rankings: list[list[str]], right: list[str]) -> float:
        return round(mean_reciprocal_rank(rankings, right), 6)

    def judge(rankings: list, right: list, expected: float, hint: str) -> None:
        expect(f"{rankings} and {right}", partial(run, rankings, right), expected, hint)

    judge(
        rankings=[["a", "b"], ["a", "b"]], right=["a", "b"], expected=0.75, hint="Ranks start at 1."
    )
    judge(
        rankings=[["a"], ["a"]],
        right=["a", "z"],
        expected=0.5,
        hint="A miss scores 0, and counts in the average.",
    )
    judge(
        rankings=[["b", "a", "a"]], right=["a"], expected=0.5, hint="Only the first place counts."
    )
    judge(
        rankings=[[*"abcdefghijklmnop"]],
        right=["p"],
        expected=0.0625,
        hint="Look through the whole ranking.",
    )
    judge(
        rankings=[[], ["a"]],
        right=["a", "a"],
        expected=0.5,
        hint="A search that found nothing is a miss.",
    )


def check_build_library(build_library: Callable) -> None:
    """Every passage is in the store, with its title in front and its metadata."""
    embeddings = DeterministicFakeEmbedding(size=8)

    def articles(texts: dict[str, str]) -> list[Document]:
        return [
            Document(text, metadata={"title": title, "source": title.lower()})
            for title, text in texts.items()
        ]

    def passages(texts: dict[str, str], size: int) -> list[str]:
        library = build_library(articles(texts), embeddings, size)
        return sorted(found.page_content for found in library.similarity_search("tea", k=100))

    steps = [f"Do step {letter}." for letter in "ABCDEFGHIJKL"]

    def judge(text: str, size: int, chunks: list, hint: str) -> None:
        texts = {"Tea": text, "Jam": "Stir."}
        expected = sorted(["Jam: Stir.", *(f"Tea: {chunk}" for chunk in chunks)])
        expect(f"{texts}, size={size}", partial(passages, texts, size), expected, hint)

    judge(
        text="Boil water.",
        size=300,
        chunks=["Boil water."],
        hint='Put the title and ": " in front of the text.',
    )
    judge(
        text="Boil water. Warm the pot.",
        size=20,
        chunks=["Boil water.", "Warm the pot."],
        hint='Cut after a sentence, with keep_separator="end". Add the title to every chunk.',
    )
    judge(
        text="Boil water. Pour it.",
        size=20,
        chunks=["Boil water. Pour it."],
        hint="The title is not part of `size`.",
    )
    judge(
        text="Boil it.\n\nPour. Wait a minute.",
        size=24,
        chunks=["Boil it.", "Pour. Wait a minute."],
        hint="Cut at paragraphs before sentences.",
    )
    judge(
        text="Add a bit of it to a cup",
        size=12,
        chunks=["Add a bit", "of it to a", "cup"],
        hint="Cut a long sentence at its spaces, with no overlap.",
    )
    judge(text=" ".join(steps), size=12, chunks=steps, hint="Store every chunk.")

    texts = {"Tea": "Boil water. Warm the pot.", "Jam": "Stir."}
    given, originals = f"{texts}, size=20", articles(texts)

    def nearest() -> dict:
        library = build_library(originals, embeddings, 20)
        return library.similarity_search("Tea: Warm the pot.", k=1)[0].metadata

    hint = "This is the metadata of a passage from Tea. Give the store Documents, not bare texts."
    expect(given, nearest, {"title": "Tea", "source": "tea"}, hint)
    expect(given, lambda: originals, articles(texts), "Leave the articles unchanged.")


@hint_for_string_end
def check_build_librarian(build_librarian: Callable) -> None:
    """With a scripted model, it cites what it used, tries one rewrite, and then declines."""
    question, plainer, reply = "Why do I weep?", "Why do I cry?", "It is the onions."

    def run(scored: list[tuple[str, float]], threshold: float, query: str, replies: list) -> dict:
        texts = [f"<{source} {score}>" for source, score in scored]
        scores = {text: score for text, (_, score) in zip(texts, scored, strict=True)}
        metadatas = [{"source": source} for source, _ in scored]
        library = InMemoryVectorStore.from_texts(texts, _FixedScores(query, scores), metadatas)
        model = ScriptedModel(replies=replies)
        graph = build_librarian(library, model, threshold)
        if not isinstance(graph, Pregel):
            raise TypeError("build_librarian must return a compiled graph")
        state = graph.invoke({"question": question}, {"recursion_limit": 20})
        prompts = [" ".join(message.text for message in sent) for sent in model.requests]
        known = [question, *texts]
        return {
            "answer": state["answer"],
            "sources": state["sources"],
            "each prompt holds": [[text for text in known if text in each] for each in prompts],
        }

    def judge(scored: list, threshold: float, query: str, used: list, hint: str) -> None:
        rewrites = [] if query == question and used else [plainer]
        sent = [f"<{source} {score}>" for source, score in scored if (source, score) in used]
        expected = {
            "answer": reply if used else "I do not know.",
            "sources": [*dict.fromkeys(source for source, _ in used)],
            "each prompt holds": [[question]] * len(rewrites)
            + ([[question, *sent]] if used else []),
        }
        replies = [*rewrites, reply] if used else rewrites
        given = (
            f"{question!r}, threshold {threshold}, and a model that will say {replies}. "
            f"For {query!r} the passages score {scored}; for any other query, below 0"
        )
        expect(given, partial(run, scored, threshold, query, replies), expected, hint)

    onions, tea, knives = ("onions", 0.9), ("tea", 0.3), ("knives", 0.7)
    judge(
        scored=[onions],
        threshold=0.5,
        query=question,
        used=[onions],
        hint="Send the model the passage and the question.",
    )
    judge(
        scored=[tea, onions],
        threshold=0.5,
        query=question,
        used=[onions],
        hint="Neither send nor cite a passage that scores low.",
    )
    judge(
        scored=[tea, onions],
        threshold=0.2,
        query=question,
        used=[onions, tea],
        hint="Use the threshold, and cite the best first.",
    )
    exact = ("onions", 1.0)
    judge(
        scored=[exact],
        threshold=1.0,
        query=question,
        used=[exact],
        hint="A score equal to the threshold is enough.",
    )
    twice = [onions, knives, ("onions", 0.6)]
    judge(
        scored=twice,
        threshold=0.5,
        query=question,
        used=twice,
        hint="Send every useful passage, and name each source once.",
    )
    seven = [(source, (99 - place) / 100) for place, source in enumerate("gfedcba")]
    judge(
        scored=seven,
        threshold=0.5,
        query=question,
        used=seven[:5],
        hint="Ask the store for five passages. Its default is four.",
    )
    hint = "Search again with the model's rewrite, and then answer the original question."
    judge(scored=[tea, onions], threshold=0.5, query=plainer, used=[onions], hint=hint)
    judge(
        scored=[tea],
        threshold=0.5,
        query=question,
        used=[],
        hint="Rewrite only once. Then decline, without calling the model.",
    )
