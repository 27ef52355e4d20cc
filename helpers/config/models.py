"""The names by which the local model's server knows its models."""

NAME, LARGER = "granite-3.3-2b-instruct", "granite-3.3-8b-instruct"
SIZES = {"2b": NAME, "8b": LARGER}
EMBEDDING_NAME = "all-minilm-l6-v2"


def is_ours(name: object) -> bool:
    return name in (NAME, LARGER)


def command_for(name: str) -> str:
    return "`make model SIZE=8b`" if name == LARGER else "`make model`"
