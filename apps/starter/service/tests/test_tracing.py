"""Traces go where OpenTelemetry's own settings say, and nowhere by default."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from service.testing import User


@pytest.fixture
def received(monkeypatch):
    """The batches of spans that reach a receiver, which the settings name."""
    batches = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path == "/v1/traces" and self.headers["x-team"] == "rooms":
                batches.append(ExportTraceServiceRequest.FromString(body))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=rooms")
        yield batches
        server.shutdown()


def test_it_is_off_by_default(user):
    assert not LangChainInstrumentor().is_instrumented_by_opentelemetry


def test_spans_arrive_without_keys_or_addresses(received, start):
    user = User(start())
    for said in ("rules", "I am\nana@example.com, with\nsk-not-a-real-key", "fail"):
        user.say(said)
    user.service.stop()
    sent = str(received)
    assert 'name: "look_up"' in sent and "No dogs." in sent and "was refused" in sent
    assert "ana@" not in sent and "sk-" not in sent


def test_inputs_and_outputs_can_be_hidden(received, start, monkeypatch):
    monkeypatch.setenv("OPENINFERENCE_HIDE_INPUTS", "true")
    monkeypatch.setenv("OPENINFERENCE_HIDE_OUTPUTS", "true")
    user = User(start())
    user.say("I have a cold.")
    user.service.stop()
    assert received and "a cold" not in str(received)


@pytest.mark.parametrize(
    ("name", "value"), [("OTEL_SDK_DISABLED", "true"), ("OTEL_TRACES_EXPORTER", "none")]
)
def test_the_standard_switches_turn_it_off(received, start, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    user = User(start())
    assert user.say("Hello")[-1][0] == "done"
    user.service.stop()
    assert received == []
