"""The command that installs something more beside this program."""

import shlex
import sys
from importlib.util import find_spec
from pathlib import Path


def command_for_extra(extra: str) -> str:
    """It names the extra's libraries, since this distribution's own name is on no index."""
    from importlib.metadata import requires

    libraries = []
    for requirement in requires("litrecord") or []:
        library, _, condition = requirement.partition(";")
        if condition.split() == ["extra", "==", f"'{extra}'"]:
            libraries.append(library.strip())
    return command_to_install(libraries)


def command_to_install(libraries: list[str]) -> str:
    """It names this program's own environment, which a bare `pip` may not install into."""
    environment = Path(sys.prefix)
    # Whoever has pipx may have neither pip nor uv. It also keeps these through a reinstall.
    if (environment / "pipx_metadata.json").exists():
        return shlex.join(["pipx", "inject", environment.name, *libraries])
    if find_spec("pip"):
        return shlex.join([sys.executable, "-m", "pip", "install", *libraries])
    # The environments that uv makes have no pip.
    return shlex.join(["uv", "pip", "install", "--python", sys.executable, *libraries])
