"""What a test gets as `replay`: one tape, for every call that the test makes."""

import os
import re
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from . import models
from .entries import Call, asked_in, deliver
from .errors import Dropped, ReplayError
from .intercept import Tls
from .masking import mask_of
from .player import HOME, Player, relinked, through
from .recording import Recording
from .server import Json, Reply, Request, Server, json_reply
from .upstream import LOOPBACK, Sender, checked_address

OPENAI = "https://api.openai.com/v1"
# The variables from which each provider's clients take their address, and the usual address.
ADDRESSES = {
    ("OPENAI_API_BASE", "OPENAI_BASE_URL"): OPENAI,
    ("ANTHROPIC_API_URL", "ANTHROPIC_BASE_URL"): "https://api.anthropic.com",
    ("GOOGLE_GEMINI_BASE_URL",): "https://generativelanguage.googleapis.com",
    ("OLLAMA_HOST",): "http://127.0.0.1:11434",
}
PROXIES = ("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
THIS_MACHINE = (*LOOPBACK, "0.0.0.0", "::", "", socket.gethostname().lower())
TIKTOKEN = (
    "tiktoken tried to download its vocabulary, which a replay cannot do. Give OpenAIEmbeddings "
    'check_embedding_ctx_length=False, and trim_messages token_counter="approximate". Or set '
    "TIKTOKEN_CACHE_DIR to a folder that you commit, and fill it by running your agent once."
)


@dataclass
class Upstream:
    """A server that a test has named. `url` is its stand-in, for a child process."""

    name: str
    url: str
    _all_calls: list[Call] = field(repr=False)

    @property
    def calls(self) -> list[Call]:
        return [call for call in self._all_calls if call.upstream == self.name]


class Replay(Player):
    """`recording` is true under `--record`. `url` and `key` are for an OpenAI client."""

    def __init__(self, tape: Recording, server: Server, recording: bool, advice: str) -> None:
        super().__init__(tape)
        self.recording = recording
        self.problems: list[str] = []  # Each of these fails the test, even if the agent caught it.
        self.refused_hosts: set[str] = set()
        self.played: list[Json] = []
        self.sender = Sender()
        self._spare: Recording | None = None
        self.sender.drops = True  # The test's failure gives the cause.
        self._server, self._advice = server, advice
        self._names: dict[str, str] = {}
        self._allowed: set[str] = set()

    @property
    def path(self) -> Path:
        return self.tape.path

    @property
    def url(self) -> str:
        return self.variables_for(os.environ)["OPENAI_BASE_URL"]

    @property
    def key(self) -> str:
        return os.environ.get("OPENAI_API_KEY") or mask_of("OPENAI_API_KEY")

    def upstream(self, name: str, url: str) -> Upstream:
        """Record the server at `url`, even on this machine. Its address may differ in each run."""
        if not re.fullmatch(r"[\w.-]+", name) or name == "model":
            raise ReplayError('Name the upstream with one word, such as "shop", but not "model".')
        url = _plain(checked_address(url)).rstrip("/")
        self._names[url] = name
        return Upstream(name, self._stand_in(url), self.calls)

    def allow(self, *hosts: str) -> None:
        """Leave these hosts live and unrecorded. Each is a name, or a name and a port."""
        for host in hosts:
            self._allowed.add(host.lower())
            with suppress(OSError):
                self._allowed |= {str(each[4][0]) for each in socket.getaddrinfo(host, None)}

    def keep_spare_copy(self, path: Path) -> None:
        """Save each reply of a model there at once, and use those that an earlier run left."""
        self._spare = Recording.open(path)
        self.tape.entries += self._spare.entries
        self.tape.secrets |= self._spare.secrets

    def drop_spare_copy(self) -> None:
        if self._spare:
            self._spare.path.unlink(missing_ok=True)

    def variables_for(self, environment: Mapping[str, str]) -> dict[str, str]:
        """Those that bring a child process's models here, and make us its proxy for the rest."""
        variables = dict.fromkeys(PROXIES, self._server.url)
        variables |= dict.fromkeys(["no_proxy", "NO_PROXY"], ",".join(LOOPBACK))
        for names, usual in ADDRESSES.items():
            url = next(filter(None, map(environment.get, names)), usual).strip().rstrip("/")
            if "://" not in url:  # As Ollama's may be written.
                url = f"http://{url}" if re.search(r":\d+($|/)", url) else f"http://{url}:11434"
            variables |= dict.fromkeys(names, self._stand_in(url))
        return variables

    def _stand_in(self, url: str) -> str:
        if url.startswith(f"{self._server.url}/"):
            return url
        return f"{self._server.url}/{self._server.key}/{_plain(url).replace('://', '/', 1)}"

    def reroute(self, method: str, url: str, body: Callable[[], bytes], tls: Tls) -> str | None:
        """Every request comes to the tape, but for those to an unnamed server on this machine."""
        parts = urlsplit(url)
        if url.startswith(f"{self._server.url}/"):
            return url  # Unchanged, but past any proxy.
        if self._allowed & {parts.hostname, parts.netloc}:
            return None
        is_local = (parts.hostname or "") in THIS_MACHINE and not self._named(_plain(url))
        if is_local and not models.call_to_model(method, parts.path, body):
            return None
        if self.recording and parts.scheme == "https" and (context := tls()):
            self.sender.tls[urlsplit(_plain(url)).netloc] = context
        return self._stand_in(url)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Refuse a connection to another machine by a library that `intercept` does not know."""
        if event == "socket.getaddrinfo":
            host = arguments[0] or ""
        elif isinstance(arguments[1], tuple) and arguments[0].type == socket.SOCK_STREAM:
            host = arguments[1][0]
        else:
            return
        host = os.fsdecode(host).lower()
        if not (self.recording or host in THIS_MACHINE or host in self._allowed):
            self.problems.append(
                f"The test tried to connect to {host}, in a way that the replay cannot record. "
                f'Use a stand-in for it, or leave it live with replay.allow("{host}").'
            )
            raise ConnectionRefusedError(self.problems[-1])

    def answer(self, request: Request) -> Reply:
        if not request.url.startswith("/"):  # We are a child process's proxy, and pass nothing on.
            host = urlsplit(request.url if "//" in request.url else f"//{request.url}").hostname
            self.refused_hosts.add(str(host))
            raise ReplayError(
                f"The replay refused a child process's call to {host}.", "refused", 403
            )
        self._server.require_key(request)
        url = request.url.removeprefix(f"/{self._server.key}/").replace("/", "://", 1)
        if url.startswith(_tracers()):
            return json_reply({})
        if request.method == "GET" and "mcp-protocol-version" in request.headers:
            return json_reply({}, 405)  # MCP lets a server decline this stream, which never ends.
        try:
            return self._answer(replace(request, url=url))
        except ReplayError as error:
            # A retry may yet succeed.
            if not isinstance(error, Dropped) and str(error) not in self.failures.values():
                self.problems.append(str(error))
            raise

    def _answer(self, request: Request) -> Reply:
        home = self._named(request.url) or "{0.scheme}://{0.netloc}".format(urlsplit(request.url))
        call = Call.of(request, self._names.get(home, home), request.url.removeprefix(home) or "/")
        if call.path.endswith(".tiktoken"):
            raise ReplayError(TIKTOKEN, "tiktoken")
        entry = self._record(request, call, home) if self.recording else self._play(request, call)
        self.calls.append(call)
        if self._server.url.endswith(f"/{request.headers.get('host')}"):
            entry = through(self._stand_in(home), home, relinked(entry, home, HOME))
        return deliver(relinked(entry, HOME, home), call)

    def _play(self, request: Request, call: Call) -> Json:
        if entry := self.next_entry(request, call):
            return entry
        position = self.last_position(request, call)
        if position is not None and "call" not in self.tape.entries[position]:
            return self.entry(position)  # In format 1, equal requests shared one reply.
        raise self.miss(request, call, self._advice)

    def _record(self, request: Request, call: Call, home: str) -> Json:
        # A model's replies are used again, since they cost money. Other servers have a state, so
        # they get every call: else a GET that is new could follow a PATCH that was never sent.
        if call.to_model and (entry := self.next_entry(request, call)):
            with self._lock:
                self.secrets.notice(request)
            self.played.append(asked_in(entry) | entry)
            return entry
        if request.url.startswith(OPENAI) and mask_of("OPENAI_API_KEY") in str(request.headers):
            raise ReplayError("To record, set OPENAI_API_KEY, or OPENAI_BASE_URL, or both.")
        entry, kept = self.fetch(request, call, self.sender)
        self.played += [relinked(each, home, HOME) for each in kept]
        if call.to_model and self._spare:
            with self._lock:
                self._spare.entries.append(self.secrets.masked_entry(entry))
                self._spare.secrets |= self.secrets.variables
                self._spare.save()
        return entry

    def _named(self, url: str) -> str | None:
        homes = [home for home in self._names if re.match(rf"{re.escape(home)}([/?]|$)", url)]
        return max(homes, key=len, default=None)

    def save(self) -> None:
        """Replace the tape with this run. Masking comes last, when every secret is known."""
        entries = [self.secrets.masked_entry(entry) for entry in self.played]
        self.tape.source = self.secrets.masked(self.source)
        self.tape.secrets |= self.secrets.variables
        self.tape.replace(entries)


def _plain(url: str) -> str:
    """The address without a password, a fragment or its scheme's usual port."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower()
    host = host.removesuffix(":443" if parts.scheme == "https" else ":80")
    return parts._replace(netloc=host, fragment="").geturl()


def _tracers() -> tuple[str, ...]:
    """LangSmith's addresses. Traces are sent in the background, and are no part of the test."""
    chosen = filter(None, map(os.getenv, ("LANGSMITH_ENDPOINT", "LANGCHAIN_ENDPOINT")))
    homes = ("https://api.smith.langchain.com", *chosen)
    return tuple(f"{home.rstrip('/')}/{path}" for home in homes for path in ("info", "runs"))
