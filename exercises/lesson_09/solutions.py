# %% 09.read_page
# The model may choose a page, which is harmless, but it still cannot choose a file. We check its
# choice anyway, because for page 0 Python would give us `pages[-1]`, the last page.
from langchain.tools import ToolRuntime, tool

from helpers.documents import read_document


@tool
def read_page(number: int, runtime: ToolRuntime) -> str:
    """Read one page of the attached document, counting from 1."""
    pages = read_document(runtime.state["input_file"])
    if not 1 <= number <= len(pages):
        return f"There is no such page. The document has {len(pages)} page(s)."
    return pages[number - 1].text


# %% 09.invented_quotations
# Bring both sides to one plain form, and then `in` is enough. Add the result to `doubted` in the
# `check` node, and Alfred gets a second try at a wrong quotation too.
import re


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def invented_quotations(answer: str, sources: list[str]) -> list[str]:
    quotations = re.findall(r'["“]([^"”]*)["”]', answer)
    return [
        quotation
        for quotation in quotations
        if not any(plain(quotation) in plain(source) for source in sources)
    ]


# %% 09.open_first
# `ToolNode` does not care who wrote a call. Put this node after START, with `tools_condition`
# sending it on to "tools" or else to "assistant", and you save a model call as well.
from langchain_core.messages import AIMessage


def open_first(state: dict) -> dict:
    if not state.get("input_file"):
        return {}
    messages = state["messages"]
    topic = messages[-1].text
    call = {"name": "extract_text", "args": {"topic": topic}, "id": f"open_{len(messages)}"}
    return {"messages": [AIMessage("", tool_calls=[call])]}
