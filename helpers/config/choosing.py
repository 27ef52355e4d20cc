"""Changing the provider from inside a notebook, where .env is hidden."""

import getpass
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from dotenv import set_key

from helpers.config import colab, environment, providers, settings
from helpers.config.errors import CourseError
from helpers.config.frontend import notebook_shell, person_is_there
from helpers.config.settings import KEY_NAMES, Settings

SAVED = "Saved in .env. In each open lesson, choose Kernel → Restart Kernel and Run All Cells."


@dataclass(frozen=True)
class Choice:
    """A provider with its options. An empty one means the default, or for the key, no change."""

    provider: str
    model: str = ""
    base_url: str = ""
    key: str = field(default="", repr=False)


def choose_provider(
    provider: str = "", *, model: str = "", base_url: str = "", new_key: bool = False
) -> None:
    """Show the present provider and, in a notebook, a form that changes it for every lesson.

    Given a provider, choose that one. A missing key is asked for, and with `new_key` any key is.
    """
    if not provider:
        return _show_present_choice()
    present, provider = present_choice(), Settings({"COURSE_PROVIDER": provider}).provider
    if provider == present.provider:
        model, base_url = model or present.model, base_url or present.base_url
    choice = Choice(provider, model, base_url)
    changes_for(choice, assume_key=True)  # A wrong choice is refused before any key is typed.
    if provider in KEY_NAMES and (new_key or lacks_key(choice) or _is_for_another_host(choice)):
        choice = Choice(provider, model, base_url, _ask_for_key(provider))
    elif choice == present:
        return print(f"The provider is {provider} already.")
    elif notebook_shell() and not _confirmed(present, choice):
        return print(f"The provider is still {present.provider}.")
    save(choice)
    print(SAVED)


def present_choice() -> Choice:
    now = settings.read()
    return Choice(_provider_in(now), now.get("COURSE_MODEL"), now.get("COURSE_BASE_URL"))


def _provider_in(now: Settings) -> str:
    """As it is written, so that a misspelt one can be put right."""
    return now.get("COURSE_PROVIDER").lower() or "recorded"


def lacks_key(choice: Choice) -> bool:
    name = KEY_NAMES[choice.provider]
    return not (settings.read().get(name) or colab.secret(name))


def _compatible_host(now: Settings) -> str:
    """The host that COMPATIBLE_API_KEY was given for. Empty if there is none, or it is unknown."""
    if now.get("COMPATIBLE_API_KEY") in ("", providers.NO_KEY):
        return ""
    if _provider_in(now) == "compatible":
        return _host(now.get("COURSE_BASE_URL"))
    return now.get("COMPATIBLE_KEY_HOST")


def _is_for_another_host(choice: Choice) -> bool:
    known = _compatible_host(settings.read())
    return choice.provider == "compatible" and known not in ("", _host(choice.base_url))


def _host(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url.strip()).hostname or ""
    return ""


def changes_for(choice: Choice, assume_key: bool = False) -> dict[str, str]:
    """Return the lines of .env for a choice. Raise CourseError if it could not work."""
    now, key_name = settings.read(), KEY_NAMES.get(choice.provider)
    changes = {"COURSE_PROVIDER": choice.provider, "COURSE_MODEL": choice.model.strip()}
    changes["COURSE_BASE_URL"] = choice.base_url.strip()
    if choice.provider != _provider_in(now):
        if host := _compatible_host(now):  # Its address is about to go.
            changes["COMPATIBLE_KEY_HOST"] = host
        # These describe models of the earlier provider.
        names = ("COURSE_VISION_MODEL", "COURSE_EMBEDDING_MODEL", "COURSE_CONTEXT_TOKENS")
        changes |= {name: "" for name in names if now.get(name)}
    if choice.provider == "recorded" and now.search != "local":
        changes["COURSE_SEARCH"] = ""
    if key_name and choice.key.strip():
        changes[key_name] = choice.key.strip()
    elif key_name and choice.provider != "compatible" and lacks_key(choice) and not assume_key:
        raise CourseError(f"No key was typed for {key_name}, so nothing has changed.")
    own = environment.without_exports()
    for name, value in changes.items():
        if own.get(name, "").strip() not in ("", value):
            raise CourseError(
                f"{name} is set in the environment that Jupyter started in, which comes before "
                ".env. Unset it there, and start Jupyter again."
            )
    if choice.provider != "recorded":
        any_key = {key_name: providers.NO_KEY} if key_name else {}
        providers.live_endpoint(Settings({**now.values, **any_key, **changes}))
    if _is_for_another_host(choice) and not (choice.key.strip() or assume_key):
        raise CourseError(
            f"The saved key is for {_compatible_host(now)}, and is not sent to another host. "
            f"Type this server's key, or the word {providers.NO_KEY} if it needs none."
        )
    return changes


def save(choice: Choice) -> None:
    changes, path = changes_for(choice), settings.env_file()
    if path.exists() and not path.is_file():
        raise CourseError(f"{path} is not a file, so the choice cannot be kept there.")
    try:
        path.touch(mode=0o600)
        path.chmod(0o600)
        path.write_text(path.read_text("utf-8-sig"), "utf-8")  # dotenv would trip on a BOM.
        for name, value in changes.items():
            set_key(path, name, value)
    except OSError as error:
        raise CourseError(f"{path} cannot be written: {error.strerror}.") from None


def _show_present_choice() -> None:
    if notebook_shell() and person_is_there() and find_spec("ipywidgets"):
        from helpers.config.provider_form import ProviderForm

        ProviderForm().show()
        return print("If the form is gone or does not respond, as after a restart, run this cell.")
    print(f"The provider is {present_choice().provider}.")
    print('In JupyterLab, a form appears here. Elsewhere, name one: choose_provider("ollama").')


def _ask_for_key(provider: str) -> str:
    if not person_is_there():
        raise CourseError(f"Nobody is here to type {KEY_NAMES[provider]}. Add it to .env.")
    if provider == "compatible":
        prompt = f"{KEY_NAMES[provider]} (the word {providers.NO_KEY} if it needs none): "
        return getpass.getpass(prompt).strip()
    if not (typed := getpass.getpass(f"{KEY_NAMES[provider]}: ").strip()):
        raise CourseError("No key was typed, so nothing has changed.")
    return typed


def _confirmed(present: Choice, choice: Choice) -> bool:
    """Ask first, because a cell that was left in a notebook runs again with every Run All."""
    if not person_is_there():
        print("Nobody is here to confirm a change. For a batch run, set COURSE_PROVIDER.")
        return False
    old, new = (f"{each.provider} {each.model}".strip() for each in (present, choice))
    return input(f"Change the provider from {old} to {new}? [y/N] ").strip().lower() in ("y", "yes")
