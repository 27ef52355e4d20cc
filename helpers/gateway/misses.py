"""What a learner is told about a request that has no recording."""

from agent_replay.misses import NO_RECORDING

__all__ = ["ADVICE", "ANSWERED_LIVE", "NO_RECORDING"]  # Earlier copies of the chef import the last.
ADVICE = (
    "If you changed nothing, cells may have run twice or out of order: Restart and Run All.\n"
    "For prompts of your own, go live: run `make model`, or set COURSE_PROVIDER in .env."
)
PINNED = (
    "You are live, but this model was made with course.recorded(), so that it always replays.\n"
    "For a prompt of your own, use the lesson's `model`, or course.chat_model()."
)
NO_EMBEDDER = (
    "Your provider has no embedding model here, and the recordings hold only the lesson's texts.\n"
    "Set COURSE_EMBEDDING_MODEL to one that it has, or run `make model`."
)
ANSWERED_LIVE = (
    "This request has no recording, so the local model is answering it, and any others like it."
)
