"""Every setting. Each is read from a variable such as AGENT_MODEL; see .env.example."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import limits
from pydantic import Field, Json, PositiveFloat, PositiveInt, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Settings(BaseSettings):
    # An error must not quote its input, which may be a password.
    model_config = SettingsConfigDict(
        env_prefix="AGENT_", env_ignore_empty=True, hide_input_in_errors=True
    )

    model: str = "replay"
    options: Json[dict[str, Any]] = Field(default="{}", repr=False)  # type: ignore[arg-type]
    database_url: str = Field(
        default="sqlite:///data/agent.sqlite", pattern="^(sqlite:///.|postgres)"
    )
    documents_cache: Path = Path("data/documents.sqlite")
    rate: str = "60/minute"
    max_steps: PositiveInt = 8
    max_messages: PositiveInt = 500
    context_tokens: PositiveInt | None = None
    timeout_seconds: PositiveFloat = 300
    lease_seconds: PositiveFloat = 10
    max_result_characters: PositiveInt = 1_000_000
    oidc_issuer: str = ""
    oidc_audience: str = ""
    oidc_user_claim: str = "sub"
    oidc_groups_claim: str = "groups"

    @field_validator("rate")
    @classmethod
    def is_a_rate(cls, rate: str) -> str:
        limits.parse_many(rate)
        return rate

    @field_validator("oidc_issuer")
    @classmethod
    def cannot_be_forged(cls, issuer: str) -> str:
        if issuer and not is_secure(issuer):
            raise ValueError("it must begin with https://")
        return issuer

    @field_validator("oidc_audience")
    @classmethod
    def goes_with_an_issuer(cls, audience: str, others: ValidationInfo) -> str:
        if others.data.get("oidc_issuer") and not audience:
            raise ValueError("set it too, or a token for any other application would be let in")
        return audience


def is_secure(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in THIS_MACHINE)
