# %% 15.remember
# `put` replaces the whole value, so to add a fact we read, extend and write. Two runs that do that
# at the same time can lose an update, as in lesson 13. A separate key for each allergy would avoid
# that.
from langgraph.store.base import BaseStore


def remember(store: BaseStore, name: str, topic: str, fact: str) -> None:
    earlier = store.get(("guests", name), topic)
    facts = earlier.value["fact"].splitlines() if earlier and topic == "allergy" else []
    lines = facts if fact in facts else [*facts, fact]
    store.put(("guests", name), topic, {"fact": "\n".join(lines)})


# %% 15.forget_guest
# `search` returns ten items by default, so ask until there are none. It also looks in the
# namespaces below, so each item must be deleted from its own namespace.
from langgraph.store.base import BaseStore


def forget_guest(store: BaseStore, name: str) -> int:
    deleted = 0
    while items := store.search(("guests", name)):
        for item in items:
            store.delete(item.namespace, item.key)
        deleted += len(items)
    return deleted


# %% 15.briefing
# We get the allergy by its key, so it is there however far it is from the question. The search may
# find it too, so ask for one more item than we need, and leave the allergy out. Without `limit`,
# the search would stop at ten.
from langgraph.store.base import BaseStore


def briefing(store: BaseStore, name: str, question: str, k: int) -> list[str]:
    allergy = store.get(("guests", name), "allergy")
    closest = store.search(("guests", name), query=question, limit=k + 1)
    others = [item.value["fact"] for item in closest if item.key != "allergy"][:k]
    return [allergy.value["fact"], *others] if allergy else others
