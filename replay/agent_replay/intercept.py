"""Sending the requests of clients that already exist to another address.

Each HTTP library has one public method that all its requests pass through. It is wrapped here.
"""

import os
import ssl
import subprocess
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import pytest

from .upstream import LIVE

Tls = Callable[[], ssl.SSLContext | None]  # What the client trusts, and its own certificate.
# From a request's method, address and body, where to send it. None leaves it alone.
Reroute = Callable[[str, str, Callable[[], bytes], Tls], str | None]


@contextmanager
def rerouted(reroute: Reroute) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name, wrap in WRAPPERS.items():
            if find_spec(name):
                wrap(import_module(name), patch, reroute)
        yield


def _wrap_httpx(httpx: Any, patch: pytest.MonkeyPatch, reroute: Reroute) -> None:
    send = httpx.HTTPTransport.handle_request
    send_async = httpx.AsyncHTTPTransport.handle_async_request

    def moved(transport: Any, request: Any) -> Any:
        if LIVE in request.extensions:
            return None
        is_read = isinstance(request.stream, httpx.ByteStream)
        tls = partial(getattr, transport._pool, "_ssl_context", None)  # It has no public name.
        body = request.read if is_read else bytes
        if url := reroute(request.method, str(request.url), body, tls):
            copy = httpx.Request(
                request.method, url, headers=request.headers, stream=request.stream
            )
            copy.headers["Connection"] = "close"
            copy.extensions = request.extensions
            return copy

    # A new transport, since the client's own may lead to a proxy. Ours speaks no TLS to verify.
    def handle(transport: Any, request: Any) -> Any:
        if copy := moved(transport, request):
            return send(httpx.HTTPTransport(verify=False), copy)
        return send(transport, request)

    async def handle_async(transport: Any, request: Any) -> Any:
        if copy := moved(transport, request):
            return await send_async(httpx.AsyncHTTPTransport(verify=False), copy)
        return await send_async(transport, request)

    patch.setattr(httpx.HTTPTransport, "handle_request", handle)
    patch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", handle_async)


def _wrap_urllib3(urllib3: Any, patch: pytest.MonkeyPatch, reroute: Reroute) -> None:
    """`requests` and boto3 are built on it."""
    send = urllib3.HTTPConnectionPool.urlopen

    def urlopen(
        pool: Any, method: str, url: str, body: Any = None, headers: Any = None, *more: Any,
        **options: Any,
    ) -> Any:  # fmt: skip
        path = url
        if real := getattr(pool, "stands_in_for", None):
            if url == pool.path:  # A retry.
                return send(pool, method, url, body, headers, *more, **options)
            # A redirect is relative to the real server.
            pool, headers = real, {name: headers[name] for name in headers if name != "Host"}
        host = f"[{pool.host}]" if ":" in pool.host else pool.host
        port = f":{pool.port}" if pool.port else ""
        whole = f"{pool.scheme}://{host}{port}{url}" if url.startswith("/") else url
        if new := reroute(method, whole, lambda: _as_bytes(body), partial(_tls_of_pool, pool)):
            real, path = pool, urllib3.util.parse_url(new).request_uri
            shared = {name: getattr(pool, name) for name in ("headers", "retries", "timeout")}
            pool = urllib3.connection_from_url(new, **shared)
            pool.stands_in_for, pool.path = real, path
            options["assert_same_host"] = False
            headers = {"Host": f"{host}{port}", **(headers or pool.headers)}
        response = send(pool, method, path, body, headers, *more, **options)
        if new and response.url == path:
            response.url = url
        return response

    patch.setattr(urllib3.HTTPConnectionPool, "urlopen", urlopen)


def _tls_of_pool(pool: Any) -> ssl.SSLContext:
    context: ssl.SSLContext = pool.conn_kw.get("ssl_context") or ssl.create_default_context(
        cafile=pool.ca_certs, capath=pool.ca_cert_dir, cadata=pool.conn_kw.get("ca_cert_data")
    )
    if pool.cert_reqs in ("CERT_NONE", "NONE", ssl.CERT_NONE):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if pool.cert_file:
        context.load_cert_chain(pool.cert_file, pool.key_file, pool.key_password)
    return context


def _wrap_urllib(_: Any, patch: pytest.MonkeyPatch, reroute: Reroute) -> None:
    send = urllib.request.AbstractHTTPHandler.do_open

    def do_open(handler: Any, connection_class: Any, request: Any, **options: Any) -> Any:
        method, url = request.get_method(), request.full_url
        tls = partial(options.get, "context")
        if not (new := reroute(method, url, lambda: _as_bytes(request.data), tls)):
            return send(handler, connection_class, request, **options)
        copy = urllib.request.Request(
            new, request.data, dict(request.header_items()), method=method
        )
        copy.timeout = request.timeout
        response = send(handler, HTTPConnection, copy)
        response.url = url
        return response

    patch.setattr(urllib.request.AbstractHTTPHandler, "do_open", do_open)


def _wrap_aiohttp(aiohttp: Any, patch: pytest.MonkeyPatch, reroute: Reroute) -> None:
    prepare = aiohttp.ClientRequest.__init__

    def __init__(request: Any, *arguments: Any, **options: Any) -> None:
        prepare(request, *arguments, **options)
        is_read = isinstance(request.body, aiohttp.BytesPayload)
        body = (lambda: request.body.decode(errors="replace").encode()) if is_read else bytes
        if new := reroute(request.method, str(request.url), body, partial(_tls_of_call, request)):
            request.url, request.proxy = type(request.url)(new, encoded=True), None

    patch.setattr(aiohttp.ClientRequest, "__init__", __init__)


def _tls_of_call(request: Any) -> ssl.SSLContext | None:
    """aiohttp's setting is a context, or False to trust anyone. The call's comes first."""
    setting = request.session.connector._ssl if request.ssl is True else request.ssl
    if setting is False:
        setting = ssl.create_default_context()
        setting.check_hostname, setting.verify_mode = False, ssl.CERT_NONE
    return setting if isinstance(setting, ssl.SSLContext) else None


def _as_bytes(body: Any) -> bytes:
    return body.encode() if isinstance(body, str) else body if isinstance(body, bytes) else b""


WRAPPERS = {
    "httpx": _wrap_httpx,
    "httpx2": _wrap_httpx,
    "urllib3": _wrap_urllib3,
    "urllib": _wrap_urllib,
    "aiohttp": _wrap_aiohttp,
}


@contextmanager
def in_child_processes(
    variables_for: Callable[[Mapping[str, str]], dict[str, str]],
) -> Iterator[None]:
    """Set variables for child processes alone. A client here might keep them after the test."""
    start: Any = subprocess.Popen.__init__

    def __init__(process: Any, *arguments: Any, env: Any = None, **options: Any) -> None:
        env = os.environ if env is None else env
        start(process, *arguments, env={**env, **variables_for({**os.environ, **env})}, **options)

    variables = variables_for(os.environ)
    for name, value in variables.items():
        os.putenv(name, value)  # For multiprocessing and os.system, which do not use Popen.
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(subprocess.Popen, "__init__", __init__)
            yield
    finally:
        for name in variables:
            os.unsetenv(name)
            if name in os.environ:
                os.putenv(name, os.environ[name])
