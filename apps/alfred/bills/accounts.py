"""From a folder of bills to a spreadsheet, with a person to settle the doubts if they wish."""

from pathlib import Path

from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError

from . import sheet
from .checks import FIELDS
from .clerk import Entry
from .ledger import Ledger, bills_in, open_ledger
from .repeats import COPY, DEPOSIT, OTHER_VERSION

PROMPT = "Enter to skip, 'ok' if the values are right, FIELD=VALUE to change one, or 'quit': "


def ledger_of(output: Path) -> Path:
    return output.with_name(f".{output.name}.sqlite")


def make_accounts(
    model: BaseChatModel, folder: str | Path, output: str | Path, review: bool = False
) -> dict[str, Entry]:
    folder, output = (Path(str(path)).expanduser() for path in (folder, output))
    files = bills_in(folder)
    sheet.require_ours(output)  # Both before any model is paid.
    output.parent.mkdir(parents=True, exist_ok=True)
    with open_ledger(ledger_of(output), model) as ledger:
        in_sheet = sheet.files_listed(output) or []
        gone = ledger.add(folder, files, in_sheet)
        for path in gone:
            print(f"{path!r} was removed or replaced, so its row is left out.")
        for entry in ledger.entries().values() if review else []:
            # A second copy of a file has no entry of its own, and so nothing to correct.
            if entry["doubts"] and "pages" in entry and not _ask_about(ledger, entry):
                break
        entries = ledger.entries()
        sheet.write(entries, output, keep_old=bool(gone) or len(entries) < len(in_sheet))
    doubted = [name for name, entry in entries.items() if entry["doubts"]]
    print(f"{len(entries)} rows in {output}, {len(doubted)} in doubt.")
    return entries


def _ask_about(ledger: Ledger, entry: Entry) -> bool:
    """False if the person wants to stop. Each answer is saved as soon as it is whole."""
    values, doubts = dict.fromkeys(FIELDS, "") | entry.get("values", {}), entry["doubts"]
    print(f"\n{entry['file']}")
    for field, value in values.items():
        print(f"  {field:9}{value:28}{entry.get('quotes', {}).get(field, '')}")
    is_repeat = doubts[-1].startswith((COPY, DEPOSIT, OTHER_VERSION))
    was_shown_copy = entry.get("is_no_copy", False) or is_repeat
    while doubts:
        print(*(f"  ? {doubt}" for doubt in doubts), sep="\n")
        try:
            typed = input(PROMPT).strip()
        except (EOFError, KeyboardInterrupt):
            return False
        field, equals, value = (part.strip() for part in typed.partition("="))
        if typed.lower() in ("", "quit"):
            return not typed
        if equals and field.lower() in FIELDS:
            values[field.lower()] = value.upper() if field.lower() == "currency" else value
        elif typed.lower() != "ok":
            print(f"  The fields are {', '.join(FIELDS)}.")
            continue
        try:
            answer = {"accept": not equals, "is_no_copy": not equals and was_shown_copy}
            doubts = ledger.correct(entry["file"], **values, **answer)
        except ValidationError as error:
            wrong = ", ".join(str(each["loc"][0]) for each in error.errors())
            doubts = [f"Not saved until you give: {wrong}. Write 2025-03-15, 1234.50 and EUR."]
    return True
