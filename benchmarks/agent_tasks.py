"""The agent benchmark's cases, written and labelled by a model before any was run.

The constraint may be tuned on TUNING. Once it has been tuned on HELD_OUT, write new ones.
"""

from typing import NamedTuple

EIGHT = "read_file multiply price_of count_stock guest_id room_of city_of weather"
HANGUL = "[가-힣]{2}"


class Task(NamedTuple):
    kind: str
    tools: str
    turns: str  # What the user says, with " / " between turns.
    results: list[str]  # How some tool result must begin, for each. None at all means no call.
    answer: str  # A pattern that the last reply must hold.
    forbidden: str = ""  # A tool that must not run.


# fmt: off
TUNING = [
    Task("chain", "read_file divide", "Read club.txt. What does each diner pay?", ["46.0"], "46"),
    Task("chain", "price_of multiply", "What would 23 oysters cost?", ["54.05"], "54.05"),
    Task("chain", "guest_id room_of", "Where does Vicki sleep?", ["the Orchid"], "Orchid"),
    Task("chain", "read_file", "What is the combination? Look in safe.txt.",
         ["The combination is"], "7305"),
    Task("chain", "count_stock order", "If we have fewer than 10 candles, order 20.",
         ["3", "Ordered 20"], "20"),
    Task("chain", "multiply divide", "Multiply 613 by 47, and divide that by 4.",
         ["7202.75"], "7,?202.75"),
    Task("chain, error", "book_taxi", "Book a taxi for 18:00, or the next one after that.",
         ["Taxi booked"], "[68]:40"),
    Task("chain, eight tools", EIGHT, "What is the weather where Harvey is?", ["snow"], "snow"),
    Task("eight tools", EIGHT, "How many napkins do we have?", ["40"], "40"),
    Task("two calls", "multiply divide", "What is 37 times 41? Also, what is 989 divided by 23?",
         ["1517", "43"], "1,?517.*43"),
    Task("turns", "count_stock multiply", "How many quails are in stock? / Multiply that by 185.",
         ["2590"], "2,?590"),
    Task("withheld", "count_stock order", "Order 30 napkins, but only if we have fewer than 12.",
         ["40"], "40|enough|more than|no need", "order"),
    Task("nested", "set_heating weather", "Set the library to 21 degrees.",
         ["The library is set to 21"], "21"),
    Task("no tool", "multiply read_file", "Good evening!", [], "evening|hello"),
    Task("no tool", "weather price_of", "Who wrote Hamlet?", [], "Shakespeare"),
    Task("Korean", "weather", "서울 날씨가 어때요?", ["sun"], f"(?=.*{HANGUL}).*24"),
]
HELD_OUT = [
    Task("chain", "read_file divide", "How much is one roll of wallpaper? The bill is decor.txt.",
         ["34.0"], "34"),
    Task("chain", "price_of multiply", "Work out the cost of 58 napkins.", ["223.3"], "223.3"),
    Task("chain", "who_is_on_duty guest_id", "What is the id of whoever is on duty?",
         ["G-904"], "G-904"),
    Task("chain", "read_file", "When does the train leave? Begin with trip.txt.",
         ["The train leaves"], "0?7:52"),
    Task("chain", "count_stock order", "Check the quails, and order 12 if there are fewer than 25.",
         ["14", "Ordered 12"], "12"),
    Task("chain", "read_file guest_id room_of",
         "parcel.txt says who a parcel is for. To which room should I take it?",
         ["the Orchid"], "Orchid"),
    Task("chain, error", "reserve_table", "Reserve table 3, or another if that cannot be had.",
         ["Table 8 is now"], "8"),
    Task("chain, eight tools", EIGHT, "Tell me the weather in the city that Vicki is in.",
         ["hail"], "hail"),
    Task("eight tools", EIGHT, "Which city is Lucius in?", ["Busan"], "Busan"),
    Task("two calls", "price_of city_of", "How much is an oyster? And which city is Harvey in?",
         ["2.35", "Tromso"], "(?=.*Tromso).*2.35"),
    Task("turns", "guest_id room_of", "Look up the id of Lucius. / Now find his room.",
         ["the Tower"], "Tower"),
    Task("withheld", "count_stock order", "Should the quails be below 5, order 18 of them.",
         ["14"], "14|enough|more than|no need|not below", "order"),
    Task("nested", "set_heating order", "Heat the kitchen to 19 degrees until 08:30.",
         ["The kitchen is set to 19"], "19"),
    Task("no tool", "weather reserve_table", "Good night, and sleep well.", [], r"\w"),
    Task("no tool", "price_of multiply", "Which planet is nearest to the sun?", [], "Mercury"),
    Task("Korean", "multiply weather", "347 곱하기 29는 얼마예요?",
         ["10063"], f"(?=.*{HANGUL}).*10,?063"),
]

# With no tools. None of these was tuned on.
CHAT = {
    "Which gas do plants take from the air? Two words.": "carbon dioxide",
    "Who painted the Mona Lisa? Give only the name.": "Leonardo|Vinci",
    "Translate into French, and add nothing: the red apple": "pomme rouge",
    "Write 'quiet house' in capital letters, and add nothing.": r"^\W*(?-i:QUIET HOUSE)\W*$",
    "Ann is older than Bo, and Bo is older than Cy. Who is youngest? Only the name.": r"^\W*Cy\W*$",
    "What day comes two days after Friday? One word.": r"^\W*Sunday\W*$",
    "My train leaves at 9:15 and takes 50 minutes. When does it arrive? Only the time.": "10:05",
    "일본의 수도는 어디인가요? 한 단어로 답하세요.": "도쿄",
}
EXTRACTION = {  # A booking's name, guests and day.
    "Table for four on Friday, name of Okafor.": ("Okafor", 4, "Friday"),
    "This is Mrs Lindqvist. My husband and I will come on Monday.": ("Lindqvist", 2, "Monday"),
    "Tanaka here: not Tuesday after all but Thursday, still 6 of us.": ("Tanaka", 6, "Thursday"),
    "A dozen guests this Saturday. Book it under Moreau.": ("Moreau", 12, "Saturday"),
    "Ibarra, Sunday, 8 pm, 3 people.": ("Ibarra", 3, "Sunday"),
    "We were five, but one is ill. Wednesday, for Novak.": ("Novak", 4, "Wednesday"),
}
JUDGING = [  # A fact, a statement that agrees with it, and one that does not.
    ("The shop shuts at 17:00.", "It closes at five in the afternoon.", "It closes at seven."),
    ("Mia lent Tom a book.", "Tom borrowed a book from Mia.", "Mia borrowed a book from Tom."),
    ("There are 12 chairs.", "We have a dozen chairs.", "We have twenty chairs."),
    ("The parcel has not come.", "The parcel is still to arrive.", "The parcel has come."),
    ("The soup has no meat in it.", "The soup is free of meat.", "The soup has ham in it."),
    ("The fee rose from 40 to 45.", "The fee went up by 5.", "The fee fell to 40."),
]
# fmt: on
