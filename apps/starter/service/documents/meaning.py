"""Text as a vector, from a small model that runs on this machine. It knows English."""

import os
from functools import cache
from typing import Any

import numpy as np

# all-MiniLM-L6-v2 (Apache-2.0, 90 MB), as ONNX. At a fixed revision, it is fetched only once.
NAME, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
SIZE, MAX_TOKENS = 384, 256


@cache
def model() -> tuple[Any, Any]:
    # Else each of these reports to its maker. Both read the setting as they are imported.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    import onnxruntime  # type: ignore[import-untyped]
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation

    try:
        weights, words = (
            hf_hub_download(NAME, name, revision=REVISION)
            for name in ("onnx/model.onnx", "tokenizer.json")
        )
    except Exception as error:
        advice = "Allow huggingface.co once, or search by words alone: by_meaning=False"
        raise OSError(f"The search's model, {NAME}, could not be fetched. {advice}.") from error
    tokenizer: Any = Tokenizer.from_file(words)
    tokenizer.truncation, tokenizer.padding = Truncation(max_length=MAX_TOKENS), None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A long file must leave the other cores to the users.
    return tokenizer.compile(), onnxruntime.InferenceSession(weights, options)


def embed(text: str) -> np.ndarray:
    """Its length is 1, so the product of two is their cosine."""
    tokenizer, session = model()
    ids = np.array([tokenizer.encode(text.encode(errors="replace").decode()).ids], dtype=np.int64)
    given = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vector = session.run(None, {"input_ids": ids, **given})[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


def understands(text: str) -> bool:
    """To this model, all texts in another script look alike."""
    letters = [each for each in text if each.isalpha()]
    return sum(each.isascii() for each in letters) > len(letters) / 2
