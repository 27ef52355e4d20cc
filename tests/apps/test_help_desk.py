"""A company's help desk, made from `course new` by editing only agent/, and then updated."""

import json
import runpy
import shutil
import subprocess
import sys
import tarfile
import tomllib
from contextlib import contextmanager
from email.message import EmailMessage

import contract_model
import docx
import httpx
import openpyxl
import pytest
from contract_model import Reply
from contract_servers import CONTRACTS, KEY
from reportlab.pdfgen.canvas import Canvas

from course_tools import starter, updates
from helpers.config import files
from helpers.servers import Server

pytestmark = pytest.mark.slow
ROOT = files.original_folder()
AGENT = """
from contextlib import asynccontextmanager
from pathlib import Path

from service import Agent, Parts
from service.documents import document_routes, open_documents
from service.mcp import open_mcp

HERE = Path(__file__).parent


@asynccontextmanager
async def start(model):
    async with (
        open_documents(HERE / "documents", by_meaning=True) as documents,
        open_mcp(HERE / "directory.py") as directory,
    ):
        yield Parts("You are the help desk.", [documents.tool()], directory.tools("unlock"))


AGENT = Agent("Help desk", start, routes=document_routes(HERE / "documents"))
"""
DIRECTORY = """
from mcp.server import MCPServer

server = MCPServer("directory")


@server.tool()
def unlock(user: str, idempotency_key: str) -> str:
    "Unlock the user's account."
    return f"Unlocked {user}, with a key of {idempotency_key.count(':') + 1} parts."


server.run()
"""
# Each question avoids the words of its document.
QUESTIONS = {
    "My notebook computer was stolen?": "laptops.docx",
    "How do I get online wirelessly as a guest?": "wifi.html",
    "How expensive is a new screen?": "prices.xlsx",
    "Where can I make paper copies?": "printers.eml",
    "Can I do my job from my house?": "remote.pdf",
}


def write_documents(folder):
    (folder / "managers").mkdir(parents=True)
    word, book, mail = docx.Document(), openpyxl.Workbook(), EmailMessage()
    word.add_paragraph("Report the theft of a laptop to Security within one hour.")
    word.save(folder / "laptops.docx")
    (folder / "wifi.html").write_text("<!doctype html><p>Visitors join the Wi-Fi network Lobby.")
    for row in [["Item", "Price"], ["Monitor", 180], ["Keyboard", 25]]:
        book.active.append(row)
    book.save(folder / "prices.xlsx")
    mail["From"], mail["Subject"] = "desk@example.org", "Printers"
    mail.set_content("The printer and the photocopier are on the second floor.")
    (folder / "printers.eml").write_bytes(bytes(mail))
    page = Canvas(str(folder / "remote.pdf"))
    page.drawString(50, 700, "Working at home is allowed on two days each week.")
    page.save()
    (folder / "managers/only-for.txt").write_text("managers\n")
    (folder / "managers/pay.md").write_text("An engineer's salary is 71,000.")


def course(*arguments, cwd):
    command = [sys.executable, "-P", "-m", "course_tools", *arguments]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def run(project, *command):
    done = subprocess.run([sys.executable, "-m", *command], cwd=project, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


def contents(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.read_bytes() for path in paths if path.is_file()}


@contextmanager
def serving(project, identity):
    """Yields a client for a manager, and one for an engineer."""
    server = Server("agent", "serve", cwd=project, ready="/health")

    def client(**claims):
        headers = {"Authorization": f"Bearer {identity.token(**claims)}"}
        return httpx.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False)

    try:
        with client(sub="mia", groups=["managers"]) as manager, client(sub="eli") as engineer:
            yield manager, engineer
    finally:
        server.kill()


def ask(http, text):
    path = "/threads/" + http.post("/threads").json()["id"]
    assert "event: done" in http.post(f"{path}/messages", json={"text": text}).text
    return path


def sources(http, question):
    found = http.get(ask(http, question)).json()["lines"][2]["artifact"]
    assert found["unreadable"] == []
    return [each["title"].partition(",")[0] for each in found["sources"]]


def check_the_documents(manager, engineer):
    assert {question: sources(engineer, question)[0] for question in QUESTIONS} == QUESTIONS
    for http, may_see in [(manager, True), (engineer, False)]:
        assert ("managers/pay.md" in sources(http, "What do engineers earn?")) == may_see
        assert http.get("/documents/managers/pay.md").is_success == may_see


def test_a_help_desk_works_before_and_after_an_update(tmp_path, monkeypatch):
    def answer(asked):
        if (last := asked.texts[-1]).endswith("?"):
            return Reply("", [("search_documents", {"query": last})])
        return Reply("", [("unlock", {})]) if last == "Let me in." else Reply(last)

    monkeypatch.setattr(contract_model, "answer", answer)
    starter.new(project := tmp_path / "desk")
    shutil.rmtree(project / "agent/documents")
    write_documents(project / "agent/documents")
    (project / "agent/graph.py").write_text(AGENT)
    (project / "agent/directory.py").write_text(DIRECTORY)
    (project / "agent/tools.py").unlink()
    provider = runpy.run_path(project / "service/tests/identity.py")

    with CONTRACTS["huggingface"]() as model, provider["Identity"]() as identity:
        (project / ".env").write_text(
            f"AGENT_MODEL=compatible:mine\nCOMPATIBLE_BASE_URL={model.url}\n"
            f"COMPATIBLE_API_KEY={KEY}\n"
            f"AGENT_OIDC_ISSUER={identity.url}\nAGENT_OIDC_AUDIENCE={provider['AUDIENCE']}\n"
        )
        with serving(project, identity) as (manager, engineer):
            check_the_documents(manager, engineer)
            waiting = ask(engineer, "Let me in.")

        # As if it were of an earlier release: one file has changed since, and one is new.
        notes = files.read_notes(project)
        (project / "service/api.py").write_bytes(b"earlier = True")
        notes["files"]["service/api.py"] = updates.digest("service/api.py", b"earlier = True")
        (project / files.NOTES).write_text(json.dumps(notes))
        (project / "service/oidc.py").unlink()
        before = contents(project / "agent")
        assert "service/api.py" in course("update", cwd=project / "agent")
        assert contents(project / "agent") == before

        with serving(project, identity) as (manager, engineer):
            check_the_documents(manager, engineer)
            yes = {"id": engineer.get(waiting).json()["approval"]["id"]}
            yes["decisions"] = [{"type": "approve"}]
            done = engineer.post(f"{waiting}/approval", json=yes).text
            assert "Unlocked eli, with a key of 3 parts." in done
            engineer.put(f"{waiting}/thumbs/3", json={"thumb": "down"}).raise_for_status()
    [case] = tomllib.loads(run(project, "agent", "feedback")).values()
    assert (case["user"], case["say"]) == ("eli", ["Let me in."])
    assert [row.split()[-1] for row in run(project, "agent", "usage").splitlines()[1:3]] == [
        "eli",
        "mia",
    ]


def test_a_project_of_the_last_release_is_updated_and_keeps_what_its_owner_wrote(tmp_path):
    """The archive is a project as 86fd389 made it."""
    with tarfile.open(ROOT / "tests/apps/project_86fd389.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    edits = {
        "agent/tools.py": ('"honey": 7}', '"honey": 7}  # Mine.'),
        "pyproject.toml": ('    "uvicorn",', '    "uvicorn",\n    "babel",  # Mine.'),
        "requirements.txt": ("\nuvicorn==", "\nbabel==2.0\nuvicorn=="),
        "Makefile": ("PORT ?= 8000", "PORT ?= 8001"),
        "service/accounts.py": ("import secrets", "import secrets  # Mine."),
    }
    for name, (old, new) in edits.items():
        (tmp_path / name).write_text(
            (tmp_path / name).read_text("utf-8").replace(old, new), "utf-8"
        )
    (tmp_path / "compose.yaml").unlink()
    token = run(tmp_path, "agent", "token", "ana").strip()
    before = contents(tmp_path / "agent") | contents(tmp_path / "tests/tapes")

    course("update", cwd=tmp_path)
    assert contents(tmp_path / "agent") | contents(tmp_path / "tests/tapes") == before
    kept = {"pyproject.toml": "# Mine.", "requirements.txt": "babel==2.0", "Makefile": "8001"}
    for name, text in (kept | {"service/accounts.py-old1": "# Mine."}).items():
        assert text in (tmp_path / name).read_text("utf-8")
    libraries = tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {"babel", "mammoth"} <= {*libraries} and (tmp_path / "Makefile.new").exists()
    assert "mammoth==" in (tmp_path / "requirements.txt").read_text()
    assert not (tmp_path / "compose.yaml").exists()
    updated = contents(tmp_path)
    course("update", cwd=tmp_path)
    assert contents(tmp_path) == updated

    run(tmp_path, "pytest", "-q", "tests")
    server = Server("agent", "serve", cwd=tmp_path, ready="/health")
    try:
        headers = {"Authorization": f"Bearer {token}"}
        me = httpx.get(f"{server.url}/me", headers=headers, trust_env=False).json()
    finally:
        server.kill()
    assert me == {"user": "ana", "groups": []}
