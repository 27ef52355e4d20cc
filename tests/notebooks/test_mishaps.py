"""Whatever goes wrong in a notebook, a few lines name the cause and the next step."""

import ast
import json
import os

import kernel as kernels
import pytest

from agent_replay.recording import Recording
from helpers.config import files, models
from helpers.gateway import misses
from helpers.gateway.answers import local_model_of

pytestmark = pytest.mark.slow
KEY = "sk-proj-4f9a/Secret+0123"
MOST_LINES = 8


@pytest.fixture
def kernel():
    with kernels.started() as started:
        yield started


def first_prompt(lesson):
    """The first text in the lesson's code that its recording has in a message to the model."""
    entries = Recording.open(files.recording_path(lesson.stem)).entries
    messages = [message for entry in entries for message in entry["request"].get("messages", [])]
    sent = " ".join(str(each["content"]) for each in messages if each["role"] in ("system", "user"))
    for cell in kernels.code_cells(lesson.stem):
        for node in ast.walk(ast.parse(cell)):
            value = getattr(node, "value", None)
            for text in value.splitlines() if isinstance(value, str) else []:
                if len(text.split()) > 3 and text in sent and text in cell:
                    return text
    raise LookupError(f"{lesson.stem} has no prompt")


def error_in(shown):
    start = max(n for n, line in enumerate(shown) if line.startswith("CourseError"))
    assert len(shown) - start <= MOST_LINES and "Traceback" not in "".join(shown)
    return "\n".join(shown[start:])


FIRST_PROMPTS = [(lesson.stem[:2], first_prompt(lesson)) for lesson in files.lessons()]
THROUGH_A_SERVER = [("13", '"message": "How long'), ("27", "How much holiday")]


@pytest.mark.parametrize(("lesson", "prompt"), FIRST_PROMPTS + THROUGH_A_SERVER)
def test_an_edited_prompt_stops_the_lesson_with_the_advice_for_a_miss(kernel, lesson, prompt):
    start, _, end = prompt.rpartition(" ")
    for cell in kernels.code_cells(lesson):
        shown = kernel.run(cell.replace(prompt, f"{start} indeed {end}"))
        if kernel.failed:
            break
    model = local_model_of(files.recording_path(files.find_lesson(lesson).stem))
    advice = misses.ADVICE.format(command=models.command_for(model))
    assert kernel.failed and advice in error_in(shown)
    kernel.run("pass")
    assert not kernel.failed


def test_a_providers_failure_is_explained_and_its_quote_of_the_key_is_masked(folder, server):
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_MODEL="m", COURSE_BASE_URL=server.url)
    os.environ["COMPATIBLE_API_KEY"] = KEY
    error = json.dumps({"error": {"message": f"No good: {KEY}"}})
    page = "<html>\n" + f"<p>Sign in, {KEY}</p>\n" * 300
    cases = [(400, error, "No good"), (402, error, "credit"), (403, error, "may use this model")]
    cases += [(500, error, "Try again"), (503, page, "web page"), (200, page, "web page")]
    cases += [(200, error, "No good")]
    with kernels.started() as kernel:
        kernel.run("import helpers\nmodel = helpers.setup('00').chat_model(max_retries=0)")
        for server.status, server.raw, advice in cases:
            said = error_in(kernel.run("model.invoke('Hello')"))
            assert advice in said and "choose_provider()" in said and KEY not in said
            caught = "try: model.invoke('Hello')\nexcept Exception as error: print(error)"
            assert KEY not in "".join(kernel.run(caught) + kernel.run("%tb"))

        server.status, server.raw = 200, f"data: {error}\n\n"
        said = error_in(kernel.run("list(model.stream('Hello'))"))
        assert "No good" in said and KEY not in said


def test_a_failure_that_a_retry_overcomes_is_not_reported(folder, server):
    os.environ.update(COURSE_PROVIDER="compatible", COURSE_MODEL="m", COURSE_BASE_URL=server.url)
    server.statuses = [503]
    with kernels.started() as kernel:
        shown = kernel.run("import helpers\nhelpers.setup('00').chat_model().invoke('Hi').text")
        assert not kernel.failed and "You said: Hi" in shown[-1] and len(server.calls) == 2


def test_a_server_that_is_down_comes_with_the_way_back(folder, closed_host):
    (folder / ".env").write_text("COURSE_PROVIDER=local")
    with kernels.started() as kernel:
        said = error_in(kernel.run("import helpers\nhelpers.setup('00')"))
    assert closed_host in said and "import helpers; helpers.choose_provider()" in said


@pytest.mark.parametrize("docstring", ["Scale.", "Scale.\n    Args:\n        grams: A weight."])
def test_a_librarys_error_shows_only_the_learners_own_lines(kernel, docstring):
    kernel.run("import helpers\nhelpers.setup('03')\nfrom langchain_core.tools import tool")
    cell = f'@tool(parse_docstring=True)\ndef scale(grams: float):\n    """{docstring}"""'
    shown = kernel.run(cell)
    assert "line 1: @tool(parse_docstring=True)" in shown[0] and len(shown) <= MOST_LINES
    assert "a blank line" in "".join(shown)
    assert "langchain_core" in "".join(kernel.run("%tb"))
    assert "SyntaxError" in kernel.run("def scale(:")[-1]
