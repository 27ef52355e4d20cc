# %% 16.mean_reciprocal_rank
# A question whose source is missing adds nothing to the sum, but still counts in the average.
# Leaving it out would reward a search for returning less.
def mean_reciprocal_rank(rankings: list[list[str]], right: list[str]) -> float:
    pairs = zip(rankings, right, strict=True)
    scores = [1 / (ranking.index(source) + 1) for ranking, source in pairs if source in ranking]
    return sum(scores) / len(right)


# %% 16.build_library
# `split_documents` gives each chunk a copy of its article's metadata. The title goes on after the
# split: added before, it would reach only the first chunk. Set `chunk_overlap` yourself, since the
# default is 200 characters.
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import RecursiveCharacterTextSplitter


def build_library(
    articles: list[Document], embeddings: Embeddings, size: int
) -> InMemoryVectorStore:
    splitter = RecursiveCharacterTextSplitter(
        ["\n\n", ". ", " "], keep_separator="end", chunk_size=size, chunk_overlap=0
    )
    chunks = splitter.split_documents(articles)
    for chunk in chunks:
        chunk.page_content = f"{chunk.metadata['title']}: {chunk.page_content}"
    return InMemoryVectorStore.from_documents(chunks, embeddings)


# %% 16.build_librarian
# The threshold does the judge's work, so `retrieve` and `judge` are one node. The key `rewritten`
# both holds the new query and ends the loop. A good threshold depends on the embedding model and
# on your texts: choose it on questions whose answers you know, and measure it on others.
from typing import Any, TypedDict

from langchain_core.vectorstores import VectorStore
from langgraph.graph import START, StateGraph


class Lookup(TypedDict, total=False):
    question: str
    rewritten: str
    useful: list
    answer: str
    sources: list[str]


def build_librarian(library: VectorStore, model: Any, threshold: float) -> Any:
    def retrieve(state: Lookup) -> dict:
        query = state.get("rewritten") or state["question"]
        found = library.similarity_search_with_score(query, k=5)
        return {"useful": [document for document, score in found if score >= threshold]}

    def rewrite(state: Lookup) -> dict:
        prompt = f"Rewrite this in plainer words. Give only the question.\n\n{state['question']}"
        return {"rewritten": model.invoke(prompt).text}

    def answer(state: Lookup) -> dict:
        context = "\n".join(document.page_content for document in state["useful"])
        reply = model.invoke(f"{context}\n\nAnswer from that text: {state['question']}")
        sources = dict.fromkeys(document.metadata["source"] for document in state["useful"])
        return {"answer": reply.text, "sources": list(sources)}

    def decline(state: Lookup) -> dict:
        return {"answer": "I do not know.", "sources": []}

    def after_search(state: Lookup) -> str:
        if state["useful"]:
            return "answer"
        return "decline" if "rewritten" in state else "rewrite"

    builder = StateGraph(Lookup).add_node(retrieve).add_edge(START, "retrieve")
    builder.add_node(answer).add_node(rewrite).add_node(decline).add_edge("rewrite", "retrieve")
    builder.add_conditional_edges("retrieve", after_search, ["answer", "rewrite", "decline"])
    return builder.compile()
