# %% 05.as_context
# Measuring the joined text, and not the passages, counts the separators without any arithmetic. We
# stop at the first passage that does not fit, so a short, poor result never takes the place of a
# long, good one.
def as_context(results: list[dict], limit: int) -> str:
    kept: list[str] = []
    for result in results:
        if len("\n\n".join([*kept, result["content"]])) > limit:
            break
        kept.append(result["content"])
    return "\n\n".join(kept)


# %% 05.sources
# `dict.fromkeys` drops repeats and keeps the order, which a set would not.
def sources(messages: list) -> list[str]:
    urls: list[str] = []
    for message in messages:
        if message.type == "human":
            urls = []
        elif message.type == "tool":
            urls += [page["url"] for page in message.artifact or []]
    return list(dict.fromkeys(urls))


# %% 05.wrap
# Each outcome goes to whoever can act on it. The model can try another query, so it is told when
# nothing was found. Only you can renew a key, so that error is raised.
from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool, tool


def wrap(tavily: Runnable) -> BaseTool:
    @tool(response_format="content_and_artifact")
    def search(query: str) -> tuple[str, list]:
        """Search the web."""
        response = tavily.invoke({"query": query})
        if isinstance(response, str):
            return "Nothing was found.", []
        if "error" in response:
            raise response["error"]
        results = response["results"]
        return "\n".join(result["content"] for result in results), results

    return search
