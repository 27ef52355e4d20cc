"""Record what an agent's model and tools answer, and replay it with no key and no network."""

from .entries import Call
from .errors import NO_RECORDING_CODE, ReplayError
from .matching import DATE, TIME, UUID
from .serving import serve

__all__ = ["DATE", "NO_RECORDING_CODE", "TIME", "UUID", "Call", "ReplayError", "serve"]
