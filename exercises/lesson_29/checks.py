import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from deepagents import FilesystemMiddleware
from deepagents.backends import FilesystemBackend
from deepagents.middleware import SkillsMiddleware
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from helpers.exercises import expect

from ..parts import Part, expect_parts
from ..scripted import ScriptedModel, asks_for


def folder_with(folder: str, texts: dict[str, str]) -> FilesystemBackend:
    for name, text in texts.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")
    return FilesystemBackend(root_dir=folder, virtual_mode=True)


def reads(path: str) -> Any:
    return asks_for((f"read {path}", "read_file", {"file_path": path}))


def writes(path: str, content: str) -> Any:
    return asks_for((f"write {path}", "write_file", {"file_path": path, "content": content}))


def pairings(text: str) -> dict[str, str]:
    """Each dish with a wine: in the order of the text, or within a clause that names both."""
    dishes, wines = "fish|beef", "sancerre|barolo"
    found = dict(zip(re.findall(dishes, text), re.findall(wines, text), strict=False))
    for clause in re.split(r"[.;\n]", text):
        match re.findall(dishes, clause), re.findall(wines, clause):
            case [dish], [wine]:
                found[dish] = wine
    return found


def check_wine_skill(wine_skill: Callable) -> None:
    """deepagents lists your skill, and its facts stay out of the prompt until they are needed."""

    def run() -> dict:
        text, model = wine_skill(), ScriptedModel(replies=["Yes."])
        with TemporaryDirectory() as folder:
            backend = folder_with(folder, {"skills/wine/SKILL.md": text})
            skills = SkillsMiddleware(backend=backend, sources=["/skills/"])
            agent: Any = create_agent(model, middleware=[skills])
            agent.invoke({"messages": ["Hello."]})
        prompt, body = model.requests[0][0].text.lower(), text.lower().split("---", 2)[-1]
        _, listed, rest = prompt.partition("**wine**:")
        return {
            "is it listed?": bool(listed),
            "does its description say 'wine'?": "wine" in rest.partition("\n")[0],
            "wines in the prompt": [name for name in ("sancerre", "barolo") if name in prompt],
            "the wine for each dish": pairings(body),
        }

    header = "Start the text with a line of ---, then `name: wine` and a description, then ---."
    expect_parts(
        "your text as skills/wine/SKILL.md",
        run,
        "Return the text of the file.",
        [
            Part("is it listed?", True, header),
            Part("does its description say 'wine'?", True, "Say when the skill is of use."),
            Part("wines in the prompt", [], "Keep the facts out of the description."),
            Part(
                "the wine for each dish",
                {"fish": "sancerre", "beef": "barolo"},
                "After the header, give each dish with its wine, in a sentence or a line each.",
            ),
        ],
    )


def check_house_rules(house_rules: Callable) -> None:
    """The agent reads all but the private files, and writes only notes."""

    public = ["/archive/a.txt", "/notes/a.txt", "/a.txt", "/privateer/a.txt"]
    private = ["/private/will.txt", "/private/wills/a.txt", "/private/wills/2019/b.pdf"]

    def allowed(call: Any) -> bool:
        old = {path.lstrip("/"): "Old." for path in (*public, *private)}
        with TemporaryDirectory() as folder:
            files = FilesystemMiddleware(
                backend=folder_with(folder, old), permissions=house_rules()
            )
            agent: Any = create_agent(ScriptedModel(replies=[call, "Done."]), middleware=[files])
            return agent.invoke({"messages": ["Go."]})["messages"][2].status == "success"

    def judge(call: Any, may: bool, hint: str) -> None:
        expect(
            f"may a scripted model {call.tool_calls[0]['id']}?", lambda: allowed(call), may, hint
        )

    for path in public:
        judge(call=reads(path), may=True, hint="Only /private is closed to reading.")
    for path in private:
        judge(call=reads(path), may=False, hint="** matches files and folders at any depth.")
    for path in ("/notes/b.txt", "/notes/may/b.md"):
        judge(call=writes(path, "New."), may=True, hint="The first matching rule decides.")
    for path in ("/archive/b.txt", "/private/b.txt", "/b.txt", "/notes2/b.txt", "/a/b/c.txt"):
        judge(call=writes(path, "New."), may=False, hint="What no rule matches is allowed.")


def check_build_assistant(build_assistant: Callable) -> None:
    """Memory follows its user, and every other file stays in its thread."""

    def run() -> dict:
        memory, draft = "/memory/AGENTS.md", "/draft.txt"
        replies = [writes(memory, "Likes oolong."), writes(draft, "Dear Jim"), "Done."]
        model = ScriptedModel(replies=[*replies, *[reads(draft), "Done."] * 3])
        saver, store = InMemorySaver(), InMemoryStore()

        def turn(user: str, thread: str) -> tuple[str, str]:
            agent, config = build_assistant(model, saver, store), {"thread_id": thread}
            given = {"messages": ["Go."]}
            state = agent.invoke(given, {"configurable": config}, context={"user": user})
            return model.requests[-1][0].text, state["messages"][-2].text

        turn("ana", "1")
        same, new, others = turn("ana", "1"), turn("ana", "2"), turn("bob", "3")
        return {
            "tools": sorted(model.tool_names),
            "the draft is in the same thread": "Dear Jim" in same[1],
            "the draft is in a new thread": "Dear Jim" in new[1],
            "the memory is in Ana's new prompt": "oolong" in new[0],
            "the memory is in Bob's prompt": "oolong" in others[0],
        }

    expect_parts(
        "a scripted model that writes a memory and a draft for Ana, and then three more turns",
        run,
        "Give create_agent the checkpointer and the store.",
        [
            Part("tools", ["read_file", "write_file"], "Name the two tools."),
            Part("the draft is in the same thread", True, "The state needs the checkpointer."),
            Part("the draft is in a new thread", False, "Only /memory/ goes to the store."),
            Part("the memory is in Ana's new prompt", True, "Load it with MemoryMiddleware."),
            Part("the memory is in Bob's prompt", False, "Put the user into the namespace."),
        ],
    )
