"""The names by which the local model's server knows its two models."""

NAME = "granite-3.3-2b-instruct"
EMBEDDING_NAME = "all-minilm-l6-v2"
