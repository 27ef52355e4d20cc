"""Alfred, through the real client, against the recordings or a loopback server."""

import base64
import io
import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import nbformat
import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import helpers
from agent_replay import serve
from apps.alfred.agent import Alfred
from apps.alfred.answers import read_lines
from apps.alfred.folder import read_folder
from apps.alfred.passages import budget_for, excerpt
from apps.alfred.replies import CutOffError, require_whole, unsupported_numbers
from apps.alfred.vision import picture_message
from helpers import CourseError
from helpers.documents import Page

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
    header, data = body["messages"][0]["content"][0]["image_url"]["url"].split(",")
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


def test_the_apps_message_is_the_one_that_the_real_vision_model_read(folder):
    name = "ibm-granite/granite-docling-258M"
    plan = (folder / "data/documents/training_plan.png").read_bytes()
    with serve(folder / "data/recordings/09_alfred_document_agent.vision.json") as replay:
        model = ChatOpenAI(model=name, base_url=replay.url, api_key=replay.key, temperature=0)
        reply = model.invoke([picture_message(plan, "image/png", "Convert this page to docling.")])
        assert replay.source["model"] == reply.response_metadata["model_name"] == name
    assert "Dinner: salmon, rice, spinach, lemon" in reply.text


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


def reply_of(text, finish_reason="stop"):
    message = {"role": "assistant", "content": text}
    return json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]})


def after_reading(who, text):
    graph = who.graph if isinstance(who, Alfred) else who.alfred
    call = AIMessage("", tool_calls=[{"name": "extract_text", "args": {"topic": ""}, "id": "1"}])
    read = ToolMessage(text, name="extract_text", tool_call_id="1")
    return graph.invoke({"messages": [HumanMessage("Rent?"), call, read], "input_file": "a.pdf"})


def test_a_number_with_no_source_is_sent_back_once_and_then_marked(seeing, server):
    server.raw = reply_of("It is 275 pounds.")
    answer = after_reading(seeing, "9 months: 2,466 pounds")["messages"][-1].text
    problem = "Not found in the document or in a tool's result: 275."
    assert len(server.bodies) == 2 and problem in server.bodies[1]["messages"][-1]["content"]
    assert answer == f"It is 275 pounds.\n({problem})"


def test_a_number_with_a_source_costs_no_second_call(seeing, server):
    server.raw = reply_of("It is 2466.00 pounds.")
    answer = after_reading(seeing, "9 months: 2,466 pounds")["messages"][-1].text
    assert len(server.bodies) == 1 and answer == "It is 2466.00 pounds."


@pytest.mark.parametrize("which", ["app", "lesson"])
def test_numbers_are_compared_by_value_with_rounding(lesson, which):
    unsupported = unsupported_numbers if which == "app" else lesson().unsupported_numbers
    sources = ["It cost 1,250,000 on 05 May.", "0.125", "66.66666666666667"]
    assert unsupported("1250000.00 on May 5: 0.13, 0.12, 66.67 or 67.", sources) == []
    assert unsupported("1. Fish\n2. Rice", sources) == []
    assert unsupported("250, 66.66, 7 and 0.14", sources) == ["250", "66.66", "7", "0.14"]


@pytest.mark.parametrize(
    "metadata",
    [
        {"finish_reason": "length"},
        {"finish_reason": "content_filter"},
        {"finish_reason": "MAX_TOKENS"},  # Gemini.
        {"stop_reason": "max_tokens"},  # Claude.
        {"status": "incomplete"},  # OpenAI's Responses API.
    ],
    ids=str,
)
def test_each_providers_word_for_a_cut_reply_is_known(metadata):
    with pytest.raises(CutOffError):
        require_whole(AIMessage("The rent is 12", response_metadata=metadata))


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "huggingface"])
def test_a_providers_normal_end_is_accepted(go_live, folder, provider):
    go_live(provider)
    os.environ["COURSE_CONTEXT_TOKENS"] = "8000"  # So that he sends the page that was recorded.
    question = "How many bottles of Madeira do we have?"
    messages = alfred().ask(question, folder / "data/documents/cellar_book.pdf")
    assert "8 bottles" in messages[-1].text


def test_neither_an_answer_nor_a_page_that_was_cut_off_is_used(seeing, server, folder):
    server.raw = reply_of("The rent is 12", "length")
    with pytest.raises(Exception, match="cut off"):
        after_reading(seeing, "Flat 12. Rent: 1200")
    with pytest.raises(Exception, match="cut off"):
        seeing.read_pages(folder / "data/documents/club_bill.jpg")


KEY = "sk-secret-0123456789"


@pytest.fixture
def live_line(folder, server):
    """Asks the stand-in server about one file, and returns the line that is stored."""
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_BASE_URL=server.url)
    os.environ.update(COURSE_MODEL="m", COMPATIBLE_API_KEY=KEY)
    (folder / "mail").mkdir()
    (folder / "mail/lease.txt").write_text("Flat 12. Rent: 1200")

    def run():
        read_folder(alfred(), folder / "mail", "Rent?", folder / "answers.jsonl")
        return json.loads((folder / "answers.jsonl").read_bytes())

    return run


def test_a_cut_off_answer_is_stored_as_a_failure(live_line, server):
    server.raw = reply_of("The rent is 12", "length")
    line = live_line()
    assert "cut off" in line["error"] and "answer" not in line


@pytest.mark.parametrize("status", [200, 400, 403, 404])
def test_a_servers_error_never_brings_the_key_into_the_file(live_line, server, capsys, status):
    server.status = status
    server.raw = json.dumps({"error": {"message": f"Bad header: Bearer {KEY}", "code": KEY}})
    line = live_line()
    assert "course doctor" in line["error"] and KEY not in f"{line} {capsys.readouterr()}"


@pytest.fixture
def mail(tmp_path):
    (tmp_path / "mail").mkdir()
    for name in "abcd":
        (tmp_path / f"mail/{name}.txt").write_text(name)
    return tmp_path / "mail"


class Disturbed(Reader):
    """Something happens to the output while the third file is being read."""

    def __init__(self, event):
        super().__init__()
        self.event = event

    def ask(self, question, file):
        if file.stem == "c":
            self.event()
        return super().ask(question, file)


def test_an_editor_that_saves_an_older_copy_during_a_run_loses_nothing(mail, tmp_path):
    output, draft = tmp_path / "answers.jsonl", tmp_path / "draft"

    def save():
        first = output.read_text().splitlines()[0].replace('"answer": "a"', '"answer": "mine"')
        draft.write_text(first, encoding="utf-8-sig")
        draft.replace(output)

    read_folder(Disturbed(save), mail, "What?", output)
    assert answers(output) == ["mine", "b", "c", "d"]


def test_an_output_that_is_deleted_during_a_run_comes_back(mail, tmp_path):
    output = tmp_path / "answers.jsonl"
    read_folder(Disturbed(output.unlink), mail, "What?", output)
    assert answers(output) == ["a", "b", "c", "d"]


def test_an_output_that_becomes_something_else_is_left_and_the_answers_kept(mail, tmp_path):
    output = tmp_path / "answers.jsonl"
    with pytest.raises(CourseError, match="answers-new1.jsonl"):
        read_folder(Disturbed(lambda: output.write_text("Notes")), mail, "What?", output)
    assert output.read_text() == "Notes"
    assert answers(tmp_path / "answers-new1.jsonl") == ["a", "b", "c"]


def test_a_linked_folder_is_read_and_a_private_output_stays_private(mail, tmp_path):
    (tmp_path / "all").mkdir()
    (tmp_path / "all/link").symlink_to(mail)
    (output := tmp_path / "answers.jsonl").touch(0o600)
    read_folder(Reader(), tmp_path / "all", "What?", output)
    assert answers(output) == ["a", "b", "c", "d"] and output.stat().st_mode & 0o777 == 0o600


def test_an_answer_outlives_a_time_when_its_file_cannot_be_read(folder):
    question, output = "How many bottles of Madeira do we have?", folder / "answers.jsonl"
    book, away = folder / "data/documents/cellar_book.pdf", folder / "away"
    (folder / "mail").mkdir()
    (folder / "mail/book.pdf").symlink_to(book)
    read_folder(alfred(), folder / "mail", question, output)
    before = output.read_text()
    book.rename(away)
    assert read_folder(alfred(), folder / "mail", question, output) == 1
    assert output.read_text().startswith(before) and "does not exist" in output.read_text()
    away.rename(book)
    assert read_folder(alfred(), folder / "mail", question, output) == 0
    assert output.read_text() == before


@pytest.mark.parametrize("name", ["without_digests.jsonl", "with_digests.jsonl"])
def test_a_file_that_an_earlier_release_wrote_opens_whole(folder, capsys, name):
    (mail := folder / "mail").mkdir()
    for document in ("와인.pdf", "empty.pdf"):  # The second had failed, and has been replaced.
        shutil.copyfile(folder / "data/documents/cellar_book.pdf", mail / document)
    output = shutil.copyfile(Path(__file__).parent / "stored_answers" / name, folder / name)
    _, stored = map(json.loads, output.read_bytes().splitlines())

    assert read_folder(alfred(), mail, stored["question"], output) == 0
    assert "1 answered, 0 failed, 1 done before" in capsys.readouterr().out
    *_, kept, new = map(json.loads, output.read_bytes().splitlines())
    assert stored.items() <= kept.items() and "8 bottles" in new["answer"]


@pytest.mark.parametrize("which", ["app", "lesson"])
@pytest.mark.parametrize("printed", ["1.250,00 EUR", "1 250,00 €", "CHF 1'250.00", "1.250 or 9,50"])
def test_numbers_are_read_as_their_country_writes_them(lesson, which, printed):
    unsupported = unsupported_numbers if which == "app" else lesson().unsupported_numbers
    sources = [f"On 15.03.2025: {printed}"]
    assert unsupported("1,250.00 on 15 March 2025", sources) == []
    assert unsupported("1.250,00", sources) == []
    assert unsupported("1.25 or 250", sources) == ["1.25", "250"]


@pytest.mark.parametrize(
    ("settings", "tokens"),
    [({}, 8192), ({"COURSE_CONTEXT_TOKENS": "40000"}, 40000), ({"COURSE_MODEL": "gpt-4o"}, 128000)],
)
def test_he_reads_as_much_as_the_model_can(folder, server, settings, tokens):
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_BASE_URL=server.url, COURSE_MODEL="m")
    os.environ.update(settings)
    course = helpers.setup("09")
    pages = [Page(1, "rent " * 3000)]
    text, note = excerpt(pages, "rent", budget_for(course.context_tokens))
    assert course.context_tokens == tokens
    assert (text.count("rent") == 3000) == (note == "") == (tokens > 8192)


@pytest.mark.parametrize("content", ['{"document": "mine"}', '{"document": {"a": 1', "{"])
def test_a_one_line_file_of_another_kind_is_left_alone(tmp_path, content):
    (path := tmp_path / "mine.json").write_text(content)
    with pytest.raises(CourseError, match="line 1"):
        read_lines(path)


def test_a_broken_last_line_is_kept_aside(tmp_path):
    content = '{"document": "a", "question": "q"}\n{"document": "b", "answer": "My "note""}'
    (path := tmp_path / "answers.jsonl").write_text(content)
    assert len(read_lines(path)) == 1
    assert (tmp_path / "answers-old1.jsonl").read_text() == content
