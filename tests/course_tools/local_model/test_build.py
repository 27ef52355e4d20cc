"""`course model`, with a tiny Granite for the weights and a small program in Ollama's place."""

import json
import os
import socket
import subprocess
import sys

import gguf
import numpy as np
import pytest
from processes import has_ended

from course_tools import local_model
from course_tools.local_model import build, server
from course_tools.local_model.convert import convert
from helpers import CourseError
from helpers.config import models, providers, settings

pytestmark = pytest.mark.slow

OLLAMA = """
import json, os, subprocess, sys
from http.server import BaseHTTPRequestHandler, HTTPServer

if sys.argv[1:] == ["--version"]:
    sys.exit(print("Warning: client version is", os.environ.get("ITS_VERSION", "0.24.0")))

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        lines = open("created").readlines() if os.path.exists("created") else []
        names = [json.loads(line)["model"] for line in lines]
        models = [{"model": name if ":" in name else f"{name}:latest"} for name in names]
        self.send(200, {"version": "0.24.0", "models": models})

    def do_HEAD(self):
        self.send(200, {})

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if os.path.exists("disk is full"):
            return self.send(500, {"error": "no space left on device"})
        print(body, file=open("created", "a"), flush=True)
        self.send(200, {"status": "success"})

    def send(self, status, document):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

runner = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
host, port = os.environ["OLLAMA_HOST"].split(":")
HTTPServer((host, int(port)), Handler).serve_forever()
"""
QUERY = np.arange(64, dtype=np.float32)[:, None].repeat(64, axis=1)  # Row n is all n.


def write_granite(folder):
    folder.mkdir(parents=True, exist_ok=True)
    sizes = dict(vocab_size=3, hidden_size=64, intermediate_size=64, max_position_embeddings=8)
    counts = dict(num_hidden_layers=1, num_attention_heads=8, num_key_value_heads=8)
    scales = dict(attention_multiplier=0.5, embedding_multiplier=12.0, residual_multiplier=0.25)
    others = dict(logits_scaling=8.0, rms_norm_eps=1e-5, rope_theta=1e7)
    config = sizes | counts | scales | others | dict(bos_token_id=2, eos_token_id=2)
    (folder / "config.json").write_text(json.dumps(config))
    words = {"vocab": {"b": 1, "a": 0}, "merges": [["a", "b"]]}
    tokenizer = {"model": words, "added_tokens": [{"content": "<|end|>", "id": 2}]}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    tensors = {f"model.layers.0.self_attn.{part}_proj.weight": QUERY for part in "qv"}
    header, data = {}, b""
    for name, values in (tensors | {"model.norm.weight": QUERY[:, 0].copy()}).items():
        raw = gguf.quantize(values, gguf.GGMLQuantizationType.BF16).tobytes()
        span = [len(data), len(data) + len(raw)]
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": span}
        data += raw
    head = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(head).to_bytes(8, "little") + head + data)


def test_conversion_keeps_the_values_and_pairs_the_rotated_rows(tmp_path):
    write_granite(tmp_path)
    convert(tmp_path, tmp_path / "tiny.gguf", "q8_0")
    reader = gguf.GGUFReader(tmp_path / "tiny.gguf")
    values = {each.name: gguf.dequantize(each.data, each.tensor_type) for each in reader.tensors}
    assert values["blk.0.attn_q.weight"][:10, 0].round().tolist() == [0, 4, 1, 5, 2, 6, 3, 7, 8, 12]
    assert np.allclose(values["blk.0.attn_v.weight"], QUERY, rtol=0.01)
    assert values["output_norm.weight"].tolist() == list(range(64))
    assert reader.fields["tokenizer.ggml.tokens"].contents() == ["a", "b", "<|end|>"]
    assert reader.fields["granite.residual_scale"].contents() == 0.25


@pytest.fixture
def cache(folder):
    return server.cache_folder(settings.load())


@pytest.fixture
def downloads(folder, cache, monkeypatch):
    """What is fetched from the hub. Whatever the test starts is stopped afterwards."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        os.environ["COURSE_LOCAL_HOST"] = f"127.0.0.1:{probe.getsockname()[1]}"
    program = folder / "bin/ollama"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable}\n{OLLAMA}")
    program.chmod(0o755)
    os.environ["PATH"] = str(program.parent)
    fetched = []

    def download(repository, local_dir, **options):
        fetched.append(repository)
        write_granite(local_dir)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    yield fetched
    server.stop(cache)


posix = pytest.mark.skipif(os.name != "posix", reason="The stand-in for Ollama is a script.")


@posix
def test_a_failed_build_resumes_where_it_stopped(cache, downloads):
    (cache / "disk is full").touch()
    with pytest.raises(CourseError, match="no space left"):
        build.ensure_running(settings.load())
    (cache / "disk is full").unlink()
    build.ensure_running(settings.load())
    build.ensure_running(settings.load())
    assert downloads == [
        local_model.WEIGHTS[models.NAME].repository,
        local_model.EMBEDDING_REPOSITORY,
    ]
    created = [json.loads(line) for line in (cache / "created").read_text().splitlines()]
    assert {each["template"] for each in created if "template" in each} == {local_model.TEMPLATE}
    assert not [*(cache / "weights").iterdir()]


@posix
def test_the_larger_model_is_built_beside_the_default_one(cache, downloads):
    for name in (models.NAME, models.LARGER):
        build.ensure_running(settings.load(), name)
    created = [json.loads(line) for line in (cache / "created").read_text().splitlines()]
    bases = {each["model"]: each["from"] for each in created if "template" in each}
    assert bases[models.LARGER].endswith("q4_0") and bases[models.NAME].endswith("q8_0")
    assert downloads[-1] == "ibm-granite/granite-3.3-8b-instruct"


@posix
def test_an_outdated_server_is_replaced_and_stop_ends_every_process(folder, cache, downloads):
    host = settings.load().local_host
    local = providers.local_endpoint(settings.load())
    old = server._spawn(cache, "ollama", [folder / "bin/ollama"], {"OLLAMA_HOST": host})
    while not local_model.status(host):
        assert old.poll() is None
    with pytest.raises(CourseError, match="out of date"):
        providers.local_source(local)
    assert server.start(host, cache) == server.start(host, cache)
    assert old.poll() is not None
    assert providers.local_source(local)["modelfile"] == local_model.fingerprint()
    started = [*server._family(cache, "front"), *server._family(cache, "ollama")]
    assert len(started) == 3 and server.stop(cache) and not server.stop(cache)
    assert all(has_ended(process.pid) for process in started)


@posix
@pytest.mark.parametrize("version", ["0.34.1", "0.24.01", "0.5.0"])
def test_an_untested_ollama_on_the_path_is_not_run(folder, downloads, monkeypatch, version):
    monkeypatch.setenv("ITS_VERSION", version)
    monkeypatch.setitem(sys.modules, "rattler", None)
    with pytest.raises(CourseError, match="Ollama 0.24.0 could not be installed.*releases"):
        server.start("127.0.0.1:0", folder)


def test_stop_leaves_alone_a_process_that_only_has_the_old_number(folder):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        (folder / "ollama.pid").write_text(f"{other.pid} 1.0")
        assert not server.stop(folder)
        assert other.poll() is None
        other.communicate(b"\n")
