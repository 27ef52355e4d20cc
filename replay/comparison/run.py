"""Print the README's table. It needs langchain, langchain-openai and the recorders in RIVALS.

Each scenario is recorded five times from loopback stand-ins, and replayed with those stopped.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))
import stand_ins  # noqa: E402

KEY, PASSWORD = "sk-comparison-key", "comparison-password"
PLUGIN = ["-p", "pytest_recording.plugin"]
CASSETTER = ["-p", "cassetter.pytest_plugin"]
RIVALS = ("vcrpy", "pytest-recording", "cassetter")
OPTIONS = {
    "agent_replay": {"always": ["-p", "agent_replay.plugin"], "record": ["--record"]},
    "vcrpy": {"always": [], "record": []},
    "pytest-recording": {"always": PLUGIN, "record": ["--record-mode=once"]},
    "tuned": {"always": PLUGIN, "record": ["--record-mode=once"]},
    "cassetter": {"always": CASSETTER, "record": ["--record-mode=once"]},
    "cassetter, tuned": {"always": CASSETTER, "record": ["--record-mode=once"]},
}


class Shop(stand_ins.StandIn):
    def answer(self, request: stand_ins.Received) -> stand_ins.Answer:
        return stand_ins.Answer(f"Ticket {request.path[-1]} is open.")


class Model(stand_ins.StandIn):
    """Reads the ticket that it is asked about, and then repeats what the tool said."""

    def answer(self, request: stand_ins.Received) -> stand_ins.Answer:
        body = json.loads(request.body)
        last = body["messages"][-1]
        whole, stream = stand_ins.chat(last["content"], [*last["content"]])
        if last["role"] == "user":
            arguments = json.dumps({"number": last["content"][0]})
            function = {"name": "read_ticket", "arguments": arguments}
            call = {"index": 0, "id": "call", "type": "function", "function": function}
            whole, stream = stand_ins.chat("", [""], "tool_calls")
            whole["choices"][0]["message"]["tool_calls"] = [call]
            stream[0]["choices"][0]["delta"]["tool_calls"] = [call]
        return stand_ins.Answer(stream if body.get("stream") else whole)


def passes(folder: Path, options: list[str], variables: dict[str, str]) -> Counter[str]:
    """How many of each scenario's five runs pass."""
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--junitxml=report.xml"]
    environment = os.environ | variables
    subprocess.run([*command, *options], cwd=folder, env=environment, capture_output=True)
    cases = ElementTree.parse(folder / "report.xml").iter("testcase")
    return Counter(case.attrib["name"].partition("[")[0] for case in cases if len(case) == 0)


def measure(recorder: str, folder: Path) -> None:
    shutil.copy(HERE / "scenarios.py", folder / "test_scenarios.py")
    options = OPTIONS[recorder]
    with Model() as model, Shop() as shop:
        variables = {"RECORDER": recorder, "SHOP_URL": shop.url, "SHOP_PASSWORD": PASSWORD}
        variables |= {"OPENAI_BASE_URL": model.url, "OPENAI_API_BASE": model.url}
        variables |= {"OPENAI_API_KEY": KEY, "WORDING": "Be brief."}
        recorded = passes(folder, options["always"] + options["record"], variables)
    replayed = passes(folder, options["always"], variables | {"WORDING": "Be rude."})
    tapes = [*folder.glob("tapes/**/*.json"), *folder.glob("cassettes/**/*.yaml")]
    text = "".join(tape.read_text() for tape in tapes)
    print(f"{recorder}: key on tape: {KEY in text}; password on tape: {PASSWORD in text}")
    for name in sorted(recorded | replayed):
        print(f"  {name}: {recorded[name]} pass when recorded, {replayed[name]} when replayed")


if __name__ == "__main__":
    print(*(f"{name} {version(name)}" for name in (*RIVALS, "openai")))
    for recorder in sys.argv[1:] or OPTIONS:
        with tempfile.TemporaryDirectory() as folder:
            measure(recorder, Path(folder))
