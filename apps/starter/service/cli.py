"""`python -m agent`: serve the agent, evaluate it, look after its users, and report on its use."""

import asyncio
import io
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from typing import Annotated, Any

import typer
import uvicorn
from dotenv import load_dotenv
from pydantic import ValidationError

from service import accounts, evaluation, feedback, models, storage, usage
from service.seam import Agent, load_agent
from service.settings import Settings

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def on_database(action: Callable[..., Awaitable[Any]], *arguments: Any) -> Any:
    async def run() -> Any:
        async with storage.connect(Settings().database_url) as kept:
            return await action(kept, *arguments)

    try:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # As psycopg needs.
            return runner.run(run())
    except Exception as error:  # Its message may quote the password.
        sys.exit(f"The database cannot be used ({type(error).__name__}). Check AGENT_DATABASE_URL.")


def require_model(agent: Agent) -> None:
    try:
        with agent.open_model(Settings().model, **Settings().options):
            pass
    except models.ModelSettingError as error:
        sys.exit(f"AGENT_MODEL cannot be used. {error}")
    except Exception as error:  # Its message may quote a key.
        sys.exit(
            f"AGENT_MODEL cannot be used ({type(error).__name__}). Check its name, key and options."
        )


@cli.command()
def serve(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1)] = 1,
    link_for: Annotated[str, typer.Option(help="Print a link that signs this user in.")] = "",
) -> None:
    """Serve the API and the chat page."""
    on_database(accounts.owner_of, "")  # A bad setting is reported here, and not by every worker.
    require_model(load_agent())
    if link_for:
        print(f"Open http://{host}:{port}/#key={on_database(accounts.issue, link_for)}", flush=True)
    options: dict[str, Any] = {"factory": True, "loop": "asyncio:SelectorEventLoop"}
    uvicorn.run("service.api:create_app", host=host, port=port, workers=workers, **options)


@cli.command("eval")
def evaluate(
    save: Annotated[bool, typer.Option(help="Keep the results as the baseline.")] = False,
) -> None:
    """Run the cases in agent/cases.toml, and fail if any is worse than its baseline."""
    agent, settings = load_agent(), Settings()
    if settings.model == "replay":
        print("No model is chosen, so the replies are those that `make record` last kept.\n")
        opened: AbstractContextManager[Any] = models.replayed(models.EVALUATION)
    else:
        require_model(agent)
        opened = agent.open_model(settings.model, **settings.options)
    try:
        with opened as model:
            worse = asyncio.run(evaluation.evaluate(agent, model, settings, save=save))
    except evaluation.EvaluationError as error:
        sys.exit(str(error))
    sys.exit(1 if worse else 0)


@cli.command()
def token(
    user: str,
    group: Annotated[list[str] | None, typer.Option(help="One that the user is in.")] = None,
) -> None:
    """Print a new token for a user, who need not exist yet."""
    if not user.strip():
        raise typer.BadParameter("Give the user's name.")
    print(on_database(accounts.issue, user.strip(), group or []))


@cli.command()
def revoke(user: str) -> None:
    """End all of a user's tokens. Their conversations stay."""
    print(f"Revoked {on_database(accounts.revoke, user.strip())} token(s).")


@cli.command()
def fetch() -> None:
    """Download the model for the search by meaning, unless it is here already."""
    from service.documents import meaning  # Late, since an agent may have no documents.

    try:
        meaning.model()
    except OSError as error:
        sys.exit(str(error))


@cli.command("usage")
def report_usage(days: Annotated[float, typer.Option(min=0)] = 30) -> None:
    """Print the tokens that each user's runs have taken in the last days."""
    print(on_database(usage.report, days))


@cli.command("feedback")
def report_feedback() -> None:
    """Print a draft case for each thumbs-down that is not yet in agent/cases.toml."""
    try:
        known = evaluation.read_cases(evaluation.FOLDER / evaluation.CASES)
    except evaluation.EvaluationError as error:
        sys.exit(str(error))
    drafts = on_database(feedback.drafts, known)
    sys.stdout.buffer.write("".join(f"\n{draft}" for draft in drafts).encode())  # TOML is UTF-8.
    print(f"{len(drafts)} new draft case(s).", file=sys.stderr)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows pipe lacks most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    load_dotenv(".env", encoding="utf-8-sig")
    try:
        Settings()
    except ValidationError as error:
        sys.exit(
            "\n".join(f"AGENT_{e['loc'][0]}".upper() + f": {e['msg']}" for e in error.errors())
        )
    cli()
