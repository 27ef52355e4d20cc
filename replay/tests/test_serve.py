import asyncio
import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import openai
import pytest
import stand_ins
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from stand_ins import Answer

from agent_replay import TIME, UUID, ReplayError, serve

KEY = "sk-very-secret"
FIRST, SECOND, THIRD = (f"{digit * 8}-1111-4111-8111-111111111111" for digit in "abc")


def chat(server):
    return ChatOpenAI(model="m", base_url=server.url, api_key=server.key, max_retries=0)


def events(*deltas, end="tool_calls"):
    choices = [{"index": 0, "delta": delta} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": end})
    return [{"id": "x", "choices": [choice]} for choice in choices]


def every_kind_of_call(server):
    model = chat(server)

    async def at_once():
        replies = await asyncio.gather(*(model.ainvoke(f"async {n}") for n in range(8)))
        return [r.text for r in replies] + ["".join([c.text async for c in model.astream("flow")])]

    with ThreadPoolExecutor(8) as pool:
        threaded = [reply.text for reply in pool.map(model.invoke, map(str, range(8)))]
    streamed = "".join(chunk.text for chunk in model.stream("stream"))
    return [*threaded, *asyncio.run(at_once()), streamed]


def test_calls_at_once_get_their_own_replies_and_one_serves_invoke_and_stream(model, tape):
    prompts = [*map(str, range(8)), *(f"async {n}" for n in range(8)), "flow", "stream"]
    expected = [f"You said: {prompt}" for prompt in prompts]
    with serve(tape, upstream=f"{model.url}/v1/", api_key=KEY) as server:
        assert every_kind_of_call(server) == expected
    with serve(str(tape)) as server:
        assert every_kind_of_call(server) == expected
        assert chat(server).invoke("stream").text == "You said: stream"
        assert "".join(chunk.text for chunk in chat(server).stream("3")) == "You said: 3"
    assert [each.path for each in model.received] == ["/v1/chat/completions"] * 18


def test_equal_requests_get_their_replies_in_order_and_then_the_last(model, tape):
    with serve(tape, upstream=model.url) as server:
        assert [chat(server).invoke("Count").text for _ in range(3)] == ["1", "2", "3"]
    with serve(tape) as server:
        assert [chat(server).invoke("Count").text for _ in range(4)] == ["1", "2", "3", "3"]


def test_vectors_are_the_same_when_recorded_and_replayed(model, tape):
    def embed(server):
        options = {"base_url": server.url, "api_key": server.key}
        embedder = OpenAIEmbeddings(check_embedding_ctx_length=False, **options)
        return embedder.embed_documents(["tea", "coffee"])

    with serve(tape, upstream=model.url) as server:
        live = embed(server)
    with serve(tape) as server:
        assert embed(server) == live
    assert live[1] == stand_ins.vector("coffee")


def call(index=None, id=None, name=None, arguments="{}"):
    function = {"name": name, "arguments": arguments}
    piece = {"index": index, "id": id, "type": "function", "function": function}
    return {"role": "assistant", "tool_calls": [{k: v for k, v in piece.items() if v is not None}]}


F, G = {"id": "a", "name": "f"}, {"id": "b", "name": "g"}
STREAMED_CALLS = {
    "interleaved": [
        call(0, **F, arguments='{"n"'),
        call(1, **G, arguments=""),
        call(0, arguments=": 1}"),
        call(1, id="", name=""),
    ],
    "labels repeated": [
        call(0, **F, arguments='{"n"'),
        call(0, **F, arguments=": 1}"),
        call(1, **G),
    ],
    "one index": [call(0, **F, arguments='{"n": 1}'), call(0, **G)],
    "no index": [call(**F, arguments='{"n": 1}'), call(**G)],
}


@pytest.mark.parametrize("pieces", STREAMED_CALLS.values(), ids=STREAMED_CALLS)
def test_streamed_tool_calls_are_put_together(model, tape, pieces):
    model.staged = [Answer(events(*pieces))]
    with serve(tape, upstream=model.url) as server:
        list(chat(server).stream("Go"))
    with serve(tape) as server:
        first, second = chat(server).invoke("Go").tool_calls
    assert first == {**F, "args": {"n": 1}, "type": "tool_call"}
    assert second == {**G, "args": {}, "type": "tool_call"}


def test_whole_tool_calls_can_be_streamed(model, tape):
    calls = [call(**each)["tool_calls"][0] for each in (F, G)]
    message = {"role": "assistant", "content": None, "tool_calls": calls}
    model.staged = [Answer({"choices": [{"message": message, "finish_reason": "tool_calls"}]})]
    with serve(tape, upstream=model.url) as server:
        chat(server).invoke("Go")
    with serve(tape) as server:
        first, *rest = chat(server).stream("Go")
    assert [each["id"] for each in (first + rest).tool_calls] == ["a", "b"]


FAULTS = {
    "429.*Slow down": Answer({"error": {"message": "Slow down"}}, 429),
    "refused the key": Answer({"error": {"message": KEY[:9]}}, 401),
    "No credit": Answer({"error": {"message": f"No credit for {KEY}"}}),
    "an error": Answer({"choices": [{"message": {}, "finish_reason": "error"}]}),
    "ended in an error": Answer(events({"content": "Hal"}, end="error")),
    "not a reply": Answer('{"choices": [{"message": {"content": "Hal'),
    "is not a reply": Answer({"choices": [{"finish_reason": "stop"}]}),
    "broke off": Answer([]),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_failure_reaches_the_client_and_is_never_kept(model, tape, message):
    model.staged = [FAULTS[message]]
    with serve(tape, upstream=model.url, api_key=KEY) as server:
        with pytest.raises(openai.APIStatusError, match=message) as caught:
            chat(server).invoke("Go")
        assert not tape.exists() and KEY[:9] not in str(caught.value)
        assert chat(server).invoke("Go").text == "You said: Go"
        assert tape.exists()


def test_only_its_own_key_is_taken_and_nothing_goes_live_after_the_block(model, tape):
    with serve(tape, upstream=model.url, api_key=KEY) as server:
        assert httpx.get(f"{server.url}/files").json()["error"]["code"] == "wrong_key"
        (client := chat(server)).invoke("Tea")
    with pytest.raises(openai.APIError):
        client.invoke("Coffee")
    assert len(model.received) == 1


def test_any_api_is_replayed_with_its_status_bytes_and_links(shop, tape):
    def use(server):
        with httpx.Client(base_url=server.url, headers={"X-Key": server.key}) as client:
            return [
                client.get("/old", follow_redirects=True).json(),
                client.post("/photo", files={"file": b"\xff\xd8"}).content,
                client.post("/price", data={"item": "tea"}).text,
                client.patch("/tickets/7", json={"status": "closed"}).status_code,
                client.get("/tickets/7").json(),
                client.get("/tickets/8", params={"key": server.key}).status_code,
            ]

    moved = Answer("", 302, {"Location": f"{shop.url}/tickets/7"})
    shop.staged = [moved, None, Answer(b"\x89PNG\xff"), Answer('{ "price":19.90 }')]
    opened, closed = ({"id": 7, "status": status} for status in ("open", "closed"))
    expected = [opened, b"\x89PNG\xff", '{ "price":19.90 }', 200, closed, 404]
    with serve(tape, upstream=shop.url, api_key=KEY) as server:
        assert use(server) == expected
    with serve(tape) as server:
        assert use(server) == expected
    assert len(shop.received) == 7 and shop.received[-1].path == f"/tickets/8?key={KEY}"
    assert KEY not in tape.read_text()


def test_a_retry_is_kept_with_the_failure_before_it(shop, tape):
    shop.staged = [Answer("Busy", 503), None, Answer("Down", 500)]
    with serve(tape, upstream=shop.url) as server:
        paths = ["/tickets/7", "/tickets/7", "/other"]
        assert [httpx.get(server.url + path).status_code for path in paths] == [503, 200, 500]
    with serve(tape) as server:
        assert [httpx.get(server.url + path).status_code for path in paths] == [503, 200, 400]


def test_what_varies_causes_no_miss_and_the_rest_still_does(model, tape):
    def result(time, id, elapsed, status="open"):
        return json.dumps({"at": time, "id": id, "meta": {"ms": elapsed}, "status": status})

    with serve(tape, upstream=model.url) as server:
        live = chat(server).invoke(result("2026-01-02T03:04:05.678+00:00", FIRST, 12)).text
    with serve(tape) as server:
        with pytest.raises(openai.BadRequestError):
            chat(server).invoke(result("2027-11-12 13:14:15Z", SECOND, 9))
        server.ignore(TIME, UUID, fields=["ms"])
        with pytest.raises(openai.BadRequestError, match="closed.*where.*open"):
            chat(server).invoke(result("2027-11-12 13:14:15Z", SECOND, 9, "closed"))
        assert chat(server).invoke(result("2027-11-12 13:14:15Z", SECOND, 9)).text == live


def test_an_exact_match_comes_before_one_that_ignores_a_part(model, tape):
    with serve(tape, upstream=model.url) as server:
        for id in (FIRST, SECOND):
            chat(server).invoke(id)
    with serve(tape) as server:
        server.ignore(UUID)
        assert chat(server).invoke(SECOND).text == f"You said: {SECOND}"
        assert chat(server).invoke(THIRD).text == f"You said: {FIRST}"


def test_calls_that_differ_only_in_a_header_or_an_ignored_id_are_not_swapped(
    model, shop, tape, monkeypatch
):
    def me(server, token):
        return httpx.get(f"{server.url}/me", headers={"Authorization": f"Bearer {token}"}).text

    monkeypatch.setenv("BOB_TOKEN", "bobs-first-token")
    shop.staged = [Answer("Ann"), Answer("Bob"), Answer("Cy")]
    with serve(tape, upstream=shop.url) as server:
        for token in ("anns-token", "bobs-first-token", "cys-token"):
            me(server, token)
    with serve(tape, upstream=model.url) as server:
        for ticket in (FIRST, SECOND):
            chat(server).invoke(f"Ticket {ticket} in run {uuid.uuid4()}")
    monkeypatch.setenv("BOB_TOKEN", "bobs-next-token")
    with serve(tape) as server:
        server.ignore(UUID)
        tokens = ("cys-token", "bobs-next-token", "anns-token")
        assert [me(server, token) for token in tokens] == ["Cy", "Bob", "Ann"]
        assert SECOND in chat(server).invoke(f"Ticket {SECOND} in run {uuid.uuid4()}").text


def test_secrets_are_masked_however_they_are_spelt_and_wherever_they_came_from(
    shop, tape, monkeypatch
):
    password = 'QQ"é/ZZ&1'
    monkeypatch.setenv("PGPASSWORD", password)
    monkeypatch.setenv("DATABASE_URL", "postgresql://me:XXX%40JJJ1@db/shop")
    monkeypatch.setenv("MAX_TOKENS", "1000000")

    def use(server):
        note = {
            "raw": password,
            "nested": json.dumps([password]),
            "url": "XXX@JJJ1",
            "n": "1000000",
        }
        token = httpx.post(f"{server.url}/login", data={"p": password}).json()["access_token"]
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.post(f"{server.url}/tickets/7", json=note | {"t": token}, headers=headers)

    shop.staged = [Answer({"access_token": "WWWKKK123"}, headers={"Set-Cookie": "id=VVVVVV"})]
    with serve(tape, upstream=shop.url) as server:
        assert use(server).status_code == 200
    text = tape.read_text(encoding="utf-8")
    assert [part for part in ("QQ", "ZZ", "XXX", "JJJ", "WWW", "VVV") if part in text] == []
    assert "1000000" in text and "~PGPASSWORD~" in text
    monkeypatch.delenv("PGPASSWORD")
    monkeypatch.delenv("DATABASE_URL")
    with serve(tape) as server:
        assert use(server).status_code == 200


def test_a_secret_of_the_replaying_machine_alone_causes_no_miss(model, tape, monkeypatch):
    with serve(tape, upstream=model.url) as server:
        chat(server).invoke("Is postgres up?")
    monkeypatch.setenv("POSTGRES_PASSWORD", "postgres")
    with serve(tape) as server:
        assert chat(server).invoke("Is postgres up?").text == "You said: Is postgres up?"


def test_a_bad_upstream_or_key_is_refused_at_once(tape, model):
    with pytest.raises(ReplayError, match="not an address"), serve(tape, upstream="localhost:1"):
        pass
    with pytest.raises(ReplayError, match="curly"), serve(tape, upstream=model.url, api_key="“k”"):
        pass


@pytest.mark.parametrize("name", ["Range", "Accept-Language", "X-Amz-Target", "X-Any-Other"])
def test_a_header_that_changes_the_meaning_is_part_of_the_request(shop, tape, name):
    def ask(server, value):
        incidental = {"X-Request-Id": uuid.uuid4().hex, "X-Run": str(uuid.uuid4())}
        return httpx.post(server.url, headers={name: value, **incidental}).text

    shop.staged = [Answer("One"), Answer("Two")]
    with serve(tape, upstream=shop.url) as server:
        ask(server, "read"), ask(server, "list")
    with serve(tape) as server:
        assert (ask(server, "list"), ask(server, "read")) == ("Two", "One")
        assert f"headers.{name.lower()} is" in ask(server, "delete")
        server.ignore(fields=[name])
        assert ask(server, "delete") == "Two"
