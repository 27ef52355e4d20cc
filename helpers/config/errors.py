"""The one error that the course raises."""


class CourseError(Exception):
    """Something that the learner can put right. The message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this instead of a traceback, which would only point into the course's code.
        return [f"\x1b[1;31m{type(self).__name__}\x1b[0m: {self}"]
