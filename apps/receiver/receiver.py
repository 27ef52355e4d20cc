"""The smallest OTLP/HTTP receiver: it decodes the spans that it is sent, and lists them."""

from typing import Any

from fastapi import FastAPI, Request, Response
from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as otlp

app = FastAPI()
received: list[dict[str, Any]] = []


@app.post("/v1/traces")
async def receive(request: Request) -> Response:
    batch = otlp.ExportTraceServiceRequest.FromString(await request.body())
    for service in batch.resource_spans:
        for library in service.scope_spans:
            received.extend(MessageToDict(span) for span in library.spans)
    reply = otlp.ExportTraceServiceResponse().SerializeToString()
    return Response(reply, media_type="application/x-protobuf")


@app.get("/spans")
def spans() -> list[dict[str, Any]]:
    return received
