"""`python -m apps.chef`: check the settings, then serve with uvicorn."""

import argparse
import asyncio
import os
import re
import sys

import psycopg
import uvicorn

from helpers import CourseError
from helpers.config import providers, settings

from . import access, database


async def open_database() -> None:
    try:
        async with database.connect(database.url()):
            pass
    except psycopg.ProgrammingError:  # For a malformed URL, its text may quote the password.
        raise CourseError("CHEF_DATABASE_URL is malformed, or may not create tables.") from None
    except (*database.ERRORS, OSError) as error:
        raise CourseError(f"Cannot open the database (CHEF_DATABASE_URL): {error}") from None


def check(host: str) -> None:
    chosen = settings.load()
    if not (access.is_loopback(host) or access.api_key()):
        raise CourseError(f"Set CHEF_API_KEY before you listen on {host}: others could reach it.")
    if not re.fullmatch(r"(?=.*[1-9])\d*\.?\d+", os.environ.get("CHEF_TIMEOUT", "").strip() or "1"):
        raise CourseError("CHEF_TIMEOUT is not a number of seconds, such as 60.")
    if chosen.provider != "recorded":
        providers.live_endpoint(chosen)
    # psycopg cannot use Windows's default loop.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(open_database())


def main() -> None:
    parser = argparse.ArgumentParser(prog="course chef", description="Serve the cooking chatbot.")
    parser.add_argument("--host", default="127.0.0.1", help="beyond loopback, needs CHEF_API_KEY")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    if not 0 <= options.port <= 65535:
        parser.error("--port must be from 0 to 65535")
    try:
        check(options.host)
    except CourseError as error:
        sys.exit(str(error))
    uvicorn.run("apps.chef.app:app", loop="asyncio:SelectorEventLoop", **vars(options))


if __name__ == "__main__":
    main()
