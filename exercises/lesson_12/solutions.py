# %% 12.new_text
# Remember how much of each message has been printed, and return only what comes after that. The
# count is kept by id, because a run has several messages, and parallel nodes can send theirs at the
# same time.
def new_text(parts: list) -> list[str]:
    printed: dict[str, int] = {}
    pieces = []
    for part in parts:
        if part.event == "messages/partial":
            for message in part.data:
                pieces.append(message["content"][printed.get(message["id"], 0) :])
                printed[message["id"]] = len(message["content"])
    return [piece for piece in pieces if piece]


# %% 12.last_state
# A failed run has usually sent a state already: its input. If we returned that, the user's own
# question would look like the answer.
def last_state(parts: list) -> dict:
    state = {}
    for part in parts:
        if part.event == "error":
            raise RuntimeError(part.data["message"])
        if part.event == "values":
            state = part.data
    return state


# %% 12.approve_up_to
# An answered thread is no longer interrupted, so the same search returns the next ten. Paging with
# an offset would skip some threads, because the list gets shorter as we answer them.
from typing import Any


async def approve_up_to(client: Any, most: int) -> int:
    answered = 0
    while waiting := await client.threads.search(status="interrupted"):
        for thread in waiting:
            answer = "yes" if thread["values"]["pounds"] <= most else "no"
            await client.runs.wait(
                thread["thread_id"], "dynamic_breakpoints", command={"resume": answer}
            )
            answered += 1
    return answered
