"""Who is calling, and which groups they are in."""

from dataclasses import replace

import httpx
import pytest
from fastapi import APIRouter
from langchain.tools import ToolRuntime, tool

from service import Caller, Context
from service.settings import Settings
from service.testing import User
from service.tests.identity import AUDIENCE, Identity, new_key
from service.tests.small_agent import small_agent


@pytest.fixture
def identity():
    with Identity() as provider:
        yield provider


def get(service, path="/me", token=None, method="GET", **headers):
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.request(method, service.url + path, headers=headers, trust_env=False)


def test_only_a_sound_token_of_the_provider_is_let_in(start, identity):
    service = start(oidc_issuer=f"{identity.url}/", oidc_audience=AUDIENCE)
    me = get(service, token=identity.token(groups=["managers"])).json()
    assert me == {"user": "ana", "groups": ["managers"]}
    assert get(service, token=identity.token(groups="it")).json()["groups"] == ["it"]
    for wrong in (
        {"key": new_key()},
        {"algorithm": "none"},
        {"algorithm": "HS256", "key": "a shared secret that is long enough"},
        {"aud": "payroll"},
        {"iss": "http://127.0.0.1:1"},
        {"exp": 1},
        {"exp": None},
        {"sub": None},
    ):
        assert get(service, token=identity.token(**wrong)).status_code == 401, wrong
    assert get(service, token="a-guess").status_code == 401
    assert User(service).http.get("/me").is_success


def test_an_address_that_is_not_verified_names_nobody(start, identity):
    service = start(oidc_issuer=identity.url, oidc_audience=AUDIENCE, oidc_user_claim="email")
    for is_verified, status in {True: 200, False: 401}.items():
        token = identity.token(email="ana@example.org", email_verified=is_verified)
        assert get(service, token=token).status_code == status


def test_a_provider_that_is_down_is_not_taken_for_a_wrong_token(start):
    with Identity() as identity:
        token = identity.token()
    service = start(oidc_issuer=identity.url, oidc_audience=AUDIENCE)
    assert get(service, token=token).status_code == 503


@pytest.mark.parametrize(
    ("issuer", "audience"), [("https://id.example", ""), ("http://id.example", "desk")]
)
def test_unsafe_settings_are_refused(issuer, audience):
    with pytest.raises(ValueError, match="oidc_"):
        Settings(oidc_issuer=issuer, oidc_audience=audience)


def test_the_agent_may_say_who_is_calling_and_its_routes_learn_it(start):
    async def identify(request):
        return Context(request.headers.get("user", ""), ["staff"])

    routes = APIRouter()

    @routes.get("/badge")
    def badge(caller: Caller) -> str:
        return f"{caller.user} in {caller.groups}"

    service = start(agent=replace(small_agent(), identify=identify, routes=routes))
    assert get(service, "/badge", user="bo").json() == "bo in ['staff']"
    assert get(service, "/badge").status_code == 401
    foreign = {"user": "bo", "sec-fetch-site": "cross-site"}
    assert get(service, "/threads", method="POST", **foreign).status_code == 403


def test_a_tool_gets_the_groups_of_the_token(start):
    @tool
    def groups(runtime: ToolRuntime[Context]) -> str:
        """List the user's groups."""
        return ", ".join(runtime.context.groups)

    user = User(start(agent=small_agent([groups])), groups=["it", "board"])
    user.say("call groups")
    assert user.answer() == "I heard: board, it"
