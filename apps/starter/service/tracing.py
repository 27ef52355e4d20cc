"""Sends traces to OTEL_EXPORTER_OTLP_ENDPOINT, if it is set, without keys or email addresses."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from opentelemetry.sdk.trace import Event, ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult
from opentelemetry.trace import Status

from service.redaction import without_secrets

ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
# Many attributes are JSON text, where a new line is written as a backslash and the letter n.
EMAIL = re.compile(r"(?<!\\)[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+")


@contextmanager
def as_configured() -> Iterator[None]:
    if not any(map(os.getenv, ENDPOINTS)) or os.getenv("OTEL_TRACES_EXPORTER") == "none":
        yield
        return
    # Imported here, because they are slow to load.
    from openinference.instrumentation.langchain import LangChainInstrumentor
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    provider, instrumentor = TracerProvider(), LangChainInstrumentor()
    provider.add_span_processor(BatchSpanProcessor(Redacting(OTLPSpanExporter())))
    instrumentor.instrument(tracer_provider=provider)
    try:
        yield
    finally:
        instrumentor.uninstrument()
        provider.shutdown()  # It sends the spans that are still waiting.


class Redacting(SpanExporter):
    def __init__(self, exporter: SpanExporter) -> None:
        self.exporter = exporter

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        return self.exporter.export([cleaned(span) for span in spans])

    def shutdown(self) -> None:
        self.exporter.shutdown()


def cleaned(span: ReadableSpan) -> ReadableSpan:
    same = ("name", "context", "parent", "resource", "kind", "start_time", "end_time")
    return ReadableSpan(
        **{field: getattr(span, field) for field in (*same, "instrumentation_scope")},
        attributes=clean(span.attributes),
        events=[Event(each.name, clean(each.attributes), each.timestamp) for each in span.events],
        status=Status(span.status.status_code, clean(span.status.description)),
    )


def clean(value: Any) -> Any:
    if isinstance(value, str):
        text = without_secrets(value)
        return EMAIL.sub("[email]", text) if "@" in text else text
    if hasattr(value, "items"):
        return {name: clean(each) for name, each in value.items()}
    return [clean(each) for each in value] if isinstance(value, tuple) else value
