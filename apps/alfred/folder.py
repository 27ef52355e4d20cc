"""One question put to Alfred about every document in a folder, with a line of JSON for each."""

import json
from pathlib import Path

import openai
from langchain_core.exceptions import ModelAuthenticationError, ModelError
from langgraph.errors import GraphRecursionError
from tqdm import tqdm

from helpers import CourseError
from helpers.config.files import write_atomically

from .agent import Alfred, failed_reads
from .files import fingerprint, only_run

LITTER = ("thumbs.db", "desktop.ini")


def read_folder(alfred: Alfred, folder: Path, question: str, output: Path) -> int:
    """Write a JSON line for each document not yet answered. Return how many failed."""
    if not question.strip():
        raise CourseError("The question is empty.")
    files = _documents(folder, output)
    with only_run(output):
        return _answer(alfred, files, str(folder.resolve()), question, output)


def _answer(
    alfred: Alfred, files: dict[str, Path], folder: str, question: str, output: Path
) -> int:
    prints = {name: fingerprint(file) for name, file in files.items()}
    lines = _earlier_lines(output)
    for line in lines:
        if "sha256" not in line and (name := line["document"]) in files:
            # An earlier release kept no digest. A file that is newer than its answer has changed.
            unchanged = files[name].stat().st_mtime <= output.stat().st_mtime
            line["sha256"] = prints[name] if unchanged else ""
    asked = [line for line in lines if line["question"] == question]
    answered = {(line["document"], line.get("sha256")) for line in asked if "answer" in line}
    due = {name: file for name, file in files.items() if (name, prints[name]) not in answered}

    def is_outdated(line: dict[str, str]) -> bool:
        """A failure, or an answer about this very file before it was edited."""
        is_ours = line["folder"] == folder if "folder" in line else "answer" not in line
        return line["question"] == question and line["document"] in due and is_ours

    kept = [line for line in lines if not is_outdated(line)]
    write_atomically(output, "".join(map(_as_line, kept)))
    failures = 0
    with output.open("a", encoding="utf-8", newline="\n") as results:
        for name, file in tqdm(due.items(), unit="document", disable=None):
            outcome = _ask(alfred, question, file)
            failures += "error" in outcome
            source = {"folder": folder, "sha256": prints[name]}
            results.write(_as_line({"document": name, "question": question, **outcome, **source}))
            results.flush()
    done = len(files) - len(due)
    print(f"{len(due) - failures} answered, {failures} failed, {done} done before. See {output}.")
    return failures


def _ask(alfred: Alfred, question: str, file: Path) -> dict[str, str]:
    try:
        messages = alfred.ask(question, file)
    except ModelAuthenticationError:  # Its text may quote the key.
        raise CourseError("The provider refused the key. Run `course doctor`.") from None
    except (openai.OpenAIError, ModelError) as error:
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
