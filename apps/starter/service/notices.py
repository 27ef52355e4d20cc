"""What the service and its libraries tell the model, and how each is put to the user instead."""

import re

FAILED = "The tool failed, perhaps after it had acted. Tell the user, and do not try again."
NOT_STARTED = "The run was stopped before this call began. You may make it again."
CUT_SHORT = "This call was stopped before it finished, perhaps after it had acted."
NOT_REPEATED = "This call may have acted before a crash. The user chose not to run it again."
UNREACHABLE = "This tool cannot be reached just now. Nothing was done."
REFUSED = "(This message was refused.)"
WITHHELD = "The result was withheld."
EDITED = "The user changed this call before it ran."
UNWANTED = "They do not want it."
# Told only that a call was rejected, a small model may still report it as done.
NOT_DONE = "The call did not run, and nothing was done. Tell the user that you did not do it."
FOUND = "Answer only from these passages. If they hold no answer, say that the documents do not."
NOT_FOUND = (
    "The documents hold no answer, so you do not know. Do not say yes or no. "
    'Tell the user, in their language: "I could not find that in the documents."'
)
# How LangChain's own begin.
AT_THE_LIMIT, BAD_ARGUMENTS = "Model call limits exceeded", "Error invoking tool"

REWORDED = {
    FAILED: "The tool failed, perhaps after it had acted.",
    NOT_STARTED: "This was stopped before it began.",
    NOT_REPEATED: "This may have been done before an interruption, and was not repeated.",
    EDITED: "You changed this before it ran.",
    f"\n{NOT_DONE}": "",
    f"\n\n{FOUND}": "",
    NOT_FOUND: "Nothing was found in the documents.",
}
REPLACED = {
    rf"User rejected the tool call for `.*?` with reason: ({UNWANTED})?": "You rejected this. ",
    rf"(?s){BAD_ARGUMENTS} .*": "The tool could not take those values, so it did not run.",
    r"(?s)Error: \S+ is not a valid tool.*": "There is no such tool.",
    r"(?s)MCP tool '.*?' (failed|timed out|was refused).*": REWORDED[FAILED],
    rf"{AT_THE_LIMIT}: .*": "I stopped before I had an answer, since this took too many steps.",
}


def for_the_user(text: str) -> str:
    for told, shown in REWORDED.items():
        text = text.replace(told, shown)
    for pattern, shown in REPLACED.items():
        if found := re.match(pattern, text):
            return (shown + text[found.end() :]).strip()
    return text
