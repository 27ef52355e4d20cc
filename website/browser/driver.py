"""Drives a lesson that is open in a Playwright page, for the tests and the benchmark."""

import json

import nbformat
from nbformat import NotebookNode
from playwright.sync_api import Page

PATIENCE = 300_000  # Milliseconds.
MODEL = "jupyterapp.shell.currentWidget.model"


def wait_for_python(page: Page) -> None:
    page.locator("#course-bar").wait_for()
    page.locator("#course-bar progress").wait_for(state="detached", timeout=PATIENCE)


def run_all(page: Page) -> NotebookNode:
    """Run every cell, as the menu does, and return the notebook with its outputs."""
    page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells').catch(() => {})")
    return notebook_in(page)


def notebook_in(page: Page) -> NotebookNode:
    text = page.evaluate(f"JSON.stringify({MODEL}.toJSON())")
    return nbformat.v4.to_notebook(json.loads(text))


def run(page: Page, code: str) -> str:
    """Run more code in the notebook's kernel, and return the text of all that it shows."""
    script = """async (code) => {
        const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
        const request = kernel.requestExecute({ code });
        let shown = "";
        request.onIOPub = ({ content: { text, data, traceback } }) => {
            const whole = data?.["text/plain"] ?? traceback?.join("\\n");
            shown += text ?? (whole ? `${whole}\\n` : "");
        };
        await request.done;
        return shown;
    }"""
    return str(page.evaluate(script, code))
