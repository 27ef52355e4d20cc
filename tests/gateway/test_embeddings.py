import os

import openai
import pytest
from langchain_openai import OpenAIEmbeddings

import helpers


def embed(*texts):
    course = helpers.setup("00")
    options = {"check_embedding_ctx_length": False, **course.embedding_server}
    return OpenAIEmbeddings(model=course.embedding_model, **options).embed_documents([*texts])


def test_embeddings_are_recorded_replayed_and_never_served_for_another_text(local):
    os.environ["COURSE_ON_MISS"] = "record"
    assert embed("tea", "coffee") == [[3, 1], [6, 1]]
    os.environ["COURSE_ON_MISS"] = "fail"
    assert embed("tea", "coffee") == [[3, 1], [6, 1]] and len(local.calls) == 1
    with pytest.raises(openai.BadRequestError, match=r"input\[1\] is .*cocoa"):
        embed("tea", "cocoa")


def test_a_provider_with_no_embedding_model_falls_back_on_the_courses_own(local):
    os.environ.update(COURSE_PROVIDER="huggingface", HF_TOKEN="hf_key", COURSE_BASE_URL=local.url)
    embed("tea")
    os.environ["COURSE_EMBEDDING_MODEL"] = "theirs"
    embed("tea")
    assert local.calls == [
        {"path": "/v1/embeddings", "key": "unused", "model": "all-minilm-l6-v2"},
        {"path": "/v1/embeddings", "key": "hf_key", "model": "theirs"},
    ]
