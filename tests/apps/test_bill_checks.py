"""The clerk's checks, on readings that are right and on readings with one mistake."""

import re

import pytest
from bill_texts import DOUBTED, REFUNDS, RIGHT, kiosk

from apps.alfred.bills import checks
from apps.alfred.bills.paper import Paper

pytestmark = pytest.mark.slow


def objections(verdict):
    return " ".join([*verdict.doubts, *verdict.faults.values()])


def mistakes(bill):
    """Every other choice in the form, each line or cell as the supplier, and a shortened name."""
    paper, words = Paper(bill.pages), bill.supplier.split()
    for amount in paper.amounts:
        yield {"total": amount.printed}
        yield {"total": amount.printed, "taxes": []}
        yield {"taxes": [amount.printed]}
    yield from ({"date": date.printed} for date in paper.dates)
    yield from ({"supplier": line.text} for line in paper.lines)
    yield from ({"supplier": cell.strip()} for cell in re.split("[|:\n]", paper.text))
    yield from ({"supplier": " ".join(part)} for part in (words[1:], words[:-1], words[:4]))
    yield from ({"kind": kind} for kind in ("invoice", "credit note"))


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_reading_is_entered(name):
    bill = RIGHT[name]
    verdict = checks.check(bill.pages, bill.reading)
    row = " ".join(verdict.values[field] for field in ("date", "tax", "total", "currency"))
    assert (objections(verdict), verdict.values["supplier"], row) == ("", bill.supplier, bill.row)


@pytest.mark.parametrize("name", RIGHT)
def test_no_mistake_is_entered(name):
    bill = RIGHT[name]
    right = checks.check(bill.pages, bill.reading).values
    for mistake in mistakes(bill):
        verdict = checks.check(bill.pages, bill.reading | mistake)
        assert objections(verdict) or verdict.values == right, mistake


def test_the_checks_never_put_another_value_in_the_models_place():
    bill = RIGHT["a deposit"]
    verdict = checks.check(bill.pages, bill.reading | {"total": "400.00", "date": "13 Feb 2025"})
    assert (verdict.values["total"], verdict.values["date"]) == ("400.00", "2025-02-13")
    assert "left to pay" in verdict.faults["total"] and "Due" in verdict.faults["date"]


@pytest.mark.parametrize("doubt", DOUBTED)
def test_what_the_bill_does_not_settle_is_doubted(doubt):
    assert doubt in objections(checks.check(DOUBTED[doubt].pages, DOUBTED[doubt].reading))


@pytest.mark.parametrize("lines", REFUNDS)
def test_a_refund_that_the_model_takes_for_a_bill_is_negative_and_doubted(lines):
    verdict = checks.check(kiosk(lines).pages, kiosk(lines).reading)
    assert verdict.values["total"] == "-12.00" and "credit note" in objections(verdict)


@pytest.mark.parametrize(
    "label", ["Date de facture associée :", "Related invoice date:", "Linked invoice dated"]
)
def test_a_word_that_we_do_not_know_makes_a_label_weak(label):
    bill = kiosk(f"{label} 17/02/2025 ¦ Total 12.00")
    assert objections(checks.check(bill.pages, bill.reading)) == ""
    assert "13/04/2025" in objections(
        checks.check(bill.pages, bill.reading | {"date": "17/02/2025"})
    )


@pytest.mark.parametrize(
    ("mark", "is_entered"),
    [
        ("\n[unread]", True),
        ("\nTotal [unread]", False),
        (" [unread]", False),
        ("\f[unread]", False),
    ],
)
def test_an_unread_logo_is_let_pass_where_the_rest_bears_itself_out(mark, is_entered):
    bill = RIGHT["a deposit"]
    same_page, *more = mark.split("\f")
    pages = [bill.pages[0].replace("£600.00", f"£600.00{same_page}"), *more]
    assert (objections(checks.check(pages, bill.reading)) == "") == is_entered


def test_a_minus_sign_and_the_bills_own_words_make_a_credit_note():
    bill = kiosk("Gutschrift ¦ Total -12.00")
    verdict = checks.check(bill.pages, bill.reading)
    assert (verdict.values["total"], objections(verdict)) == ("-12.00", "")


def test_a_currency_in_words_beats_the_suppliers_country():
    bill = kiosk("ABN 00 000 ¦ Total $12.00 ¦ All prices are in U.S. dollars.")
    assert checks.check(bill.pages, bill.reading).values["currency"] == "USD"


def test_small_print_about_refunds_does_not_settle_a_minus_sign():
    bill = kiosk(
        "Receipt ¦ Total (12.00) ¦ Goods that arrive damaged are replaced, or else refunded."
    )
    assert "credit note" in objections(checks.check(bill.pages, bill.reading))
