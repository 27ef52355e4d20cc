"""No secret reaches a tape, wherever it stands and however it is spelt, and no data is changed."""

import gzip
import html
import io
import json
import random
import re
import zipfile
from base64 import b64encode, encodebytes
from urllib.parse import quote, quote_plus, urlencode

import httpx
import pytest
from stand_ins import Answer

from agent_replay import serve
from agent_replay.decoding import everything_in
from agent_replay.masking import Secrets

MARK = "MARK42x"
SPELLINGS = [
    lambda text: json.dumps({"a": text}),
    lambda text: json.dumps([text], ensure_ascii=False).replace("/", "\\/"),
    lambda text: json.dumps(text).replace("+", "\\u002B").replace("<", "\\u003c"),
    lambda text: f"/items?t={quote(text)}",
    lambda text: re.sub("%..", lambda found: found[0].lower(), quote_plus(text)),
    lambda text: f"<a>{html.escape(text)}</a>",
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: repr(text + "'\""),
]


def on_tape(tape):
    return " ".join(everything_in(json.loads(tape.read_bytes())))


@pytest.mark.parametrize("seed", range(300))
def test_only_the_secret_changes_however_it_is_spelt(seed):
    rng, secrets = random.Random(seed), Secrets()
    odd = "".join(
        rng.choices(["/", "+", "=", '"', "&", "<", "é", "한", "😀", "\\", " ", "%41"], k=4)
    )
    secrets.add(secret := f"a{odd}{MARK}", "SHOP_KEY")
    text, expected = f"é&1 {secret}, 100%", "é&1 ~SHOP_KEY~, 100%"
    for spell in rng.choices(SPELLINGS, k=rng.randrange(4)):
        text, expected = spell(text), spell(expected)
    assert secrets.masked(text) == expected


REPLIES = {
    "nested": Answer({"data": [{"accessToken": MARK}]}),
    "token": Answer({"token": f"ey{MARK}"}),
    "in JSON in JSON": Answer({"body": json.dumps({"client_secret": MARK})}),
    "form": Answer(urlencode({"refresh_token": f"{MARK}/+", "scope": "all"})),
    "XML": Answer(f'<r xmlns="urn:x"><SecretAccessKey>{MARK}&amp;</SecretAccessKey></r>'),
    "attribute": Answer(f'<user name="ann" password="{MARK}"/>'),
    "event": Answer([{"session": {"api_key": MARK}}]),
    "location": Answer("", 302, {"Location": f"https://app.example/#access_token={MARK}"}),
    "signed link": Answer({"url": f"https://files.example/a?X-Amz-Signature=0a1b{MARK}"}),
    "header": Answer("", 200, {"X-Auth-Token": MARK}),
    "cookie": Answer("", 200, {"Set-Cookie": f"sid={MARK}; Path=/"}),
    "database": Answer({"dsn": f"postgresql://ann:{MARK}@db/shop"}),
    "gzip": Answer(gzip.compress(b'{"password": "MARK42x"}'), 200, {"Content-Encoding": "gzip"}),
    "UTF-16": Answer(
        '{"password": "MARK42x"}'.encode("utf-16"), 200, {"Content-Type": "a/b; charset=UTF-16"}
    ),
}


@pytest.mark.parametrize("answer", REPLIES.values(), ids=REPLIES)
def test_a_secret_that_a_server_issues_is_masked(shop, tape, answer):
    shop.staged = [answer]
    with serve(tape, upstream=shop.url) as server:
        live = httpx.get(server.url)
    with serve(tape) as server:
        replayed = httpx.get(server.url)
    assert MARK in f"{live.text}{live.headers}" and MARK not in on_tape(tape)
    assert "~secret_1~" in f"{replayed.text}{replayed.headers}"


REQUESTS = {
    "multipart": lambda word: {"files": {"password": (None, word), "file": ("a.txt", "Hello")}},
    "nested": lambda word: {"json": {"user": {"password": word}}},
    "form": lambda word: {"data": {"pwd": word}},
    "query": lambda word: {"params": {"api_key": word}},
    "XML": lambda word: {"content": f'<login><Password type="text">{word}</Password></login>'},
}


@pytest.mark.parametrize("word", [MARK, "tulip", "90210"])
@pytest.mark.parametrize("options", REQUESTS.values(), ids=REQUESTS)
def test_a_password_that_a_client_sends_is_masked_even_if_it_is_short(shop, tape, options, word):
    with serve(tape, upstream=shop.url) as server:
        httpx.post(f"{server.url}/tickets/7", **options(word))
    assert word not in on_tape(tape)
    with serve(tape) as server:
        assert httpx.post(f"{server.url}/tickets/7", **options(word)).is_success


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DB_PASS", MARK),
        ("GITHUB_PAT", MARK),
        ("API_KEY_PROD", MARK),
        ("SLACK_WEBHOOK_URL", f"https://chat.example/services/T0/0{MARK}"),
        ("SENTRY_DSN", f"https://0{MARK}@errors.example/7"),
    ],
)
def test_a_variables_secret_is_masked_in_a_path_and_a_log(shop, tape, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with serve(tape, upstream=shop.url) as server:
        httpx.post(f"{server.url}/0{MARK}")
        assert MARK not in server.secrets.hidden(f"It failed with 0{MARK}.")
    assert MARK not in on_tape(tape)


def test_a_password_that_is_learnt_late_is_taken_out_of_earlier_entries(shop, tape):
    with serve(tape, upstream=shop.url) as server:
        httpx.post(server.url, json={"note": f"Sign in with {MARK}"})
        httpx.post(server.url, json={"password": MARK})
    assert MARK not in on_tape(tape)


def test_users_whose_tokens_a_server_issued_are_not_swapped(shop, tape):
    def me(server, token):
        return httpx.get(f"{server.url}/me", headers={"Authorization": f"Bearer {token}"}).text

    def sign_in(server):
        return [httpx.post(server.url, json=name).json()["token"] for name in ("ann", "bob")]

    shop.staged = [Answer({"token": f"{n}{MARK}"}) for n in "ab"] + [Answer("Ann"), Answer("Bob")]
    with serve(tape, upstream=shop.url) as server:
        assert [me(server, token) for token in sign_in(server)] == ["Ann", "Bob"]
    with serve(tape) as server:
        assert [me(server, token) for token in sign_in(server)[::-1]] == ["Bob", "Ann"]


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(".env", data)
    return file.getvalue()


@pytest.mark.parametrize("hide", [b64encode, encodebytes, gzip.compress, zipped])
def test_a_secret_that_cannot_be_masked_is_refused(shop, tape, monkeypatch, hide):
    monkeypatch.setenv("SHOP_KEY", f"key-{MARK}")
    shop.staged = [Answer(hide(b"#" * 50 + f"\nKEY=key-{MARK}\n".encode() * 9))]
    with serve(tape, upstream=shop.url) as server:
        assert httpx.get(server.url).json()["error"]["code"] == "secret_left"
    assert not tape.exists()


def test_ordinary_data_is_left_alone(shop, tape, monkeypatch):
    variables = {"TOKEN_LIMIT": "100000", "MAX_TOKENS": "1000000", "SORT_KEY": "created_at"}
    variables |= {
        "DB_PASSWORD": "sunshine",
        "ADMIN_PASSWORD": "123456",
        "TOKEN_MODEL": "gpt-4o-mini",
    }
    variables["DATABASE_URL"] = "postgresql://postgres:postgres@db/x"
    data = {"price": 1000000, "id": 123456, "engine": "postgres", "weather": "sunshine"}
    data |= {"key": "PROJ-1a2b", "token": "ETH", "next_page_token": "Ab3dEf5h", "by": "created_at"}
    data |= {"signature": "Ab3dEf5h9", "zone": "Europe/London", "model": "gpt-4o-mini"}
    data["code"] = "password = read(token=tokenizer.encode(x))"
    shop.staged = [Answer(data, 200, {"Set-Cookie": "tz=Europe/London"})]
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with serve(tape, upstream=shop.url) as server:
        httpx.post(server.url, json=httpx.get(server.url).json())
    for name in variables:
        monkeypatch.setenv(name, "2000000x")
    with serve(tape) as server:
        assert httpx.get(server.url).json() == data
