"""Granite's published weights as one GGUF file, since Ollama cannot import them as they are."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Type
from gguf.utility import LocalTensor, SafetensorsLocal


def convert(folder: Path, output: Path, quantization: str) -> None:
    """Quantise, with one tensor in memory at a time. `output` appears only when whole."""
    config = json.loads((folder / "config.json").read_bytes())
    tensors: dict[str, LocalTensor] = {}
    for path in sorted(folder.glob("*.safetensors")):
        tensors |= SafetensorsLocal(path).tensors
    draft = output.with_suffix(".part")
    writer = gguf.GGUFWriter(draft, "granite")
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization.upper()}"])
    _add_architecture(writer, config)
    _add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    kinds = {name: _stored_as(name, tensor, quantization) for name, tensor in tensors.items()}
    for name, tensor in tensors.items():
        kind = kinds[name]
        size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
        new_name = f"{names[name.removesuffix('.weight')]}.weight"
        writer.add_tensor_info(new_name, tensor.shape, np.dtype(np.float32), size, kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor in tensors.items():
            writer.write_tensor_data(gguf.quantize(_values(name, tensor, config), kinds[name]))
    finally:
        writer.close()
    draft.replace(output)


def _stored_as(name: str, tensor: LocalTensor, quantization: str) -> Type:
    if len(tensor.shape) == 1:
        return Type.F32
    # The embeddings are also the last layer, where an error changes the word that is chosen.
    return Type.Q8_0 if "embed_tokens" in name else Type[quantization.upper()]


def _values(name: str, tensor: LocalTensor, config: dict[str, Any]) -> np.ndarray:
    stored = np.asarray(tensor.mmap_bytes()).reshape(*tensor.shape[:-1], -1)
    values = gguf.dequantize(stored, gguf.GGMLQuantizationType[tensor.dtype])
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return values
    # Positions rotate pairs of a head's rows: half a head apart as published, neighbours in GGUF.
    head_size = config["hidden_size"] // config["num_attention_heads"]
    pairs = np.arange(len(values)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return values[pairs.ravel()]


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    for add, key in [
        (writer.add_vocab_size, "vocab_size"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
        (writer.add_attention_scale, "attention_multiplier"),
        (writer.add_embedding_scale, "embedding_multiplier"),
        (writer.add_residual_scale, "residual_multiplier"),
        (writer.add_logit_scale, "logits_scaling"),
    ]:
        add(config[key])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    markers = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    numbers = tokenizer["model"]["vocab"] | markers
    tokens = sorted(numbers, key=numbers.__getitem__)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("refact")  # GGUF's name for the way that Granite splits words.
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in markers else kinds.NORMAL for t in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
