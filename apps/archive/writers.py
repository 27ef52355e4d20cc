"""One function for each kind of paper. It files the papers, and asks questions about them."""

import datetime
from typing import Any, NamedTuple

from apps.archive.desk import YEARS, Desk, half_of, month_of, words

VISITS = 52


class Room(NamedTuple):
    """A room, and what two papers establish about the machine in it."""

    name: str
    interval: str
    sources: tuple[str, str]


def contracts(desk: Desk) -> None:
    """Five versions of each contract. Only the last is in force, and its text does not say so."""
    book = words("contracts")
    for number, service in enumerate(book["services"]):
        previous = None
        notices = desk.shuffled(book["notices"])
        for version, first_year in enumerate(YEARS[::2]):
            date = desk.day(first_year + desk.number(0, 1))
            low = service["fee"] * (10 + version) // 10
            fee, notice = desk.pounds(low, low + 40), notices[version]
            terms = {"start": month_of(date), "fee": fee, "notice": notice}
            text = desk.write(
                book["contract"],
                **{**service, **terms},
                clauses=" ".join(desk.some(book["clauses"], 2)),
                replaces=desk.write(book["replaces"]) if previous else "",
            )
            previous = desk.file(
                title=f"Agreement for {service['service']}",
                kind="contract",
                date=date,
                sender=service["firm"],
                subject=service["subject"],
                text=text,
                replaces=previous,
            )
        assert previous
        for question, answer in [(book["ask_fee"], fee), (book["ask_notice"], notice)]:
            text = desk.write(question, **service)
            desk.ask("current", text, answer, previous, half=half_of(number))


def bills(desk: Desk) -> None:
    """A bill each quarter, all alike, and for some a reminder that repeats it."""
    book = words("bills")
    for supplier in book["suppliers"]:
        reading = desk.number(10_000, 40_000)
        dates = [desk.day(year, month) for year in YEARS for month in (1, 4, 7, 10)]
        turns = desk.shuffled(range(len(dates)))
        for date, turn in zip(dates, turns, strict=True):
            total = desk.pounds(*supplier["totals"])
            used = int(total.strip("£").replace(",", "")) * 100 // supplier["pence"]
            reading += used
            values = {**supplier, "month": month_of(date), "total": total}
            filed = {"sender": supplier["firm"], "subject": supplier["subject"]}
            text = desk.write(book["bill"], **values, used=used, reading=reading)
            title = f"Your {supplier['subject']} bill"
            bill = desk.file(title=title, kind="invoice", date=date, text=text, **filed)
            if turn < 8:
                question = desk.write(book["ask"], **values)
                desk.ask("dated", question, total, bill, half=half_of(turn))
            elif turn < 16:
                later = date + datetime.timedelta(days=35)
                text = desk.write(book["reminder"], **values)
                desk.file(title=f"{title}: reminder", kind="letter", date=later, text=text, **filed)


def wine(desk: Desk) -> None:
    """Invoices that differ in little but one rare name."""
    book = words("wine")
    names = [f"{start}{end}" for start in book["starts"] for end in book["ends"]]
    for number, name in enumerate(desk.shuffled(names)):
        total = desk.pounds(300, 1500)
        invoice = desk.file(
            title="Invoice for wine",
            kind="invoice",
            date=desk.day(desk.pick(YEARS)),
            sender=book["firm"],
            subject="wine",
            text=desk.write(book["invoice"], name=name, total=total, bin=desk.number(1, 60)),
        )
        if number < 20:
            question = desk.write(book["ask"], name=name)
            desk.ask("name", question, total, invoice, half=half_of(number))


def appliances(desk: Desk) -> list[Room]:
    """A letter says which model went into which room. Its manual never names the room."""
    book = words("appliances")
    rooms, left_for_minutes = iter(desk.shuffled(book["rooms"])), []
    numbers = iter(desk.shuffled(range(110, 990, 10)))
    for number, machine in enumerate(book["machines"]):
        for copy, weeks in enumerate(desk.shuffled(range(2, 14))[:3]):
            model = f"{machine['maker']} {desk.pick('KMRTVX')}{next(numbers)}"
            room, interval = next(rooms), f"{weeks} weeks"
            values = {**machine, "model": model, "room": room, "interval": interval}
            filed = {"date": desk.day(desk.pick(YEARS[:7])), "subject": "appliances"}
            letter = desk.file(
                title="Delivery and installation",
                kind="letter",
                sender=book["shop"],
                text=desk.write(book["delivery"], **values),
                **filed,
            )
            manual, _ = [
                desk.file(
                    title=f"{model} {machine['name']}: {page}",
                    kind="manual",
                    sender=machine["maker"],
                    text=desk.write(book[page], **values),
                    **filed,
                )
                for page in ("care", "faults")
            ]
            if copy == 0:
                left_for_minutes.append(Room(room, interval, (letter, manual)))
            else:
                question = desk.write(book["ask"], **values)
                desk.ask("multi_step", question, interval, letter, manual, half=half_of(number))
    return left_for_minutes


def minutes(desk: Desk, rooms_to_keep: list[Room]) -> None:
    """One long book. It has a meeting for each quarter, with one decision among the routine."""
    book = words("minutes")
    keepers = list(zip(book["keepers"], rooms_to_keep, strict=True))
    dates = [desk.day(year, month) for year in YEARS for month in (2, 5, 8, 11)]

    def meeting(date: datetime.date, decision: str) -> str:
        items = desk.shuffled([decision, *desk.some(book["routine"], 3)])
        present = ", ".join(desk.some(book["staff"], 3))
        opening = desk.write(book["opening"], month=month_of(date), present=present)
        return "\n".join([opening, *items])

    # The last meetings give out the rooms, when every machine has been installed.
    decisions = desk.shuffled([item["says"] for item in book["decisions"]])
    decisions += [desk.write(book["keeps"], keeper=name, room=room.name) for name, room in keepers]
    source = desk.file(
        title="Minute book",
        kind="minutes",
        date=dates[-1],
        sender="Alfred",
        subject="staff",
        text="\n\n".join(meeting(*each) for each in zip(dates, decisions, strict=True)),
    )
    for number, (keeper, room) in enumerate(keepers):
        question = desk.write(book["ask"], keeper=keeper)
        desk.ask("multi_step", question, room.interval, source, *room.sources, half=half_of(number))
    for number, item in enumerate(book["decisions"]):
        if "ask" in item:
            desk.ask("paraphrase", item["ask"], item["answer"], source, half=half_of(number))


def letters(desk: Desk) -> None:
    """Letters from family and neighbours, each with one piece of news."""
    book = words("letters")
    for number, item in enumerate(book["news"]):
        before, *after = desk.some(book["chat"], 3)
        sender = desk.pick(book["senders"])
        text = desk.write(
            book["letter"], before=before, news=item["says"], after=" ".join(after), sender=sender
        )
        letter = desk.file(
            title=desk.write(book["title"]),
            kind="letter",
            date=desk.day(desk.pick(YEARS)),
            sender=sender,
            subject="family",
            text=text,
        )
        desk.ask("paraphrase", item["ask"], item["answer"], letter, half=half_of(number))


def korean_letters(desk: Desk) -> None:
    book = words("korean")
    orders = [(tea, year) for tea in book["teas"] for year in desk.shuffled(YEARS)[:4]]
    for number, (tea, year) in enumerate(desk.shuffled(orders)):
        values = {"tea": tea, "year": year, "price": f"{101 + 7 * number},000원"}
        letter = desk.file(
            title=f"{tea} 발송 안내",
            kind="letter",
            date=desk.day(year),
            sender=book["firm"],
            subject="tea",
            text=desk.write(book["letter"], **values),
            language="ko",
        )
        if number < 12:
            question = desk.write(book["ask"], **values)
            desk.ask("korean", question, values["price"], letter, half=half_of(number))


def visits(desk: Desk) -> None:
    book = words("visits")
    for trade in book["trades"]:
        _visits_of(desk, book, trade)


def _visits_of(desk: Desk, book: dict[str, Any], trade: dict[str, Any]) -> None:
    """One firm's reports. No question is about them: they are what a search must pass over."""
    months = desk.shuffled([(year, month) for year in YEARS for month in range(1, 13)])
    events = trade["events"] + [None] * (VISITS - len(trade["events"]))
    for (year, month), event in zip(sorted(months[:VISITS]), desk.shuffled(events), strict=True):
        cost = desk.pounds(400, 3900)
        work = desk.some(trade["routine"], 4 if event else 5)
        if event:
            work.insert(desk.number(1, 3), event.format(cost=cost))
        text = desk.write(
            book["report"],
            work=" ".join(work),
            aside=desk.some(book["asides"], 1)[0],
            fee=f"£{desk.number(45, 95)}",
            signed=trade["signed"],
        )
        desk.file(
            title=desk.write(trade["title"]),
            kind="report",
            date=desk.day(year, month),
            sender=trade["firm"],
            subject=trade["subject"],
            text=text,
        )


def unanswerable(desk: Desk) -> None:
    for number, item in enumerate(words("unanswerable")["questions"]):
        desk.ask("unanswerable", item["ask"], None, half=half_of(number))
