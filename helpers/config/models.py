"""The one place that names the local models. After a change, see docs/recordings.md."""

REPOSITORY = "ibm-granite/granite-3.3-2b-instruct"
REVISION = "707f574c62054322f6b5b04b6d075f0a8f05e0f0"
QUANTIZATION = "q8_0"
NAME = REPOSITORY.split("/")[1].lower()
EMBEDDING_REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDING_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
EMBEDDING_NAME = EMBEDDING_REPOSITORY.split("/")[1].lower()
