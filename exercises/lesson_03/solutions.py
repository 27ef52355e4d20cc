# %% 03.scale
# The body is the easy part. `serves` and `guests` are both numbers of people, and only their
# descriptions tell a model which is which.
from langchain_core.tools import tool


@tool(parse_docstring=True)
def scale(grams: float, serves: int, guests: int) -> float:
    """Scale an ingredient's weight to another number of people.

    Args:
        grams: The weight that the recipe gives.
        serves: How many people the recipe is written for.
        guests: How many people will be eating.
    """
    return grams / serves * guests


# %% 03.unanswered
# The id is the only link between a call and its answer. Names are not enough, because one reply can
# call the same tool twice.
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage


def unanswered(messages: list[BaseMessage]) -> list:
    answered = {m.tool_call_id for m in messages if isinstance(m, ToolMessage)}
    calls = [call for m in messages if isinstance(m, AIMessage) for call in m.tool_calls]
    return [call["id"] for call in calls if call["id"] not in answered]


# %% 03.answer_calls
# The `try` is inside the loop, so one bad call does not stop the others. Finding the tool is inside
# the `try` too, because the model can get the tool's name wrong, just as it can the arguments.
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool


def answer_calls(reply: AIMessage, tools: list[BaseTool]) -> list[ToolMessage]:
    by_name = {tool.name: tool for tool in tools}
    answers = []
    for call in reply.tool_calls:
        try:
            answers.append(by_name[call["name"]].invoke(call))
        except Exception as error:
            answers.append(ToolMessage(repr(error), tool_call_id=call["id"], status="error"))
    return answers
