"""The cross-encoder, a BERT of six layers. NumPy runs it, so that the course needs no PyTorch."""

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

NAME = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
LAYERS, HEADS, MAX_TOKENS = 6, 12, 512


class CrossEncoder:
    """Downloads 90 MB the first time. It reads no more than 512 tokens of a question and a text."""

    def __init__(self) -> None:
        self._weights = load_file(hf_hub_download(NAME, "model.safetensors", revision=REVISION))
        tokenizer = Tokenizer.from_file(hf_hub_download(NAME, "tokenizer.json", revision=REVISION))
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()

    def score(self, question: str, text: str) -> float:
        tokens = self._tokenizer.encode((question, text))
        x = self._weights["bert.embeddings.word_embeddings.weight"][tokens.ids]
        x += self._weights["bert.embeddings.token_type_embeddings.weight"][tokens.type_ids]
        x += self._weights["bert.embeddings.position_embeddings.weight"][: len(x)]
        x = self._normalized(x, "bert.embeddings")
        for number in range(LAYERS):
            layer = f"bert.encoder.layer.{number}"
            x = self._added(x, self._attend(x, layer), f"{layer}.attention.output")
            wide = _gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._added(x, wide, f"{layer}.output")
        pooled = np.tanh(self._linear(x[0], "bert.pooler.dense"))
        return float(self._linear(pooled, "classifier")[0])

    def _attend(self, x: np.ndarray, layer: str) -> np.ndarray:
        query, key, value = (
            self._linear(x, f"{layer}.attention.self.{part}").reshape(len(x), HEADS, -1)
            for part in ("query", "key", "value")
        )
        scores = query.transpose(1, 0, 2) @ key.transpose(1, 2, 0) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return (shares @ value.transpose(1, 0, 2)).transpose(1, 0, 2).reshape(x.shape)

    def _added(self, x: np.ndarray, change: np.ndarray, name: str) -> np.ndarray:
        return self._normalized(x + self._linear(change, f"{name}.dense"), name)

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalized(self, x: np.ndarray, name: str) -> np.ndarray:
        x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-12)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return x * scale + shift


def _gelu(x: np.ndarray) -> np.ndarray:
    """The usual approximation, since NumPy has no erf."""
    return 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
