# %% 08.last_turns
# A call and its result are always in the same turn, so a cut at a human message cannot separate
# them. `starts[-k:]` is the whole list when there are fewer than k turns.
def last_turns(messages: list, k: int) -> list:
    starts = [i for i, message in enumerate(messages) if message.type == "human"]
    opening = [message for message in messages[:1] if message.type == "system"]
    if not starts:
        return opening
    return opening + messages[starts[-k:][0] :]


# %% 08.clear_old_results
# A copy keeps the message's `id`, so the reducer puts it in the old one's place, and keeps its
# `tool_call_id`, so the call is still answered. The model's reply after each result stays, and
# usually holds what mattered in it.
def clear_old_results(state: dict) -> dict:
    messages = state["messages"]
    latest = max(i for i, message in enumerate(messages) if message.type == "human")
    old = [message for message in messages[:latest] if message.type == "tool"]
    return {"messages": [message.model_copy(update={"content": "(removed)"}) for message in old]}


# %% 08.make_summariser
# The old messages go to the model as one piece of text, so that it reads the conversation instead
# of continuing it. The last turn is left out, because it stays in the state and would otherwise be
# there twice. The summary and the removals are one update: if the model call fails, nothing has
# been deleted.
from collections.abc import Callable

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import RemoveMessage


def make_summariser(model: BaseChatModel) -> Callable:
    def summarise(state: dict) -> dict:
        messages = state["messages"]
        latest = max(i for i, message in enumerate(messages) if message.type == "human")
        old = messages[:latest]
        if not old:
            return {}
        said = "\n".join(f"{message.type}: {message.text}" for message in old)
        notes = state.get("summary", "")
        reply = model.invoke(f"Notes so far: {notes}\n\n{said}\n\nRewrite the notes, briefly.")
        return {"summary": reply.text, "messages": [RemoveMessage(id=m.id) for m in old]}

    return summarise
