"""From a folder of bills to a spreadsheet, with a person to settle the doubts if they wish."""

from pathlib import Path

from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError

from . import sheet
from .clerk import Entry
from .evidence import FIELDS
from .ledger import Ledger, bills_in, open_ledger

PROMPT = "Enter to skip, 'ok' if the values are right, FIELD=VALUE to change one, or 'quit': "


def ledger_of(output: Path) -> Path:
    return output.with_name(f".{output.name}.sqlite")


def make_accounts(
    model: BaseChatModel, folder: str | Path, output: str | Path, review: bool = False
) -> dict[str, Entry]:
    folder, output = (Path(str(path)).expanduser() for path in (folder, output))
    bills_in(folder)
    sheet.require_ours(output)  # Both before any model is paid.
    output.parent.mkdir(parents=True, exist_ok=True)
    with open_ledger(ledger_of(output), model) as ledger:
        entries = ledger.process(folder, progress=True)
        if review:
            # A second copy of a file has no entry of its own, and so nothing to correct.
            due = {
                name: entry
                for name, entry in entries.items()
                if entry["doubts"] and "file" in entry
            }
            for name, entry in due.items():
                if not _ask_about(ledger, folder / name, entry):
                    break
            entries = ledger.process(folder)
        sheet.write(entries, output)
    doubted = sum(bool(entry["doubts"]) for entry in entries.values())
    print(f"{len(entries)} rows in {output}, {doubted} in doubt.")
    return entries


def _ask_about(ledger: Ledger, file: Path, entry: Entry) -> bool:
    """False if the person wants to stop. Each answer is saved as soon as it is whole."""
    values, doubts = dict.fromkeys(FIELDS, "") | entry.get("values", {}), entry["doubts"]
    print(f"\n{file}")
    for field, value in values.items():
        print(f"  {field:9}{value:28}{entry.get('quotes', {}).get(field, '')}")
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
            doubts = ledger.correct(file, accept=not equals, **values)
        except ValidationError as error:
            wrong = ", ".join(str(each["loc"][0]) for each in error.errors())
            doubts = [f"Not saved until you give: {wrong}. Write 2025-03-15, 1234.50 and EUR."]
    return True
