"""A help desk to practice on. It stands for a company's ticket system, and forgets on a restart.

It has no users, so serve it on loopback only: python -m uvicorn helpdesk:app --port 8100
"""

from copy import deepcopy
from typing import Annotated, Literal

from fastapi import Body, FastAPI, Header, HTTPException
from pydantic import BaseModel

Status = Literal["open", "refunded", "with a person"]


class Ticket(BaseModel):
    customer: str
    subject: str
    euros: int = 0
    days_since_delivery: int = 0
    status: Status = "open"


app = FastAPI()
SAMPLES = {
    101: Ticket(customer="me", subject="The kettle leaks", euros=40, days_since_delivery=5),
    102: Ticket(customer="me", subject="The toaster is ugly", euros=35, days_since_delivery=45),
    103: Ticket(customer="me", subject="The oven is dented", euros=420, days_since_delivery=10),
    104: Ticket(customer="bob", subject="The pan is bent", euros=25, days_since_delivery=3),
    105: Ticket(customer="ana", subject="The teapot is cracked", euros=18, days_since_delivery=12),
    106: Ticket(customer="ana", subject="The blender is loud", euros=60, days_since_delivery=20),
}
tickets = deepcopy(SAMPLES)
done: dict[str, int] = {}  # Each Idempotency-Key, with the ticket that it opened or refunded.


# The routes are `async` and never wait, so that no two of them run at once.
@app.get("/tickets")
async def list_tickets() -> dict[int, Ticket]:
    return tickets


@app.get("/tickets/{number}")
async def read(number: int) -> Ticket:
    if number not in tickets:
        raise HTTPException(404, "There is no such ticket.")
    return tickets[number]


@app.post("/tickets")
async def open_ticket(ticket: Ticket, idempotency_key: Annotated[str, Header()]) -> int:
    number = done.setdefault(idempotency_key, max(tickets) + 1)
    tickets.setdefault(number, ticket)
    return number


@app.patch("/tickets/{number}")
async def set_status(number: int, status: Annotated[Status, Body(embed=True)]) -> Ticket:
    ticket = await read(number)
    if ticket.status == "refunded":
        raise HTTPException(409, "The ticket is closed.")
    ticket.status = status
    return ticket


@app.post("/tickets/{number}/refund")
async def refund(number: int, idempotency_key: Annotated[str, Header()]) -> Ticket:
    ticket = await read(number)
    if ticket.status == "refunded" and done.get(idempotency_key) != number:
        raise HTTPException(409, "The ticket is closed.")
    ticket.status, done[idempotency_key] = "refunded", number
    return ticket


@app.post("/reset")
async def reset() -> None:
    done.clear()
    tickets.clear()
    tickets.update(deepcopy(SAMPLES))
