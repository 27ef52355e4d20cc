"""Starting JupyterLab so that it calls no other machine, and says when an update waits."""

import os
import sysconfig
from pathlib import Path

from jupyterlab.handlers.announcements import CheckForUpdateABC

from course_tools import copies
from course_tools.common import python
from helpers.config import environment, files


class CheckForUpdate(CheckForUpdateABC):
    """JupyterLab shows what this returns. Its own check would ask a registry about Jupyter."""

    async def __call__(self) -> str | None:
        return copies.UPDATE_WAITS if copies.update_waits(files.course_folder()) else None


def start(first: Path, port: int | None, arguments: list[str]) -> None:
    options = {
        "--LabApp.default_url": f"/lab/tree/{first.relative_to(files.course_folder()).as_posix()}",
        "--MappingKernelManager.transport_encryption": "auto",
        "--LabApp.check_for_updates_class": f"{__name__}.CheckForUpdate",
        "--LabApp.app_settings_dir": str(Path(__file__).with_name("lab_settings")),
        "--LabApp.extension_manager": "readonly",  # The usual one lists a registry's packages.
    }
    if port is not None:
        options["--port"] = str(port)
    if os.name == "posix":  # Jupyter would open a login shell, which may reset the PATH.
        shell = {"shell_command": [os.environ.get("SHELL") or "sh"]}
        options["--ServerApp.terminado_settings"] = repr(shell)
    given = {argument.partition("=")[0] for argument in arguments}
    ours = [f"{name}={value}" for name, value in options.items() if name not in given]
    if os.name == "posix" and os.geteuid() == 0 and "--allow-root" not in given:
        ours.append("--allow-root")
    path = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    environment.export({"PATH": os.pathsep.join(path)})  # So that its terminals have `course`.
    python("jupyterlab", *ours, *arguments)
