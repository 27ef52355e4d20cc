"""Moved. Copies of the course that were made earlier call these, after `settings.load`."""

import os
from functools import partial

from helpers.config import providers
from helpers.config.providers import Endpoint, require_ready
from helpers.config.settings import PROVIDERS, Settings

__all__ = ["PROVIDERS", "Endpoint", "live_endpoint", "local_endpoint", "require_ready"]
local_endpoint = partial(providers.local_endpoint, Settings(os.environ))


def live_endpoint(provider: str) -> Endpoint:
    return providers.live_endpoint(Settings({**os.environ, "COURSE_PROVIDER": provider}))
