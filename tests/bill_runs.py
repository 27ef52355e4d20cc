"""What the tests of the whole clerk share: a bill, a scripted model and the sheet's rows."""

import csv

from bill_texts import RIGHT

GOOD = RIGHT["a deposit"]
VALUES = {"supplier": "Fern Catering Ltd", "date": "2025-01-14", "currency": "GBP"}
VALUES |= {"net": "500.00", "tax": "100.00", "total": "600.00"}
INVOICE = VALUES | {"number": "31", "paid": "200.00", "payable": "400.00"}


class Scripted:
    """A model that gives these readings in turn, and notes what it is asked."""

    def __init__(self, *readings):
        self.readings, self.forms, self.last_messages = list(readings), [], []

    def with_structured_output(self, form):
        self.forms.append(form.model_json_schema()["properties"])
        return self

    def invoke(self, messages):
        self.last_messages.append(messages[-1][1])
        return self.readings.pop(0)


def rows(path="accounts.csv"):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return {row["file"]: row for row in csv.DictReader(file)}
