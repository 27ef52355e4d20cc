"""What a learner sees, in a real kernel, on editing a cell, typing to a chat or interrupting."""

import httpx
import kernel as kernels
import pytest

from helpers.display.tracebacks import AFTER_AN_ASSERT

pytestmark = pytest.mark.slow

# Short naps, since ipykernel notices an interrupt of `await` only when its event loop next wakes.
SLEEP = "import time\nprint('waiting', flush=True)\nwhile True: time.sleep(0.1)"
AWAIT = "import asyncio\nprint('waiting', flush=True)\nwhile True: await asyncio.sleep(0.1)"


@pytest.fixture
def kernel():
    with kernels.started() as started:
        yield started


def test_an_edit_is_shown_before_what_the_lesson_expected(kernel):
    cell = kernel.run_until("03", "def multiply")
    *shown, expected, cause = kernel.run(cell.replace("two whole numbers", "a by b"))
    assert "Multiply a by b." in "".join(shown)
    assert expected == "CourseError: Expected the description that we wrote by hand."
    assert kernel.failed and cause == AFTER_AN_ASSERT

    own_assert = kernel.run("assert 1 > 2, 'Mine.'")
    assert own_assert[-1] == "AssertionError: Mine." and "Traceback" in "".join(own_assert)
    own_error = kernel.run("import httpx\nraise httpx.ConnectError('Mine.')")
    assert own_error[-1] == "ConnectError: Mine." and "Handler failed" not in "".join(own_error)


def test_lesson_21_sees_an_edit_of_the_same_size_in_the_same_second(kernel):
    kernel.run(kernel.run_until("21", "def pytest("))
    for eggs, failing in [(1, ()), (2, ("test_eggs",))]:
        shown = kernel.run(f"""
            import os
            write("larder.py", "EGGS = {eggs}")
            os.utime(Path(project.name, "larder.py"), (1, 1))
            write("test_eggs.py", "import larder\\ndef test_eggs(): assert larder.EGGS == 1")
            pytest("test_eggs.py", failing={failing})
        """)
        assert not kernel.failed, shown


def test_the_typed_chat_skips_blank_lines_and_a_miss_is_short(kernel):
    cell = "typed = True\n" + kernel.run_until("04", "input(")
    shown = kernel.run(cell, typed=["", "How many eggs do we have?", "  ", "Quit"])
    assert not kernel.failed and shown[-1].endswith("We have 17 eggs in the pantry.")
    assert len([line for line in shown if line.startswith("human")]) == 1

    shown = kernel.run(cell, typed=["What is jam?"])
    assert kernel.failed and "No recording" in shown[1] and len(shown) <= 6


@pytest.mark.parametrize(
    ("lesson", "words"),
    [
        pytest.param("12", "assistants.search()", id="langgraph dev"),
        pytest.param("13", "/chat-input/stream", id="the chef"),
        pytest.param("18", 'request("tools/list")', id="the pantry"),
    ],
)
def test_a_lessons_server_outlives_an_interrupt(kernel, lesson, words):
    uses_the_server = kernel.run_until(lesson, words)
    for cell in (SLEEP, AWAIT):
        shown = "\n".join(kernel.run(cell, interrupt_at="waiting"))
        assert "The cell was interrupted." in shown and "Traceback" not in shown
    kernel.run("time.sleep(1)")  # A server that got the signal takes a moment to end.
    shown = kernel.run(uses_the_server)
    assert not kernel.failed, shown


def test_langgraph_dev_answers_only_studios_page_and_is_named_once_it_has_stopped(kernel):
    uses_the_server = kernel.run_until("12", "assistants.search()")
    (url,) = kernel.run("print(server.url)")

    def may_read(origin):
        response = httpx.get(f"{url}/ok", headers={"Origin": origin}, trust_env=False)
        return "access-control-allow-origin" in response.headers

    assert may_read("https://smith.langchain.com") and not may_read("https://example.com")
    kernel.run("server.kill()")
    (advice,) = kernel.run(uses_the_server)
    assert url.removeprefix("http://") in advice and "Run the cell that starts it" in advice
