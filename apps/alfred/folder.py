"""One question put to Alfred about every document in a folder, with a line of JSON for each."""

import os
from pathlib import Path

from langchain_core.exceptions import ModelAuthenticationError
from langgraph.errors import GraphRecursionError
from tqdm import tqdm

from agent_replay import NO_RECORDING_CODE
from helpers import CourseError

from .agent import Alfred, failed_reads
from .answers import AnswersFile, Line, read_lines
from .files import files_in, fingerprint, only_run
from .replies import CutOffError

CAUSES = {
    NO_RECORDING_CODE: "The recordings have no answer to this. Run `make model`, or go live.",
    "context_length_exceeded": "The request is too long for the model.",
    "settings_changed": "The settings in .env changed during the run. Run this again.",
    "reply_cut_off": "The model's reply was cut off by a limit on tokens.",
}


def read_folder(alfred: Alfred, folder: Path, question: str, output: Path) -> int:
    """Write a JSON line for each document not yet answered. Return how many failed."""
    if not question.strip():
        raise CourseError("The question is empty.")
    files = {name: file for name, file in files_in(folder).items() if not _is_same(file, output)}
    if not files:
        raise CourseError(f"There are no files in {folder}.")
    with only_run(output):
        return _answer(alfred, files, str(folder.resolve()), question, output)


def _is_same(file: Path, output: Path) -> bool:
    return output.exists() and os.path.exists(file) and file.samefile(output)


def _answer(
    alfred: Alfred, files: dict[str, Path], folder: str, question: str, output: Path
) -> int:
    digests = {name: fingerprint(file) for name, file in files.items()}
    readable = {name for name, file in files.items() if digests[name] != str(file)}
    lines = read_lines(output)
    for line in lines:
        if "sha256" not in line and (name := line["document"]) in readable:
            # The first format has no digest. A file that is newer than its answer has changed.
            unchanged = files[name].stat().st_mtime <= output.stat().st_mtime
            line["sha256"] = digests[name] if unchanged else ""
    asked = [line for line in lines if line["question"] == question]
    answered = {(line["document"], line.get("sha256")) for line in asked if "answer" in line}
    due = {name: file for name, file in files.items() if (name, digests[name]) not in answered}

    def is_outdated(line: Line) -> bool:
        """A failure, or an answer about this very file before it was edited."""
        name = line["document"]
        if line["question"] != question or name not in files:
            return False
        if "answer" not in line:
            return line.get("folder", folder) == folder
        return line.get("folder") == folder and name in due and name in readable

    answers = AnswersFile(output, [line for line in lines if not is_outdated(line)])
    failures = 0
    for name, file in tqdm(due.items(), unit="document", disable=None):
        outcome = _ask(alfred, question, file)
        if "error" in outcome:
            failures += 1
        source = {"folder": folder, "sha256": digests[name] if name in readable else ""}
        answers.add({"document": name, "question": question, **outcome, **source})
    done = len(files) - len(due)
    print(f"{len(due) - failures} answered, {failures} failed, {done} done before. See {output}.")
    return failures


def _ask(alfred: Alfred, question: str, file: Path) -> dict[str, str]:
    try:
        messages = alfred.ask(question, file)
    except ModelAuthenticationError:
        raise CourseError("The provider refused the key. Run `course doctor`.") from None
    except CutOffError as error:
        return {"error": str(error)}
    except GraphRecursionError:
        return {"error": "Alfred kept calling tools and gave no answer."}
    except Exception as error:  # The providers' clients share no class of error.
        return {"error": _in_our_words(error)}
    if failed_reads(messages):
        return {"error": messages[-1].text.removeprefix("I am sorry. ")}
    if "extract_text" not in [message.name for message in messages]:
        return {"error": "Alfred answered without opening the document. Reword the question."}
    return {"answer": messages[-1].text} if messages[-1].text else {"error": "The reply was empty."}


def _in_our_words(error: Exception) -> str:
    """A server's own words are never kept or shown, since they may quote the key."""
    if cause := CAUSES.get(str(getattr(error, "code", ""))):
        return cause
    # Google's errors hold the status in their cause.
    status = getattr(error, "status_code", None) or getattr(error.__cause__, "code", None)
    http = f" (HTTP {status})" if isinstance(status, int) else ""
    return f"Alfred failed with {type(error).__name__}{http}. Run `course doctor`."
