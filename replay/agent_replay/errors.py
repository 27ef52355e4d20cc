"""The errors that the replay raises, and sends to its clients."""

ERROR_TYPE = "replay_error"  # In each error's JSON, to tell ours from a provider's.
NO_RECORDING_CODE = "no_recording"


class ReplayError(Exception):
    """A message for people and a code for programs. Clients do not retry the usual status, 400."""

    def __init__(self, message: str, code: str = "invalid_request", status: int = 400) -> None:
        super().__init__(message)
        self.code, self.status = code, status
        self.headers: dict[str, str] = {}  # Of a model's own error, such as Retry-After.


class Dropped(ReplayError):
    """The real server's connection failed, so the client's is closed too, and it may try again."""
