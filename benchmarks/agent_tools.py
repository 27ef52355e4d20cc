"""The small world in which the benchmark's agent works. No model could guess its facts."""

from typing import Literal

from langchain_core.tools import BaseTool, tool
from pydantic import BaseModel

FILES = {
    "club.txt": "Club supper. The bill came to 414 pounds, for 9 diners.",
    "decor.txt": "Wallpaper for the hall: 23 rolls, 782 pounds in all.",
    "safe.txt": "The combination has moved to the file k42.txt.",
    "k42.txt": "The combination is 7305.",
    "trip.txt": "The times are in the file rail7.txt.",
    "rail7.txt": "The train leaves at 07:52.",
    "parcel.txt": "A parcel came this morning for Vicki.",
}
PRICES = {"oyster": 2.35, "quail": 6.45, "candle": 1.15, "napkin": 3.85}
STOCK = {"candles": 3, "napkins": 40, "quails": 14, "oysters": 26}
GUESTS = {"vicki": "G-317", "lucius": "G-904"}
ROOMS = {"G-317": "the Orchid room", "G-904": "the Tower room"}
CITIES = {"harvey": "Tromso", "lucius": "Busan", "vicki": "Quito"}
WEATHER = {
    "tromso": "snow, -7 C",
    "busan": "fog, 13 C",
    "quito": "hail, 11 C",
    "seoul": "sun, 24 C",
}


def _find(table: dict, wanted: str) -> object:
    found = (value for key, value in table.items() if key.rstrip("s").lower() in wanted.lower())
    return next(found, f"Error: {wanted} is not known.")


def read_file(path: str) -> object:
    """Read a text file."""
    return FILES.get(path, f"Error: no such file. The files are: {', '.join(FILES)}.")


def multiply(a: float, b: float) -> float:
    """Multiply a by b."""
    return round(a * b, 4)


def divide(a: float, b: float) -> object:
    """Divide a by b."""
    return round(a / b, 4) if b else "Error: b is zero."


def price_of(item: str) -> object:
    """Give the price of one item, in pounds."""
    return _find(PRICES, item)


def count_stock(item: str) -> object:
    """Count how many of an item are in stock."""
    return _find(STOCK, item)


def order(item: str, quantity: int) -> str:
    """Order more of an item."""
    return f"Ordered {quantity} x {item}."


def guest_id(name: str) -> object:
    """Find a guest's id from their name."""
    return _find(GUESTS, name)


def room_of(guest_id: str) -> object:
    """Give a guest's room, from their id."""
    return _find(ROOMS, guest_id)


def city_of(person: str) -> object:
    """Give the city that a person is in."""
    return _find(CITIES, person)


def weather(city: str) -> object:
    """Give the weather in a city."""
    return _find({**WEATHER, "서울": WEATHER["seoul"]}, city)


def book_taxi(time: str) -> str:
    """Book a taxi for a time, such as 09:30."""
    return (
        "Taxi booked for 18:40." if "18:40" in time else "Error: none then. The next is at 18:40."
    )


def reserve_table(number: int) -> str:
    """Reserve a table by its number."""
    return "Table 8 is now yours." if number == 8 else "Error: it is taken. Only table 8 is free."


def who_is_on_duty() -> str:
    """Name the member of staff who is on duty."""
    return "Lucius"


class Heating(BaseModel):
    room: Literal["library", "kitchen", "hall"]
    degrees: int


def set_heating(setting: Heating, until: str | None = None) -> str:
    """Set a room's temperature, until a time if one is given."""
    return f"The {setting.room} is set to {setting.degrees}."


TOOLS: dict[str, BaseTool] = {
    function.__name__: tool(function)
    for function in (
        *(read_file, multiply, divide, price_of, count_stock, order, guest_id, room_of),
        *(city_of, weather, book_taxi, reserve_table, who_is_on_duty, set_heating),
    )
}
