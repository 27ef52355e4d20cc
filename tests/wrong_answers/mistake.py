from typing import NamedTuple


class Mistake(NamedTuple):
    """A solution with `right` replaced by `wrong` must fail, with `hint` in the report."""

    right: str
    wrong: str
    hint: str
