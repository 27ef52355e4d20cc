"""The one error that the course raises."""

CHOOSE = "`import helpers; helpers.choose_provider()`"  # It works in a kernel that is new, too.


class CourseError(Exception):
    """Something that the learner can put right. The message names the cause and the fix."""

    def __init__(self, message: str, code: str = "invalid_request") -> None:
        super().__init__(message)
        self.code = code  # For a program that gets the error over HTTP.

    def _render_traceback_(self) -> list[str]:
        # IPython shows this instead of a traceback, which would only point into the course's code.
        return [f"\x1b[1;31m{type(self).__name__}\x1b[0m: {self}"]
