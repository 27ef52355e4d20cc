"""Going live from inside a notebook, where .env is hidden."""

import getpass
import os

from dotenv import set_key

from helpers.config import environment, providers, settings
from helpers.config.errors import CourseError
from helpers.config.frontend import person_is_there

OF_ONE_PROVIDER = ("COURSE_VISION_MODEL", "COURSE_EMBEDDING_MODEL")


def choose_provider(
    provider: str, *, model: str = "", base_url: str = "", new_key: bool = False
) -> None:
    """Keep this choice in .env, for every lesson. A missing key is asked for, and never shown.

    With `new_key` it is asked for in any case, to replace the old one.
    """
    choice = {"COURSE_PROVIDER": provider, "COURSE_MODEL": model, "COURSE_BASE_URL": base_url}
    values = dict(settings.load().values)
    provider = choice["COURSE_PROVIDER"] = settings.Settings(choice).provider
    key_name = providers.KEY_NAMES.get(provider)
    wants_key = new_key or not values.get(key_name or "")
    if provider == "compatible":
        providers.live_endpoint(settings.Settings(choice))  # Before any key is asked for.
        wants_key |= base_url != values.get("COURSE_BASE_URL")  # A key is for one server.
    if provider != values.get("COURSE_PROVIDER", "").lower():
        outdated = [*OF_ONE_PROVIDER, *["COURSE_SEARCH"] * (provider == "recorded")]
        choice |= {name: "" for name in outdated if values.get(name, "local") != "local"}
    environment.restore()
    for name in [*choice, *([key_name] if key_name and wants_key else [])]:
        if os.environ.get(name, "").strip() not in ("", choice.get(name)):
            raise CourseError(
                f"{name} is set in the environment that Jupyter started in, which comes before "
                ".env. Unset it there, and start Jupyter again."
            )
    if key_name and wants_key:
        if not person_is_there():
            raise CourseError(f"Nobody is here to type {key_name}. Add it to .env.")
        if_none = providers.NO_KEY if provider == "compatible" else ""
        prompt = f"{key_name} (just Enter if it needs none): " if if_none else f"{key_name}: "
        if not (key := getpass.getpass(prompt).strip() or if_none):
            raise CourseError("No key was typed, so nothing has changed.")
        choice[key_name] = key
    if provider != "recorded":
        providers.live_endpoint(settings.Settings(values | choice))  # Nothing wrong is kept.
    _save(choice)
    print("Saved in .env. Now choose Kernel → Restart Kernel and Run All Cells.")


def _save(choice: dict[str, str]) -> None:
    path = settings.env_file()
    if path.exists() and not path.is_file():
        raise CourseError(f"{path} is not a file, so the choice cannot be kept there.")
    try:
        path.touch(mode=0o600)
        path.chmod(0o600)
        path.write_text(path.read_text("utf-8-sig"), "utf-8")  # dotenv would trip on a BOM.
        for name, value in choice.items():
            set_key(path, name, value.strip())
    except OSError as error:
        raise CourseError(f"{path} cannot be written: {error.strerror}.") from None
