"""Alfred, through the real client, against the recordings or a loopback server."""

import base64
import io
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import nbformat
import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import helpers
from apps.alfred.agent import Alfred
from apps.alfred.folder import read_folder
from helpers import CourseError

pytestmark = pytest.mark.slow


def alfred():
    return Alfred(helpers.setup("09"))


@pytest.fixture
def lesson(folder, monkeypatch):
    """Runs the cells in which lesson 09 writes him out."""

    def run():
        monkeypatch.setitem(sys.modules, "lesson", module := ModuleType("lesson"))
        for cell in nbformat.read(folder / "notebooks/09_alfred_document_agent.ipynb", 4).cells:
            if "alfred" in cell.metadata.get("tags", []):
                exec(cell.source, vars(module))
        return module

    return run


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("Divide 6790 by 5", None),
        ("We are sharing this bill equally. How much does each guest pay?", "club_bill.jpg"),
        ("How many bottles of Madeira do we have?", "cellar_book.pdf"),
        ("What do I need to buy for dinner, according to the plan?", "lost.pdf"),
        ("What do I need to buy for dinner, according to the plan?", "blank_scan.png"),
    ],
)
def test_the_app_and_the_lesson_hold_the_same_conversation(folder, lesson, question, name):
    # A request that differed from the lesson's by one letter would have no recording.
    file = name and folder / "data/documents" / name
    ours, taught = (
        [(m.type, m.text, getattr(m, "tool_calls", None)) for m in each.ask(question, file)]
        for each in (alfred(), lesson())
    )
    assert ours == taught and len(ours) >= 4


@pytest.fixture(params=["app", "lesson"])
def seeing(request, lesson, server):
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_BASE_URL=server.url)
    os.environ.update(COURSE_MODEL="talker", COURSE_VISION_MODEL="looker")
    return alfred() if request.param == "app" else lesson()


def picture_in(body):
    header, data = body["messages"][0]["content"][1]["image_url"]["url"].split(",")
    picture = Image.open(io.BytesIO(base64.b64decode(data)))
    assert header == f"data:{picture.get_format_mimetype()};base64"
    return picture


def test_a_sideways_photo_reaches_the_vision_model_upright(seeing, server, folder):
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", (300, 200), "white").save(folder / "photo.png", "WEBP", exif=exif)
    (page,) = seeing.read_pages(folder / "photo.png")
    assert page.text.startswith("You said") and server.calls[0]["model"] == "looker"
    assert picture_in(server.bodies[0]).size == (200, 300)


def test_a_short_pdf_is_sent_as_pictures_and_a_long_one_is_not_paid_for(seeing, server, folder):
    assert len(seeing.read_pages(folder / "data/documents/handbook.pdf")) == 4
    assert len(seeing.read_pages(folder / "data/documents/cellar_book.pdf")) == 120
    assert len({picture_in(body).tobytes() for body in server.bodies}) == len(server.bodies) == 4


def test_a_vision_model_needs_a_live_provider(folder):
    os.environ["COURSE_VISION_MODEL"] = "looker"
    with pytest.raises(CourseError, match="COURSE_PROVIDER"):
        alfred()


def test_a_folder_gets_a_line_for_each_document_and_a_second_run_does_only_the_rest(folder, capsys):
    question = "How many bottles of Madeira do we have?"
    post, output = folder / "post", folder / "post/answers.jsonl"
    (post / "와인").mkdir(parents=True)
    (post / ".DS_Store").write_bytes(b"litter")
    (post / "empty.pdf").touch()
    book = (folder / "data/documents/cellar_book.pdf").read_bytes()
    (post / "와인/book.pdf").write_bytes(book)

    def lines():
        return {
            line["document"]: line for line in map(json.loads, output.read_bytes().splitlines())
        }

    assert read_folder(alfred(), post, question, output) == 1
    assert [*lines()] == ["empty.pdf", "와인/book.pdf"]
    assert "empty" in lines()["empty.pdf"]["error"] and "83" in lines()["와인/book.pdf"]["answer"]

    output.write_bytes(output.read_bytes() + b'{"document": "cut sho')
    (post / "empty.pdf").write_bytes(book)
    assert read_folder(alfred(), post, question, output) == 0
    assert "1 answered, 0 failed, 1 done before" in capsys.readouterr().out
    assert len(output.read_bytes().splitlines()) == 2 and "answer" in lines()["empty.pdf"]


class Reader:
    """In Alfred's place: it answers with the file's text."""

    def __init__(self):
        self.asked = []

    def ask(self, question, file):
        self.asked.append(file.read_text())
        time.sleep(0.01)
        return [ToolMessage(file.read_text(), name="extract_text", tool_call_id="1")]


def answers(output):
    return [json.loads(line)["answer"] for line in output.read_bytes().splitlines()]


def test_an_edited_file_and_another_folders_are_asked_about_and_old_lines_stay(tmp_path):
    reader, output = Reader(), tmp_path / "answers.jsonl"
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(name)
    output.write_text('{"document": "a.txt", "question": "What?", "answer": "earlier"}\n')
    for name in ("one", "two", "one", "two"):
        read_folder(reader, tmp_path / name, "What?", output)
    (tmp_path / "two/a.txt").write_text("edited")
    read_folder(reader, tmp_path / "two", "What?", output)
    assert reader.asked == ["two", "edited"] and answers(output) == ["earlier", "edited"]


def test_two_runs_on_one_output_lose_nothing(tmp_path):
    (post := tmp_path / "post").mkdir()
    for number in range(10):
        (post / f"{number}.txt").write_text(str(number))
    output = tmp_path / "answers.jsonl"
    with ThreadPoolExecutor() as pool:
        assert not any(pool.map(lambda asked: read_folder(Reader(), post, asked, output), "ABC"))
    assert len(answers(output)) == 30


@pytest.mark.parametrize("which", ["app", "lesson"])
def test_he_reads_past_a_page_that_is_unreadable_and_says_so(folder, lesson, server, which):
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_BASE_URL=server.url, COURSE_MODEL="m")
    cover = Image.new("L", (700, 200), "white")  # In a script that OCR does not cover.
    font = ImageFont.truetype(findfont("DejaVu Sans"), 34)
    ImageDraw.Draw(cover).text((40, 60), "საყიდლების სია დღეს", font=font)
    canvas = Canvas(str(folder / "a.pdf"))
    canvas.drawImage(ImageReader(cover), 0, 300, 590, 170)
    canvas.showPage()
    canvas.drawString(50, 500, "The rent is due on Friday.")
    canvas.save()
    call = {"name": "extract_text", "args": {"topic": "rent"}, "id": "1"}
    graph = alfred().graph if which == "app" else lesson().alfred
    graph = graph.builder.compile(InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    begun = {"messages": ["When?", AIMessage("", tool_calls=[call])], "input_file": "a.pdf"}
    graph.update_state(thread, begun, as_node="assistant")
    answer = graph.invoke(None, thread)["messages"][-1].text
    assert "due on Friday" in answer and "could not read all of page 1" in answer


def test_an_output_file_that_holds_something_else_is_left_alone(folder):
    (folder / "notes.txt").write_text("My notes")
    with pytest.raises(CourseError, match="holds something else"):
        read_folder(alfred(), folder / "data/documents", "What?", folder / "notes.txt")
    assert (folder / "notes.txt").read_text() == "My notes"


@pytest.mark.parametrize(("answer", "forced"), [("27 pounds", ["divide"]), ("2466 pounds", [])])
def test_a_sum_done_in_his_head_is_sent_to_divide(seeing, server, answer, forced):
    message = {"role": "assistant", "content": answer}
    server.raw = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]})
    read = ToolMessage("9 months: 2,466 pounds", name="extract_text", tool_call_id="1")
    assistant = seeing._assistant if isinstance(seeing, Alfred) else seeing.assistant
    assistant({"messages": [HumanMessage("Rent?"), read], "input_file": "lease.pdf"})
    assert [body["tool_choice"]["function"]["name"] for body in server.bodies[1:]] == forced
