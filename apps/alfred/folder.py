"""One question put to Alfred about every document in a folder, with a line of JSON for each."""

import json
from pathlib import Path

import openai
from langgraph.errors import GraphRecursionError
from tqdm import tqdm

from helpers import CourseError
from helpers.config.files import write_atomically

from .agent import Alfred, failed_reads

LITTER = ("thumbs.db", "desktop.ini")


def read_folder(alfred: Alfred, folder: Path, question: str, output: Path) -> int:
    """Write a JSON line for each document not yet answered. Return how many failed."""
    if not question.strip():
        raise CourseError("The question is empty.")
    files = _documents(folder, output)
    lines = _earlier_lines(output)
    asked = {line["document"]: line for line in lines if line["question"] == question}
    due = {name: file for name, file in files.items() if "answer" not in asked.get(name, {})}
    # A document that failed is tried again, and its new line takes the old one's place.
    kept = [line for line in lines if line["question"] != question or line["document"] not in due]
    write_atomically(output, "".join(map(_as_line, kept)))
    failures = 0
    with output.open("a", encoding="utf-8", newline="\n") as results:
        for name, file in tqdm(due.items(), unit="document", disable=None):
            outcome = _ask(alfred, question, file)
            failures += "error" in outcome
            results.write(_as_line({"document": name, "question": question, **outcome}))
            results.flush()
    done = len(files) - len(due)
    print(f"{len(due) - failures} answered, {failures} failed, {done} done before. See {output}.")
    return failures


def _ask(alfred: Alfred, question: str, file: Path) -> dict[str, str]:
    try:
        messages = alfred.ask(question, file)
    except openai.AuthenticationError:  # Its text may quote the key.
        raise CourseError("The provider refused the key. Run `course doctor`.") from None
    except openai.OpenAIError as error:
        return {"error": f"The model failed: {error}"}
    except GraphRecursionError:
        return {"error": "Alfred kept calling tools and gave no answer."}
    if failed_reads(messages):
        return {"error": messages[-1].text.removeprefix("I am sorry. ")}
    if "extract_text" not in [message.name for message in messages]:
        return {"error": "Alfred answered without opening the document. Reword the question."}
    return {"answer": messages[-1].text} if messages[-1].text else {"error": "The reply was empty."}


def _documents(folder: Path, output: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder.")
    files = {
        file.relative_to(folder).as_posix(): file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and file.resolve() != output.resolve() and file.name.lower() not in LITTER
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    }
    if not files:
        raise CourseError(f"There are no files in {folder}.")
    return files


def _earlier_lines(output: Path) -> list[dict[str, str]]:
    lines = []
    for raw in output.read_bytes().splitlines(keepends=True) if output.exists() else []:
        try:
            line = json.loads(raw)
        except ValueError:
            line = None
        if isinstance(line, dict) and {"document", "question"} <= line.keys():
            lines.append(line)
        elif raw.strip() and (raw.endswith(b"\n") or not b'{"document"'.startswith(raw[:11])):
            # Only a last line that an interruption cut short may be dropped.
            raise CourseError(f"{output} holds something else. Choose another --output.")
    return lines


def _as_line(line: dict[str, str]) -> str:
    # A file's name may hold bytes that are not text; they stay as JSON escapes.
    return json.dumps(line, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"
