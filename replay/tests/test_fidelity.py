"""A client sees the same thing live, while it is recorded, and in a replay."""

import asyncio
import gzip
import random
import socketserver
import threading
import urllib.error
import urllib.request
import zlib
from contextlib import closing
from http.server import BaseHTTPRequestHandler

import aiohttp
import httpx
import httpx2
import pytest
import requests
import urllib3
import zstandard

from agent_replay import intercept
from agent_replay.fixture import Replay
from agent_replay.recording import Recording
from agent_replay.server import Server

METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "PROPFIND"]
STATUSES = [200, 200, 200, 201, 202, 204, 206, 207, 304, 400, 403, 404, 409, 418]
HEADERS = [("X-Next-Page", "2"), ("x-empty", ""), ("Vary", "Accept"), ("Vary", "Origin")]
HEADERS += [("ETag", 'W/"1"'), ("Set-Cookie", "lang=ko; Path=/"), ("X-Name", "caf\xe9")]
BODIES = [
    ("application/json", b'{ "price":19.90, "big":1e3, "path":"a\\/b", "token_count":12 }'),
    ("text/plain; charset=euc-kr", "녹차".encode("euc-kr")),
    ("text/plain; charset=utf-16", "녹차".encode("utf-16")),
    ("text/event-stream", b': ping\r\n\r\nid: 1\r\ndata:{"n":1.10}\r\n\r\ndata: half'),
    ("application/x-ndjson", '{"n":1E2}\n\n{"s":"\u2028"}\n'.encode()),
    ("image/png", bytes(range(256))),
    ("text/plain", b""),
]
CODINGS = {"": bytes, "gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstandard.compress}


def drawn(seed):
    """A method, and the bytes of a reply to it."""
    rng = random.Random(seed)
    method, status, coding = rng.choice(METHODS), rng.choice(STATUSES), rng.choice([*CODINGS])
    kind, body = rng.choice(BODIES)
    body = gzip.compress(body, 1, mtime=7) if coding == "gzip" else CODINGS[coding](body)
    headers = [("Content-Type", kind), *rng.sample(HEADERS, rng.randrange(len(HEADERS)))]
    headers += [("Content-Encoding", coding)] if coding else []
    framing = rng.choice(["length", "chunks", "close"])
    if framing == "length":
        headers.append(("Content-Length", str(len(body))))
    if framing == "chunks":
        headers.append(("Transfer-Encoding", "chunked"))
        body = b"".join(b"1\r\n%c\r\n" % byte for byte in body) + b"0\r\n\r\n"
    lines = [f"HTTP/1.1 {status} {rng.choice(['OK', 'Very well'])}", *map(": ".join, headers)]
    head = "\r\n".join([*lines, "Connection: close", "", ""]).encode("latin-1")
    return method, head + (b"" if method == "HEAD" or status in (204, 304) else body)


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        self.raw_requestline = self.rfile.readline()
        self.parse_request()
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.wfile.write(drawn(int(self.path[1:]))[1])


def with_httpx(library):
    def send(method, url):
        with library.stream(method, url, verify=False) as got:
            return got.status_code, got.reason_phrase, got.headers.raw, b"".join(got.iter_raw())

    return send


def with_requests(method, url):
    got = requests.request(method, url)
    return got.status_code, got.reason, got.headers.items(), got.content, got.url, dict(got.cookies)


def with_urllib3(method, url):
    got = urllib3.request(method, url, decode_content=False)
    return got.status, got.reason, got.headers.items(), got.data, got.url


def with_urllib(method, url):
    try:
        got = urllib.request.urlopen(urllib.request.Request(url, method=method))
    except urllib.error.HTTPError as error:
        got = error
    return got.status, got.reason, got.headers.items(), got.read(), got.url


def with_aiohttp(method, url):
    async def send():
        async with aiohttp.ClientSession(auto_decompress=False) as session:
            got = await session.request(method, url)
            return got.status, got.reason, got.raw_headers, await got.read(), str(got.url)

    return asyncio.run(send())


CLIENTS = {"httpx": with_httpx(httpx), "httpx2": with_httpx(httpx2), "requests": with_requests}
CLIENTS |= {"urllib3": with_urllib3, "urllib": with_urllib, "aiohttp": with_aiohttp}


@pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)
def test_a_client_cannot_tell_them_apart(client, tape):
    def seen():
        replies = [client(drawn(seed)[0], f"{url}/{seed}") for seed in range(60)]
        return [(status, why, sorted(headers), *rest) for status, why, headers, *rest in replies]

    def through_the_replay(recording):
        with Server() as server:
            replay = Replay(Recording.open(tape), server, recording, "")
            server.answer = replay.answer
            replay.upstream("shop", url)
            with closing(replay.sender), intercept.rerouted(replay.reroute):
                return seen(), replay

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as shop:
        threading.Thread(target=shop.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{shop.server_address[1]}"
        live = seen()
        recorded, replay = through_the_replay(recording=True)
        replay.save()
        shop.shutdown()
    assert recorded == live
    assert through_the_replay(recording=False)[0] == live
