"""Every setting. Each is read from a variable such as AGENT_MODEL; see .env.example."""

from typing import Any

import limits
from pydantic import Field, Json, PositiveFloat, PositiveInt, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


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
    rate: str = "60/minute"
    max_steps: PositiveInt = 8
    max_messages: PositiveInt = 500
    context_tokens: PositiveInt | None = None
    timeout_seconds: PositiveFloat = 300
    lease_seconds: PositiveFloat = 10

    @field_validator("rate")
    @classmethod
    def is_a_rate(cls, rate: str) -> str:
        limits.parse_many(rate)
        return rate
