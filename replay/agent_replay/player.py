"""Playing one tape: which reply a call gets, and what is kept of a call that went live."""

import re
import threading
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from . import misses, models
from .entries import Call, asked_in, events_of
from .errors import NO_RECORDING_CODE, Dropped, ReplayError
from .masking import UNNAMED, Secrets, mask_of, unmasked
from .matching import Matcher
from .recording import Recording
from .server import Json, Request
from .upstream import Sender

FAILURES = (401, 407, 408, 429)  # With those from 500 up, they say nothing about the request.
HOME = "<upstream>"


class Player:
    """`calls` lists each call that has been answered, in order."""

    def __init__(self, tape: Recording) -> None:
        self.tape = tape
        self.calls: list[Call] = []
        self.secrets = Secrets()
        self.used: set[int] = set()
        # Why each request failed that has not succeeded since, and the replies that said so.
        self.failures: dict[str, str] = {}
        self._failed_replies: dict[str, list[Json]] = {}
        self._secrets_saved = 0
        self._matcher = Matcher(tape.entries)
        self._lock = threading.RLock()

    @property
    def source(self) -> Json:
        """Notes that are saved with the tape, such as the name of the model."""
        return self.tape.source

    def ignore(self, *patterns: str | re.Pattern[str], fields: Iterable[str] | str = ()) -> None:
        """Let requests match whatever text fits these patterns, and whatever these fields hold."""
        with self._lock:
            self._matcher.ignore(patterns, [fields] if isinstance(fields, str) else fields)

    def next_entry(self, request: Request, call: Call) -> Json | None:
        """The first reply to this call that has not been given yet."""
        with self._lock:
            for positions in self._matches(request, call):
                unused = [position for position in positions if position not in self.used]
                if len(unused) > 1:  # Calls in parallel may come in any order.
                    self.secrets.notice(request)
                    caller = self.secrets.caller(request)
                    unused = self._matcher.best_first(unused, call.asked(), caller)
                if unused:
                    self.used.add(unused[0])
                    return self.entry(unused[0])
        return None

    def last_position(self, request: Request, call: Call) -> int | None:
        """Where the last reply to this call is on the tape, whether or not it has been given."""
        with self._lock:
            return next((found[-1] for found in self._matches(request, call) if found), None)

    def entry(self, position: int) -> Json:
        return unmasked(self.tape.entries[position], self.tape.secrets)

    def _matches(self, request: Request, call: Call) -> Iterator[list[int]]:
        """The positions of the entries that match: exactly, and then less and less so."""
        asked, fitting = call.asked(), self._matcher.with_its_headers
        yield (exact := fitting(self._matcher.exact(asked), asked))
        self.secrets.notice(request)
        masked = self.secrets.masked(asked)
        yield fitting(self._matcher.exact(masked), masked)
        loose = sorted({*self._matcher.loose(masked), *self._matcher.loose(asked)})
        yield (loose := sorted({*fitting(loose, masked), *fitting(loose, asked)}))
        if not (exact or loose):
            masks = map(mask_of, [UNNAMED, *self.tape.secrets])
            yield fitting(self._matcher.with_other_secrets(asked, masks), masked)

    def miss(self, request: Request, call: Call, advice: str) -> ReplayError:
        def compared(entry: Json) -> Json:
            headers = {"headers": self._matcher.steady_headers(entry)}
            return dict(self._matcher.steady(asked_in(entry))) | headers

        with self._lock:
            if any(self._matches(request, call)):
                problem = f"{misses.NO_RECORDING}: {call.name} came more often than was recorded."
            else:
                asked = compared(self.secrets.masked(call.asked()))
                problem = misses.explain(asked, [*map(compared, self.tape.entries)], call.to_model)
            return ReplayError(self.secrets.masked(f"{problem}\n{advice}"), NO_RECORDING_CODE)

    def fetch(self, request: Request, call: Call, sender: Sender) -> tuple[Json, list[Json]]:
        """The live reply, and what to keep: nothing of a failure, until a retry has succeeded."""
        key = self._matcher.loose_key(call.asked())
        with self._lock:
            self.secrets.notice(request)
        try:
            entry = sender.entry(request, call)
            events = [event["data"] for event in events_of(entry)]
            if call.to_model and models.is_cut_off([entry.get("reply"), *events]):
                cut = "The reply was cut off at its limit, so it was not recorded."
                raise ReplayError(cut, "reply_cut_off")
        except ReplayError as error:
            self.failures[key] = message = self.secrets.hidden(str(error))[:500]
            if isinstance(error, Dropped) and not call.to_model:
                dropped = {"dropped": message, "caller": self.secrets.caller(request)}
                self._failed_replies.setdefault(key, []).append(call.asked() | dropped)
            error.args, error.headers = (message,), self.secrets.masked(error.headers)
            raise
        with self._lock:
            self.secrets.notice_reply(entry)
            if not call.to_model and (caller := self.secrets.caller(request)):
                entry["caller"] = caller
            if (status := entry.get("status", 200)) >= 500 or status in FAILURES:
                failure = f"{sender.name(request)} answered {call.name} with {status}."
                self.failures[key] = self.secrets.masked(failure)
                self._failed_replies.setdefault(key, []).append(entry)
                return entry, []
            self.failures.pop(key, None)
            return entry, [*self._failed_replies.pop(key, []), entry]

    def add(self, entries: list[Json]) -> None:
        """Put these at the end of the tape, without their secrets, as replies that were given."""
        with self._lock:
            for entry in [*map(self.secrets.masked_entry, entries)]:
                self.used.add(len(self.tape.entries))
                self.tape.entries.append(entry)

    def save_additions(self) -> None:
        """A secret that was learnt late, as from a login's field, may be in an earlier entry."""
        with self._lock:
            is_news = len(self.secrets.known) > self._secrets_saved
            self.tape.secrets |= self.secrets.variables
            self.tape.save(self.secrets.masked_entry if is_news else None)
            self._secrets_saved = len(self.secrets.known)


def relinked(entry: Json, old: str, new: str) -> Json:
    """The entry with another address in its headers: a redirect, or links to further pages."""
    if "headers" not in entry:
        return entry
    home = re.compile(rf"{re.escape(old)}(?![\w.:-])")
    return entry | {"headers": {n: home.sub(new, value) for n, value in entry["headers"].items()}}


def through(stand_in: str, home: str, entry: Json) -> Json:
    """The entry for a client that knows the upstream `home` only by its stand-in's address."""
    root = urlsplit(home).path
    headers = {
        name: HOME + value.removeprefix(root)
        for name, value in entry.get("headers", {}).items()
        if name.lower() == "location" and re.match(f"{re.escape(root)}/(?!/)", value)
    }
    entry = entry | {"headers": entry["headers"] | headers} if headers else entry
    return relinked(entry, HOME, stand_in)
