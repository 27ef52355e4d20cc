"""The wine merchant, as an MCP server over HTTP. It wants a token, and asks a question."""

import os
from secrets import compare_digest
from typing import Annotated, Literal

from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import Elicit, MCPServer, Resolve
from pydantic import AnyHttpUrl, BaseModel
from starlette.responses import PlainTextResponse

TOKEN = os.environ["MERCHANT_TOKEN"]


class OneToken:
    async def verify_token(self, token: str) -> AccessToken | None:
        if compare_digest(token.encode(), TOKEN.encode()):
            return AccessToken(token=token, client_id="alfred", scopes=[])
        return None


# The issuer is the service where users sign in for a token. This example has none to visit.
auth = AuthSettings(issuer_url=AnyHttpUrl("https://sign-in.example.com"), resource_server_url=None)
server = MCPServer("merchant", token_verifier=OneToken(), auth=auth, log_level="WARNING")


class Delivery(BaseModel):
    day: Literal["Friday", "Saturday"]


def ask_for_day(wine: str) -> Elicit[Delivery]:
    return Elicit(f"On which day shall we deliver the {wine}?", Delivery)


@server.tool()
def order(wine: str, bottles: int, delivery: Annotated[Delivery, Resolve(ask_for_day)]) -> str:
    """Order bottles of a wine."""
    return f"Ordered {bottles} bottles of {wine}, to arrive on {delivery.day}."


app = server.streamable_http_app()
app.add_route("/health", lambda request: PlainTextResponse("ok"))
